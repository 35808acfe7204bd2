import type { PathChange } from "../../core/merge/tree.js";
import type { Storage } from "../storage.js";
import type { CommitGraph } from "./graph.js";

export interface CommitObject {
  tree: string;
  /** Empty for the first commit, and for one at the edge of a shallow history. */
  parents: string[];
  author: { name: string; email: string; seconds: number; offsetMinutes: number };
  committedSeconds: number;
  message: string;
}

export interface TreeEntry {
  name: string;
  /** A folder's is `40000`. */
  mode: string;
  id: string;
}

export interface ObjectStore {
  /** Those of the ids that are not on this device. */
  missing(ids: string[]): Promise<string[]>;
  readCommit(id: string): Promise<CommitObject>;
  readTree(id: string): Promise<TreeEntry[]>;
  /** Blobs that are not on this device are asked of `fetchMissing` first. It throws if any is still missing. */
  readBlobs(ids: string[]): Promise<Map<string, Uint8Array>>;
  /** Returns their ids, in order. Many are written as one pack, since a file for each is slow on a phone. */
  writeBlobs(contents: Uint8Array[]): Promise<string[]>;
  /** Checks and keeps a pack, and returns the ids in it. After a crash it is whole or absent. */
  addPack(pack: Uint8Array): Promise<string[]>;
  /** A pack of objects that are all on this device. */
  packOf(ids: string[]): Promise<Uint8Array>;
  /** Joins small packs and loose objects, if there are enough of them to slow down reading. */
  compact(): Promise<void>;
  /** Set by sync, in a repository that holds only some of its blobs. */
  fetchMissing: ((ids: string[]) => Promise<void>) | undefined;
}

export interface Refs {
  /** Grows with each move that was made through this object. */
  readonly moveCount: number;
  /** The current branch as `refs/heads/…`, or undefined if HEAD is detached. */
  branch(): Promise<string | undefined>;
  read(name: string): Promise<string | undefined>;
  /** Every ref, with the commit that it names. */
  all(): Promise<Map<string, string>>;
  /** Moves or deletes a ref if it is still at `from`, and records `reason` in the reflog as git does. */
  move(name: string, from: string | undefined, to: string | undefined, reason: string): Promise<boolean>;
  /** How HEAD has moved, oldest first. */
  reflog(): Promise<{ commit: string; reason: string }[]>;
}

export interface RenameOptions {
  /** The share of their bytes that two files must have in common. As in git, it defaults to a half. */
  minSimilarity?: number;
  /** The contents of files that are not committed yet, by id. */
  unstored?: Map<string, Uint8Array>;
}

export interface BuiltInGraph extends CommitGraph {
  /** The file or folder at a path of a commit. */
  entryAt(commit: string, path: string): Promise<TreeEntry | undefined>;
  /** The files that `git diff -M` would pair, from old name to new, judged only by what is on this device. */
  likelyRenames(paths: Map<string, PathChange>, options?: RenameOptions): Promise<Map<string, string>>;
}

/** A git repository that is read and written with no git program. The vault is its whole work tree. */
export interface BuiltInRepository {
  /** The git folder. */
  readonly storage: Storage;
  readonly objects: ObjectStore;
  readonly refs: Refs;
  readonly graph: BuiltInGraph;
  readonly config: {
    get(key: string): Promise<string | undefined>;
    getAll(key: string): Promise<string[]>;
    /** For `remote`, these are the names of the remotes. */
    subsections(section: string): Promise<string[]>;
    set(key: string, value: string | undefined): Promise<void>;
  };
  /** The commits whose parents were not fetched. */
  readonly shallow: {
    read(): Promise<Set<string>>;
    write(commits: Set<string>): Promise<void>;
  };
  head(): Promise<string | undefined>;
  /** Git's line for this device's user, at the given time or now. It serves as an author line too. */
  committerLine(date?: Date): Promise<string>;
}
