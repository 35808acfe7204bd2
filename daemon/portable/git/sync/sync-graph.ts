import type { Entry } from "../../../core/merge/tree.js";
import type { Commit } from "../../../kernel/ports/history.js";
import type { CommitGraph, TreeChanges } from "../graph.js";

export interface LogQuery {
  from: string;
  /** Leaves out this commit and its ancestors. */
  until?: string | undefined;
  /** Only the commits that changed this file. */
  path?: string;
  merges?: "only" | "none";
  action?: string;
  limit?: number;
}

/** What a sync asks of history, beyond the graph itself. */
export interface SyncGraph extends CommitGraph {
  /** Newest first. */
  log(query: LogQuery): Promise<Commit[]>;
  parentsOf(commits: string[]): Promise<Map<string, string[]>>;
  refsContaining(commit: string): Promise<string[]>;
  anyCommitTouches(folder: string, from: string | undefined, to: string): Promise<boolean>;
  /** A file as a check-out of the commit would write it. */
  fileIn(commit: string, path: string): Promise<Uint8Array | undefined>;
  encryptedAmong(paths: string[]): Promise<string[]>;
}

/** Matches the id of the empty blob, with SHA-1 or SHA-256. */
export const isEmptyFile = ({ id }: Entry) =>
  /^(?:e69de29bb2d1d6434b8b29ae775ad8c2|473a0f4c3be8a93681a267e3b1e9a7dc)/.test(id);

/** Updates `renames` with the renames of one more commit. */
export function followRenames(renames: Map<string, string>, step: TreeChanges): void {
  if (step.renames.size === 0) return;
  const origins = new Map([...renames].map(([origin, name]) => [name, origin]));
  for (const [from, to] of step.renames) {
    const origin = origins.get(from);
    if (origin === to) renames.delete(origin);
    else if (origin !== undefined || !renames.has(from)) renames.set(origin ?? from, to);
  }
}

/**
 * Also follows renames commit by commit, because a note that was renamed and then rewritten no longer resembles its old
 * self.
 */
export async function renamesBetween(graph: CommitGraph, from: string, to: string): Promise<Map<string, string>> {
  const [overall, commits] = await Promise.all([
    graph.changesBetween(from, to, "with renames"),
    graph.commitsBetween(from, to),
  ]);
  const followed = new Map<string, string>();
  for (const step of await graph.stepsOf(commits, "with renames")) followRenames(followed, step);
  const stands = ([, name]: [string, string]) => overall.paths.get(name)?.after !== undefined;
  return new Map([...overall.renames, ...[...followed].filter(stands)]);
}

export async function isAncestor(graph: CommitGraph, ancestor: string, commit: string): Promise<boolean> {
  return (await graph.mergeBase(ancestor, commit)) === ancestor;
}
