import { mergeSides, type MergeOptions } from "../../../core/merge/merge-sides.js";
import { fileChanges, type PathChange, type TreeEdits } from "../../../core/merge/tree.js";
import type { NewCommit, TreeChanges } from "../graph.js";
import { UNSENT_REFS } from "../records.js";
import { readTrailers } from "../trailers.js";
import { type MergeContext, syncCommitMessage, writeCommits } from "./merge-context.js";
import { followRenames, renamesBetween, type SyncGraph } from "./sync-graph.js";

interface Diverged {
  base: string | undefined;
  theirs: string;
  ours: string;
  /** Our commits have been published before, so other devices know them by their hashes. */
  keepsOurs: boolean;
  /** The base was made up for a device that joins, and is no ancestor of theirs. */
  isJoining?: boolean;
}

/**
 * Returns a commit that descends from theirs and holds our changes too. Notewell's commits are replayed on top of
 * theirs, because phones mishandle a history with merges. The user's own commits are never rewritten, so they get a
 * merge.
 */
export async function combine(context: MergeContext, diverged: Diverged): Promise<string> {
  const { base, theirs, ours, keepsOurs, isJoining } = diverged;
  const { graph, blobs, layout } = context;
  const [published, local] = await Promise.all([graph.changesBetween(base, theirs), graph.changesBetween(base, ours)]);
  const isRelated = base !== undefined && !isJoining;
  if (isRelated && removesWhatIsIn(published, local)) published.renames = await renamesBetween(graph, base, theirs);
  if (base && removesWhatIsIn(local, published)) local.renames = await renamesBetween(graph, base, ours);
  const merging: MergeOptions = { blobs, layout, isRelated };
  const theirFiles = fileChanges(published.paths, published.renames);
  const merge = ({ paths, renames }: TreeChanges) => mergeSides(theirFiles, fileChanges(paths, renames), merging);
  const result = await merge(local);

  const unpushed = base && !keepsOurs ? await replayable(graph, base, ours) : undefined;
  if (!unpushed) {
    const message = syncCommitMessage(context, "Merge the changes from other devices");
    return writeCommits(context, theirs, [{ message, edits: result, firstParent: ours }]);
  }
  const commits: NewCommit[] = [];
  const soFar: TreeChanges = { paths: new Map(), renames: new Map() };
  const originals = new Map<string, PathChange["before"]>();
  const theirEntry = (path: string) =>
    published.paths.has(path) ? published.paths.get(path)!.after : originals.get(path);
  let previous: TreeEdits = new Map();
  for (const [at, step] of (await graph.stepsOf([...unpushed.keys()], "with renames")).entries()) {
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
    const isEdit = action === "edit" || (isJoining && action === "adopt");
    if (edits.size > 0 || !isEdit) commits.push({ ...commit, edits });
    previous = current;
  }
  return writeCommits(context, theirs, commits);
}

/** Whether one side may have renamed a file that the other changed. Detecting renames is slow, so we do it only then. */
function removesWhatIsIn(side: TreeChanges, other: TreeChanges): boolean {
  const adds = [...side.paths.values()].some(({ before }) => !before);
  return adds && [...side.paths].some(([path, { before }]) => before && other.paths.has(path));
}

interface Replayable {
  message: Uint8Array;
  author: Uint8Array;
  action: string | undefined;
}

/** One character for each byte, so that a message in any encoding is replayed as it is. */
const byteText = (bytes: Uint8Array) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
const textBytes = (text: string) => Uint8Array.from(text, (character) => character.charCodeAt(0));

/** Our unpushed commits, oldest first, if all are Notewell's and nothing else refers to them. */
export async function replayable(
  graph: SyncGraph,
  base: string | undefined,
  ours: string,
): Promise<Map<string, Replayable> | undefined> {
  const ids = await graph.commitsBetween(base, ours);
  const holders = await graph.refsContaining(ids[0]!);
  if (holders.filter((ref) => ref !== "refs/stash" && !ref.startsWith(UNSENT_REFS)).length > 1) {
    return undefined;
  }
  const commits = new Map<string, Replayable>();
  let parent = base;
  for (const [id, raw] of await graph.readObjects(ids)) {
    const [, found, author = "", message = ""] =
      /^tree \w+\n(?:parent (\w+)\n)?author ([^\n]+)\ncommitter [^\n]+\n\n([^]*)$/.exec(byteText(raw)) ?? [];
    const { id: change, action } = readTrailers(message.split("\n"));
    if (found !== parent || !change) return undefined;
    commits.set(id, { author: textBytes(author), message: textBytes(message), action });
    parent = id;
  }
  return commits;
}
