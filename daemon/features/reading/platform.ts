import type { VaultPath } from "../../core/vault/paths.js";

/** A note as some commit has it. */
export interface Version {
  path: VaultPath;
  blob: string;
}

export interface Edited {
  /** The day of the last edit, as YYYY-MM-DD. */
  date: string;
  /** The note before the first of these edits. It is missing if the note is new. */
  before: Version | undefined;
}

/** What happened to the notes since some day, committed or not. Each is under the path that it has now. */
export interface RecentChanges {
  edited: Map<VaultPath, Edited>;
  /** The notes that came in an import or in the vault's first commit. */
  imported: Set<VaultPath>;
  deleted: Version[];
}

export interface ReadingPlatform {
  /** It reads no note's text, and finds nothing in a vault with no repository. */
  changesSince(date: string, isWanted: (path: VaultPath) => boolean): Promise<RecentChanges>;
  /** The lines of each version's body, in order, or undefined for one that is missing, too large or encrypted. */
  linesOf(versions: Version[]): Promise<(string[] | undefined)[]>;
}
