import type { DisplayText } from "../../core/i18n.js";
import type { Progress } from "../../core/schemas.js";
import type { Settings } from "../../core/vault/settings.js";
import type { Locks } from "../../kernel/ports/locks.js";
import type { NoteIndex } from "../../kernel/ports/note-index.js";
import type { ChangeType, WriteObserver } from "../../kernel/writes/change-type.js";
import type { UnsavedNotes } from "../../kernel/writes/unsaved-notes.js";
import type { WriteQueue } from "../../kernel/writes/write-queue.js";
import type { Conflict, SyncAnswers, SyncStatus } from "./api.js";
import type { LearningHooks, RunnerCheck, SyncProblem } from "./service.js";

/** The part of sync that needs git. `node/` implements it on the git program, and `portable/` on the built-in git. */
export interface SyncPlatform {
  /** Throws if the vault has no repository. */
  openSyncer(deps: SyncerDeps): Promise<Syncer>;
  /** Puts back the words from another device that an editor has saved its old text over. */
  staleSaveGuard: { change: ChangeType; observer: WriteObserver };
}

export interface SyncerDeps {
  writes: WriteQueue;
  index: NoteIndex;
  unsaved: UnsavedNotes;
  locks: Locks;
  now: () => Date;
  indexedSettings: () => Settings;
  learning: LearningHooks;
  runner: RunnerCheck;
  /** It is told of every cycle, whoever asked for it. */
  onOutcome: (outcome: SyncOutcome) => void;
}

export interface SyncOutcome {
  problem: SyncProblem | undefined;
  /** Absent if no cycle began, as in a vault with no remote. */
  cycle: { received: ReadonlySet<string>; sent: number } | undefined;
}

/** Syncs one open vault, one cycle at a time, and remembers how the last one ended. */
export interface Syncer {
  /** Runs one cycle. `asked` is given if the user wants it, and their edits are then committed first. */
  sync(asked?: SyncAnswers, signal?: AbortSignal): Promise<SyncOutcome>;
  /** Cuts short what is on the network now. Files that are being put in place are finished first. */
  interrupt(): Promise<void>;
  /** `gitPause` is why git is not free, if it is not. */
  status(gitPause?: DisplayText): Promise<Omit<SyncStatus, "runner">>;
  overview(): Promise<Pick<SyncStatus, "remote" | "conflicts" | "warnings" | "largeFiles" | "asksIfPrivate">>;
  /** Brings a file that was withheld for its size. */
  requestFile(path: string): Promise<void>;
  /** How far a long download has come. */
  readonly progress: Progress | undefined;
  /** Looks through the new commits for conflict copies, conflict markers and names that clash. */
  scanForConflicts(): Promise<void>;
  conflictSides(path: string): Promise<Pick<Conflict, "first" | "second" | "isReopened">>;
  /** The address is tried first, so that a mistyped one changes nothing. */
  setRemote(address: string): Promise<void>;
  approveHooks(): Promise<void>;
  recentDevices(): Promise<string[]>;
  /** When and on which device the vault was set up: more than once if vaults were joined. Empty if it has no remote. */
  setUps(): Promise<{ date: string; device: string }[]>;
}
