import type { Send } from "../../send.js";
import type { BuiltInRepository } from "../repository.js";

/** A blob of more bytes than this is large. A phone fetches one only when asked to. */
export const LARGE_BLOB_BYTES = 1024 * 1024;

export interface RemoteOptions {
  repository: BuiltInRepository;
  send: Send;
  /** An `https://` address. It may hold a user name. */
  address: string;
  /** It is asked before each request, so a new token counts at once. */
  token: () => Promise<string | undefined> | string | undefined;
  /** `complete` ends each fetch with every object. `partial` is shallow, and leaves the blobs for later. */
  holds: "complete" | "partial";
  /** The user has agreed that a partial repository may fetch from a server that cannot leave out large files. */
  allowsUnfiltered?: boolean | undefined;
  signal?: AbortSignal | undefined;
  /** It is told the size of each reply. */
  onBytes?: ((bytes: number) => void) | undefined;
}

export interface RemoteRefs {
  /** From `refs/heads/…` to a commit. It is empty for an empty remote. */
  branches: Map<string, string>;
  /** As `refs/heads/…`. It may name a branch that does not exist yet. */
  defaultBranch: string | undefined;
}

/**
 * A remote, reached by git's smart HTTP. Branches are named `refs/heads/…`. Nothing here moves a local ref or writes
 * git's settings. Every method throws a `RemoteFailure` if the server cannot be reached or says no.
 */
export interface Remote {
  /** The size of all replies so far. */
  readonly bytesFetched: number;
  listRefs(): Promise<RemoteRefs>;
  /** The branch to sync with: the one wanted, unless the remote lacks it and has a default of its own. */
  branchFor(wanted: string): Promise<string>;
  /**
   * Fetches the branch and returns its tip, or undefined if there is no such branch. A partial repository gets an
   * `UnfilteredServer` failure, before anything is fetched, unless the server has filters or `allowsUnfiltered` is set.
   */
  fetch(branch: string): Promise<string | undefined>;
  /** As `graph.mergeBase`, but it fetches older commits if the base may lie beyond the edge of a shallow history. */
  findMergeBase(local: string, tip: string): Promise<string | undefined>;
  /** Fetches this many more commits behind each edge of a shallow history. It returns false if there were none. */
  deepen(tip: string, commits: number): Promise<boolean>;
  /** Fetches blobs of any size. `openRemote` makes this a partial repository's `objects.fetchMissing`. */
  fetchBlobs(ids: string[]): Promise<void>;
  /**
   * Fetches those of a fetched commit's blobs that are small, and returns the ids of the large ones, which it leaves
   * on the server. A blob that is already here is never returned. `ids` defaults to every blob of the commit. Give
   * `since`, an earlier commit of the remote, whenever there is one: it spares fetching a large folder's list again.
   */
  fetchSmallBlobs(commit: string, options?: { ids?: string[]; since?: string | undefined }): Promise<Set<string>>;
  /** Moves the branch forward to the commit. It never forces: if the commit lacks the branch's tip, that is `moved`. */
  push(branch: string, commit: string): Promise<void>;
}
