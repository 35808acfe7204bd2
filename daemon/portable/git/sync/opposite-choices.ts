import type { TreeEdits } from "../../../core/merge/tree.js";
import { conflictCopyOf, isConflictCopy, originalOf } from "../../../core/vault/conflict-copy.js";
import type { TreeChanges } from "../graph.js";
import { type MergeContext, syncCommitMessage, writeCommits } from "./merge-context.js";

export const REOPENED = "Reopen a conflict that two devices settled differently";

interface Ends {
  base: string;
  theirs: string;
  ours: string;
  merged: string;
}

/**
 * If two devices resolved a conflict differently, a merge would silently follow one of them. This adds a commit that
 * turns the two results into a conflict again.
 */
export async function withOppositeChoicesReopened(
  context: MergeContext,
  { base, theirs, ours, merged }: Ends,
): Promise<string> {
  const { graph } = context;
  const local = await graph.changesBetween(base, ours);
  const settled = [...local.paths].flatMap(([path, { after }]) => (isConflictCopy(path) && !after ? path : []));
  if (settled.length === 0) return merged;
  const published = await graph.changesBetween(base, theirs);

  const edits: TreeEdits = new Map();
  for (const copy of settled.filter((path) => published.paths.has(path) && !published.paths.get(path)!.after)) {
    const note = originalOf(copy);
    const choiceOf = async (side: string, changes: TreeChanges) => {
      const [commit] = await graph.log({ from: side, until: base, path: copy, limit: 1 });
      const said =
        commit?.action === "resolve" ? /keep (the first|the second|both) texts?$/.exec(commit.summary)?.[1] : undefined;
      if (said !== undefined || !changes.paths.has(note)) return said ?? "the first";
      // A user who resolves by hand either deletes the copy or renames it over the note.
      return changes.paths.get(note)!.after?.id === changes.paths.get(copy)!.before!.id ? "the second" : undefined;
    };
    const choices = [await choiceOf(theirs, published), await choiceOf(ours, local)];
    const [first, second] = [
      (await graph.entriesIn(theirs, note)).get(note),
      (await graph.entriesIn(ours, note)).get(note),
    ];
    if (choices.includes(undefined) || choices[0] === choices[1] || !first || !second || first.id === second.id) {
      continue;
    }
    edits.set(note, first).set(conflictCopyOf(note, second.id), second);
  }
  return edits.size === 0
    ? merged
    : writeCommits(context, merged, [{ message: syncCommitMessage(context, REOPENED), edits }]);
}
