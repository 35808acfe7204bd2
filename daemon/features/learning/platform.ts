import type { Conversation } from "../../core/conversations/conversation.js";
import type { DisplayText } from "../../core/i18n.js";
import type { VaultPath } from "../../core/vault/paths.js";
import type { Commit } from "../../kernel/ports/history.js";

/** The parts of this feature that need a real computer. `node/index.ts` implements them for the daemon. */
export interface LearningPlatform {
  /** Throws if the vault has none. */
  openRepository(): Promise<void>;
  /** Every address that the repository could push to. It is cheap enough to poll. */
  remoteAddresses(): Promise<string[]>;
  /** The commits that made, proposed, rejected, forgot or undid a lesson, or let one lapse, oldest first. */
  lessonCommits(): Promise<Commit[]>;
  /** True if git ignores the file and does not track it. */
  isIgnored(path: VaultPath): Promise<boolean>;
  /** Rewrites a folder's `.gitignore` in one step. A missing file reads as "", and "" removes the file. */
  editIgnoreRules(folder: string, edit: (rules: string) => string): void | Promise<void>;
  /** The keys in every other device's shared progress file. */
  handledByOtherDevices(): string[];
  /** Why a file in the Inbox must not be committed as it is. */
  whyUnsafeToCommit(path: VaultPath): Promise<"transcript" | "secret" | undefined>;
  /** Whether the user keeps work in this folder out of the vault. */
  isExcluded(folder: string | undefined): boolean;
  exclusions(): string[];
  turnLedger: TurnLedger;
  transcripts: TranscriptFiles;
}

/** An untracked list of lines that only grows. It is too long to rewrite as a state record. */
export interface TurnLedger {
  /** The lines after a position, or all of them if that position is not in this list. */
  read(after?: LedgerPosition): { lines: string[]; isWhole: boolean; end: LedgerPosition | undefined };
  append(lines: string[]): void;
}

export interface LedgerPosition {
  identity: string;
  offset: number;
}

/** Transcripts may lie anywhere on the device, so a `file` here is an absolute path and not a `VaultPath`. */
export interface TranscriptFiles {
  isAbsolute(given: string): boolean;
  /** The real path of a file that the user named. It throws if there is no such file. */
  resolve(given: string): string;
  fileOf(path: VaultPath): string;
  /** Undefined if the file is outside the vault. */
  pathInVault(file: string): VaultPath | undefined;
  stat(file: string): TranscriptStats | undefined;
  /** The visible files below a folder, by their paths from that folder. */
  list(folder: string): Promise<Map<string, ListedFile>>;
  /** Moves a file to `.notewell/originals/`, and puts `prefix` before its name. */
  moveToOriginals(file: string, prefix: string): void;
  watchedFolders(): string[];
  /** Whether a connected agent keeps its transcripts here. The folder need not exist yet. */
  isAgentFolder(folder: string): boolean;
  queued(): QueuedTranscript[];
  /** Keeps the entry if a hook has queued the file again meanwhile. */
  dequeue(entry: QueuedTranscript): void;
  /** A reader caches folder listings, so each import needs its own. */
  createReader(): TranscriptReader;
  reduceMemoryUse(): void;
}

/** A database's write-ahead log counts towards `modifiedMs` and `stamp`. */
export interface TranscriptStats {
  isFile: boolean;
  isFolder: boolean;
  size: number;
  modifiedMs: number;
  stamp: string;
}

export interface ListedFile {
  file: string;
  modifiedMs: number;
  /** The stamp that `stat` would give, unless the file is a database with a write-ahead log. */
  stamp: string | undefined;
}

/** A transcript that an agent's hook has reported. */
export interface QueuedTranscript {
  file: string;
  hasEnded: boolean;
  at: number;
}

export interface TranscriptReader {
  /** The older files of the same conversation, oldest first. This file may have rewound some of their turns. */
  earlierFiles(file: string): string[];
  open(
    file: string,
    now: Date,
  ): Promise<{ transcript: OpenTranscript; stamp: string; size: number; modifiedMs: number }>;
}

/** Where reading stopped. Its other fields are private to the reader. */
export interface ReadPosition {
  offset: number;
}

/** One pass over one file. The fields are filled in as `read` goes on. */
export interface OpenTranscript {
  read(from?: ReadPosition): AsyncGenerator<Conversation[], void>;
  bytesRead: number;
  isRecognised: boolean;
  /** The file ends in the middle of a record, as it does while it is being written. */
  isUnfinished: boolean;
  isBadJson: boolean;
  encodingProblem: DisplayText | undefined;
  /** The number of records that could not be read. */
  broken: number;
  /** Set if a later pass can continue from here. */
  cursor: ReadPosition | undefined;
}
