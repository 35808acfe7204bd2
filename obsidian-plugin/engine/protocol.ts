import type { DisplayText, Language } from "../../daemon/core/i18n.js";
import type { Line } from "../../daemon/core/pdf/lines.js";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import type { OperationName } from "../../daemon/features/api.js";
import type { Packet } from "../../daemon/kernel/rpc.js";
import type { Send } from "../../daemon/portable/send.js";
import type { VaultApi } from "./app/vault-api.js";
import type { DeviceApi } from "./device-api.js";

/** The user's answers on this device. They are kept in the app's local storage, which no sync copies. */
export interface Choices {
  /** Whether the user's own notes are committed. Notewell's changes can be undone either way. */
  history: boolean;
  /** Whether to download the embedding model and search by meaning. */
  meaning: boolean;
  /** Whether a phone embeds all the notes that it already has, and not only new and edited ones. */
  embedsBacklog?: boolean | undefined;
  /** Another embedding model than the default, by its hub name. */
  modelName?: string | undefined;
  /** A mirror's address, or on a computer a folder, to take the embedding model from. */
  modelSource?: string | undefined;
  /** A proxy's address, for feeds and the model's download on a computer. */
  proxy?: string | undefined;
  /** The user wants Notewell to sync, although another program seems to carry the vault. */
  syncsAnyway?: boolean | undefined;
  /** The user has checked the list of private folders on this device. */
  confirmsPrivateFolders?: boolean | undefined;
}

/** Another program that already copies this vault between devices. */
export type Carrier = "obsidian-git" | "obsidian-sync" | "icloud" | "git";

export interface EngineOptions {
  /** The vault's folder, on a computer. */
  root: string | undefined;
  name: string;
  configDir: string;
  language: Language;
  isPhone: boolean;
  /** A random name for this vault on this device. It names the IndexedDB database. */
  cache: string;
  /** Absent until the user has answered the first screen. */
  choices: Choices | undefined;
}

export interface EngineState {
  /**
   * `search-only`: the first screen is unanswered, so nothing is written to the vault.
   * `standing-by`: a daemon, or another window, has the vault.
   */
  mode: "starting" | "search-only" | "running" | "standing-by" | "failed";
  /** True if the engine can use Node, and so reach files outside the vault. */
  isComputer: boolean;
  git?: "system" | "built-in" | undefined;
  /** The choices in force. A vault that the command line set up on this computer has them without being asked. */
  choices?: Choices | undefined;
  carrier?: Carrier | undefined;
  /** True if the private folders may not have reached this device. No note goes to a model until they are confirmed. */
  asksPrivateFolders?: boolean | undefined;
  /** Why it failed. */
  problem?: DisplayText | undefined;
}

export type ThreadName = "engine" | "feeds" | "embed";
/** What `main.js` holds in packed form. */
export type PackedName = ThreadName | "runtime";

/** What the engine's worker does for the main thread. */
export interface EngineApi extends DeviceApi {
  /** Opens the vault, or opens it again with other choices. It resolves when the set-up, if any, is over. */
  start(options: EngineOptions): Promise<void>;
  /** Finishes the change in hand, commits the user's edits and gives up the vault. */
  stop(): Promise<void>;
  /** Returns nothing, and has done nothing, if this engine does not have the vault now. */
  call(name: OperationName, input: unknown, language: Language): Promise<{ output: unknown } | undefined>;
  /** Obsidian has seen these files change. */
  filesChanged(paths: VaultPath[]): void;
  /** The app has left the screen and may be frozen at any moment, or has come back. */
  visibilityChanged(isVisible: boolean): void;
  fromThread(id: number, packet: Packet): void;
}

/** Obsidian's own PDF.js, which has one file open at a time. A second copy in the plugin would break its viewer. */
export interface PdfApi {
  /** Gives the number of pages. */
  openPdf(path: VaultPath): Promise<number | "locked">;
  /** Gives null for a damaged page. */
  pdfLines(page: number): Promise<Line[] | null>;
  closePdf(): Promise<void>;
}

/** What the main thread does for the worker, which cannot reach Obsidian's API. */
export interface HostApi extends PdfApi, VaultApi {
  stateChanged(state: EngineState): void;
  /** Something that `status` shows has changed. */
  statusChanged(): void;
  /** Whether a daemon answered when the main thread last asked. An engine with no Node cannot see its lock. */
  hasDaemon(): boolean;
  send: Send;
  /** Obsidian's secret storage. A name has lower-case letters, digits and dashes. */
  readSecret(name: string): string | undefined;
  writeSecret(name: string, value: string | undefined): void;
  /** A worker may be unable to start another, so the main thread does that and passes their messages on. */
  startThread(id: number, name: ThreadName): Promise<void>;
  toThread(id: number, packet: Packet): void;
  endThread(id: number): void;
  unpack(name: PackedName): Promise<Uint8Array>;
}
