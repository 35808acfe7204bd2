import { mergeSides, type MergeOptions } from "../../../core/merge/merge-sides.js";
import { fileChanges, type PathChange, type TreeEdits } from "../../../core/merge/tree.js";
import type { Layout } from "../../../core/vault/layout.js";
import { newChangeId } from "../../../kernel/writes/pending-changes.js";
import { readObjects } from "../read-objects.js";
import type { Repository } from "../repository.js";
import { messageFor, readTrailers } from "../../../portable/git/trailers.js";
import type { BlobStore } from "./objects.js";
import { changesBetween, commitsBetween, followRenames, renamesBetween, stepsOf, type TreeChanges } from "./trees.js";
import { type NewCommit, writeCommits } from "./write-commits.js";

/** Shared by the steps of a sync that make commits. None of those steps changes a file or a branch. */
export interface MergeContext {
  repository: Repository;
  blobs: BlobStore;
  layout: Layout;
  device: string;
}

export function syncCommitMessage({ device }: MergeContext, summary: string, action = "sync"): string {
  return messageFor({ id: newChangeId(), summary, actor: "notewell", device, action });
}

interface Diverged {
  base: string | undefined;
  theirs: string;
  ours: string;
  /** Our commits have been published before, so other devices know them by their hashes. */
  keepsOurs: boolean;
}

/**
 * Returns a commit that descends from theirs and holds our changes too. Notewell's commits are replayed on top of
 * theirs, because phones mishandle a history with merges. The user's own commits are never rewritten, so they get a
 * merge.
 */
export async function combine(context: MergeContext, { base, theirs, ours, keepsOurs }: Diverged): Promise<string> {
  const { repository, blobs, layout } = context;
  const [published, local] = await Promise.all([
    changesBetween(repository, base, theirs),
    changesBetween(repository, base, ours),
  ]);
  if (base && removesWhatIsIn(published, local)) published.renames = await renamesBetween(repository, base, theirs);
  if (base && removesWhatIsIn(local, published)) local.renames = await renamesBetween(repository, base, ours);
  const merging: MergeOptions = { blobs, layout, isRelated: base !== undefined };
  const theirFiles = fileChanges(published.paths, published.renames);
  const merge = ({ paths, renames }: TreeChanges) => mergeSides(theirFiles, fileChanges(paths, renames), merging);
  const result = await merge(local);

  const unpushed = base && !keepsOurs ? await replayable(repository, base, ours) : undefined;
  if (!unpushed) {
    const message = syncCommitMessage(context, "Merge the changes from other devices");
    return writeCommits(repository, blobs, theirs, [{ message, edits: result, firstParent: ours }]);
  }
  const commits: NewCommit[] = [];
  const soFar: TreeChanges = { paths: new Map(), renames: new Map() };
  const originals = new Map<string, PathChange["before"]>();
  const theirEntry = (path: string) =>
    published.paths.has(path) ? published.paths.get(path)!.after : originals.get(path);
  let previous: TreeEdits = new Map();
  for (const [at, step] of (await stepsOf(repository, [...unpushed.keys()], "with renames")).entries()) {
    for (const [path, { before, after }] of step.paths) {
      if (!originals.has(path)) originals.set(path, before);
      const original = originals.get(path);
      if (original?.id === after?.id && original?.mode === after?.mode) soFar.paths.delete(path);
      else soFar.paths.set(path, { before: original, after });
    }
    followRenames(soFar.renames, step);
    // Each step merges all our work so far afresh, so a conflict that a later commit removed leaves no conflict copy.
    const current = at === unpushed.size - 1 ? result : await merge(soFar);
    const edits: TreeEdits = new Map();
    for (const path of new Set([...previous.keys(), ...current.keys()])) {
      const [was, now] = [previous, current].map((tree) => (tree.has(path) ? tree.get(path) : theirEntry(path)));
      if (was?.id !== now?.id || was?.mode !== now?.mode) edits.set(path, now);
    }
    const { action, ...commit } = unpushed.get(step.commit)!;
    // An empty edit is dropped. Any other commit is kept even if empty, because it records a lesson or an undo.
    if (edits.size > 0 || action !== "edit") commits.push({ ...commit, edits });
    previous = current;
  }
  return writeCommits(repository, blobs, theirs, commits);
}

/** Whether one side may have renamed a file that the other changed. Detecting renames is slow, so we do it only then. */
function removesWhatIsIn(side: TreeChanges, other: TreeChanges): boolean {
  const adds = [...side.paths.values()].some(({ before }) => !before);
  return adds && [...side.paths].some(([path, { before }]) => before && other.paths.has(path));
}

type Replayable = Pick<NewCommit, "message" | "author"> & { action: string | undefined };

/** Holds history that was rewritten before its first push, so that no version of a note is lost. */
export const UNSENT_REFS = "refs/notewell/unsent/";

/** Our unpushed commits, oldest first, if all are Notewell's and nothing else refers to them. */
export async function replayable(
  repository: Repository,
  base: string | undefined,
  ours: string,
): Promise<Map<string, Replayable> | undefined> {
  const ids = await commitsBetween(repository, base, ours);
  const holders = await repository.git.text(["for-each-ref", "--format=%(refname)", "--contains", ids[0]!]);
  if (holders.split("\n").filter((ref) => ref !== "refs/stash" && !ref.startsWith(UNSENT_REFS)).length > 1) {
    return undefined;
  }
  const commits = new Map<string, Replayable>();
  let parent = base;
  for (const [id, raw] of await readObjects(repository, ids)) {
    const [, found, author = "", message = ""] =
      /^tree \w+\n(?:parent (\w+)\n)?author ([^\n]+)\ncommitter [^\n]+\n\n([^]*)$/.exec(raw.toString("latin1")) ?? [];
    const { id: change, action } = readTrailers(message.split("\n"));
    if (found !== parent || !change) return undefined;
    commits.set(id, { author: Buffer.from(author, "latin1"), message: Buffer.from(message, "latin1"), action });
    parent = id;
  }
  return commits;
}
