import type { TreeEdits } from "../../../core/merge/tree.js";
import { isWithin } from "../../../core/vault/paths.js";
import type { MergeContext } from "./merge-context.js";
import { isEmptyFile, renamesBetween } from "./sync-graph.js";

const ALWAYS_MASS = 50;
const MIN_DELETIONS = 5;

/** A mass deletion is fifty files, ten that are a fifth of the vault, or five that are most of it. */
function isMass(lost: number, total: number): boolean {
  return (
    lost >= ALWAYS_MASS ||
    (lost >= 2 * MIN_DELETIONS && lost >= total / 5) ||
    (lost >= MIN_DELETIONS && lost > total / 2)
  );
}

/** The files that going from one commit to the other would delete or empty, if they are too many to do unasked. */
export async function massDeletion(context: MergeContext, from: string, to: string): Promise<TreeEdits | undefined> {
  const { graph, layout } = context;
  // The inbox and the review folder do not count, because they are emptied in normal use.
  const counts = (path: string) => !isWithin(path, layout.inbox) && !isWithin(path, layout.review);
  const { paths } = await graph.changesBetween(from, to);
  const gone = [...paths].filter(
    ([path, { before, after }]) => counts(path) && before && !isEmptyFile(before) && (!after || isEmptyFile(after)),
  );
  if (gone.length < MIN_DELETIONS) return undefined;
  const renames = await renamesBetween(graph, from, to);
  const lost = gone.filter(([path]) => !renames.has(path));
  const total = [...(await graph.entriesIn(from)).keys()].filter((path) => !path.startsWith(".") && !layout.owns(path));
  return isMass(lost.length, total.length) ? new Map(lost.map(([path, { before }]) => [path, before])) : undefined;
}
