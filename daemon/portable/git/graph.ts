import type { Entry, PathChange, TreeEdits } from "../../core/merge/tree.js";

export interface TreeChanges {
  paths: Map<string, PathChange>;
  /** From old name to new. Both names are in `paths` too. */
  renames: Map<string, string>;
}

export interface Step extends TreeChanges {
  commit: string;
}

export type Detail = "plain" | "with renames";

export interface NewCommit {
  message: string | Uint8Array;
  /** Git's author line: name, address and time. It defaults to the committer. */
  author?: string | Uint8Array;
  /** The edits to the previous commit's tree. */
  edits: TreeEdits;
  /** If set, the commit is a merge, with this as its first parent. */
  firstParent?: string;
}

/** Commits and their files, whether the git program or the built-in git reads them. Nothing here moves a branch. */
export interface CommitGraph {
  /** How two commits differ. `undefined` stands for no files at all. */
  changesBetween(from: string | undefined, to: string, detail?: Detail): Promise<TreeChanges>;
  /** What each commit changed. A merge commit counts as changing nothing. */
  stepsOf(commits: string[], detail: Detail): Promise<Step[]>;
  /** The commits that `to` has and `from` lacks, with parents before their children. */
  commitsBetween(from: string | undefined, to: string): Promise<string[]>;
  mergeBase(a: string, b: string): Promise<string | undefined>;
  /** The files of a commit, at or below the given paths, or all of them. */
  entriesIn(commit: string, ...paths: string[]): Promise<Map<string, Entry>>;
  /** The stored bytes of blobs or commits, by id. */
  readObjects(ids: string[]): Promise<Map<string, Uint8Array>>;
  /** Writes a chain of commits on `parent`, with the new blobs that they use, and returns the last. */
  writeCommits(parent: string | undefined, commits: NewCommit[], blobs: Map<string, Uint8Array>): Promise<string>;
}
