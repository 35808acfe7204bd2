import type { Entry } from "../../../core/merge/tree.js";
import type { DisplayText } from "../../../core/i18n.js";
import type { HistoryWriter, Tip } from "../../../kernel/ports/history.js";
import type { BuiltInHost } from "../host.js";

export interface CheckOutOptions {
  to: string;
  /**
   * Give up before changing anything if a file was saved since the last commit. The caller can then commit it and merge
   * the commits, which follows renames.
   */
  isCautious: boolean;
  allowHidden: boolean;
  /** A file for which this is true is withheld until `requestFile` asks for it. Its blob is not read. */
  isLarge?: (entry: Entry & { path: string }) => Promise<boolean>;
  /** Counts files. */
  onProgress?: (done: number, total: number) => void;
}

/** A file that is in git, and that was not written on this device. */
export interface WithheldFile {
  path: string;
  reason: DisplayText;
  /** The cause is temporary, so checking out the same commit again may bring the file. */
  isPassing: boolean;
  isLarge: boolean;
}

/** Whatever writes must be called with the write lock held. */
export interface BuiltInHistory extends HistoryWriter {
  /** The user's edits that the next commit would hold. */
  uncommitted(): Promise<Map<string, "added" | "changed" | "deleted">>;
  /**
   * Moves the files and the branch to a commit, which may be the present one, and tries the withheld files again.
   * Returns the changed paths, or undefined if it lost a race. It throws `UnsafeCommit` if a path leaves the vault.
   */
  checkOut(tip: Tip, options: CheckOutOptions): Promise<string[] | undefined>;
  /** How far a running check-out has come, in files. */
  progress(): { done: number; total: number } | undefined;
  withheld(): Promise<WithheldFile[]>;
  /** Brings a file that was withheld for its size. Returns false if it is not such a file, or cannot be written. */
  requestFile(path: string): Promise<boolean>;
  /** Moves the branch to a rewritten history, and touches no file. Returns false if it lost a race. */
  switchTo(tip: Tip, commit: string): Promise<boolean>;
}

// UNFINISHED
export declare function builtInHistory(host: BuiltInHost): BuiltInHistory;
