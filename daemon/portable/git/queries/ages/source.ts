import { bodyLinesOf } from "../../../../core/ages/line-days.js";
import { decode } from "../../../../core/text/encodings.js";
import type { VaultPath } from "../../../../core/vault/paths.js";
import type { SavedAges } from "./saved-ages.js";

export interface FileChange {
  path: VaultPath;
  /** Missing if the file was deleted. */
  blob?: string;
  /** Missing if the file was added, and in a merge. */
  oldBlob?: string;
  renamedFrom?: VaultPath;
  isAdded: boolean;
}

export interface DatedCommit {
  /** The author's own day, as YYYYMMDD. A sync keeps it, and it is the same on every device. */
  day: number;
  /** True for Notewell's first commit of a vault, and for the oldest commit of a shallow clone. */
  isAdoption: boolean;
  parentCount: number;
  /** The kind of change, if Notewell made the commit. */
  action: string;
  changes: FileChange[];
}

export interface Version {
  path: VaultPath;
  blob: string;
}

/** What dating needs of a repository, whether the git program or the built-in git reads it. None of it fetches. */
export interface AgeSource {
  /** It is asked before each query, so it must be cheap. */
  head(): Promise<string | undefined>;
  /** What can change a commit's ancestors. The first is the list of a shallow history's ends. */
  parentOverrides(): string[];
  /** The commits that `head` has and `known` lacks, parents first. Gives undefined if git no longer has `known`. */
  commitsSince(known: string | undefined, head: string): Promise<string[] | undefined>;
  /** What some commits did to the vault's files. For a merge, that is only what neither side had. */
  readCommits(ids: string[], isShallow: boolean): Promise<DatedCommit[]>;
  /** The lines of each version, in order. A version that is missing, too large or encrypted gives undefined. */
  readVersions(versions: Version[]): AsyncGenerator<string[] | undefined, void>;
  /** The tracked files that may differ from `head`, and those of them that are gone. */
  uncommitted(head: string): Promise<{ changed: Set<VaultPath>; deleted: VaultPath[] }>;
  modifiedMs(path: VaultPath): Promise<number | undefined>;
  /** Gives nothing for a missing or damaged record. */
  load(): Promise<SavedAges | undefined>;
  /** It does not throw, since the dates can be read from history again. */
  save(saved: SavedAges): Promise<void>;
}

/** Other files, such as PDFs, are dated as a whole. */
export const hasLines = (path: VaultPath) => /\.(?:md|canvas)$/i.test(path);

export function linesOfVersion(path: VaultPath, bytes: Uint8Array | undefined): string[] | undefined {
  const text = bytes && decode(bytes).text;
  return text === undefined ? undefined : bodyLinesOf(path, text);
}
