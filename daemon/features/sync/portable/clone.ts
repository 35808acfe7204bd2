import type { DisplayText } from "../../../core/i18n.js";
import type { Progress } from "../../../core/schemas.js";
import type { Layout } from "../../../core/vault/layout.js";
import type { Settings } from "../../../core/vault/settings.js";
import type { Commit, Tip } from "../../../kernel/ports/history.js";
import type { WriteQueue } from "../../../kernel/writes/write-queue.js";
import type { LeftOut } from "../../../portable/git/records.js";
import type { MergeBlobs } from "../../../portable/git/sync/merge-context.js";
import type { MarkerSearch } from "../../../portable/git/sync/survey.js";
import type { SyncGraph } from "../../../portable/git/sync/sync-graph.js";
import type { Upstream } from "../../../portable/git/sync/upstream.js";
import type { SyncAnswers } from "../api.js";
import type { SyncProblem } from "../service.js";
import type { SyncRecord } from "./record.js";

/** All that a sync does over the network. It throws `RemoteFailure`. */
export interface Connection {
  /** Fetches the remote's branch and returns its tip, or undefined if there is no such branch. No local ref moves. */
  fetch(upstream: Upstream, known: string): Promise<string | undefined>;
  /** Sends `head` to a branch that is at `remote`, if the user's pre-push hook allows it. It never forces. */
  push(upstream: Upstream, push: { branch: string; head: string; remote: string | undefined }): Promise<void>;
  /** Updates the remote-tracking ref. */
  track(upstream: Upstream, commit: string | undefined): Promise<void>;
}

/** The user's rules for what must not leave this device. */
export interface OutgoingRules {
  /** Those of the paths that the user keeps out of git. */
  ignoredAmong(paths: string[], settings: Settings, layout: Layout): Promise<Set<string>>;
  leftOut(): Promise<LeftOut[]>;
  /** The files in these commits that a hook refuses, or that a filter should have encrypted. */
  exposedIn(changes: Commit[], versions: [path: string, id: string][]): Promise<string[]>;
  /** Moves the branch to a rewritten history, and changes no file. It returns false if it lost a race. */
  switchTo(tip: Tip & { head: string }, commit: string): Promise<boolean>;
  /** Called once the remote has every commit. */
  allSent(): void;
  approveHooks(): Promise<void>;
}

/** The vault's files. Paths are spelled as git spells them. */
export interface CloneFiles {
  /** Moves the files and the branch to a commit. Returns the changed paths, or undefined if it lost a race. */
  checkOut(
    tip: Tip,
    options: { to: string; layout: Layout; isCautious: boolean; allowHidden: boolean },
  ): Promise<string[] | undefined>;
  withheld(): Promise<{ path: string; reason: DisplayText; isPassing?: boolean | undefined; isLarge?: boolean }[]>;
  /** When the file was last saved, in milliseconds. */
  savedAt(path: string): Promise<number | undefined>;
  /** This and `read` take a path in Unicode form NFC, and throw for a file that cannot be reached. */
  exists(path: string): Promise<boolean>;
  read(path: string): Promise<Uint8Array | undefined>;
  notesWithMarkers: MarkerSearch;
}

/** This device's repository as sync needs it, on the git program or on the built-in git. */
export interface Clone {
  graph: SyncGraph;
  record: SyncRecord;
  files: CloneFiles;
  rules: OutgoingRules;
  /** Why this vault is never synced here, if so. */
  offReason: DisplayText | undefined;
  /**
   * True where there is no `git clone`. A device that was only just set up then joins a vault on the remote unasked.
   */
  joinsUnasked: boolean;
  /** Whether some of the history was never fetched, as on a phone. */
  isPartial: boolean;
  newBlobs(head: string): MergeBlobs;
  head(): Promise<string | undefined>;
  commitAt(ref: string): Promise<string | undefined>;
  /** Where the vault syncs to, cheaply enough to be polled. `forget` drops a cached answer. */
  remoteStatus: { read(): Promise<{ upstream: Upstream | undefined; head: string | undefined }>; forget(): void };
  upstreamOf(branch: string): Promise<Upstream | undefined>;
  /** Saves the upstream in git's settings, so that the user's own `git pull` and `git status` know it too. */
  saveUpstream(branch: string, upstream: Upstream): Promise<void>;
  /** The address is tried first, so that a mistyped one changes nothing. */
  setRemote(address: string, signal: AbortSignal): Promise<void>;
  /** Whether this is a clone of a vault that was already on that remote. */
  cameFrom(upstream: Upstream): Promise<boolean>;
  connect(signal: AbortSignal, asked: SyncAnswers | undefined): Connection;
  recentDevices(): Promise<string[]>;
  setUps(): Promise<{ date: string; device: string }[]>;
  /** Whether the problem is damage to the repository, which the write queue may be able to repair. */
  isDamage(problem: SyncProblem | undefined): boolean;
  /** Words any failure in the way that suits this device. */
  problemOf(error: unknown, upstream: Pick<Upstream, "remote" | "address">): SyncProblem;
  /** Brings a file that was withheld for its size, or throws. */
  requestFile?(path: string, writes: WriteQueue): Promise<void>;
  progress?(): Progress | undefined;
}
