import { exactText } from "../../../core/changes/overlay.js";
import { isBasedOn } from "../../../core/merge/is-based-on.js";
import { conflictVariants } from "../../../core/merge/markers.js";
import { mergeFile } from "../../../core/merge/merge-file.js";
import { isPlainFile, type TreeEdits } from "../../../core/merge/tree.js";
import { count, excerpt } from "../../../core/text/script.js";
import { conflictCopyOf } from "../../../core/vault/conflict-copy.js";
import { isNotePath, noteNameOf } from "../../../core/vault/paths.js";
import { TRAILERS } from "../trailers.js";
import { type MergeContext, syncCommitMessage, writeCommits } from "./merge-context.js";
import { renamesBetween } from "./sync-graph.js";

/**
 * When obsidian-git merges a note that both sides changed, it commits the result but leaves the old text on the phone.
 * Its next commit then reverts the other side's edit. This adds a commit that restores such edits.
 */
export async function withDroppedEdits(context: MergeContext, ours: string, theirs: string): Promise<string> {
  const { graph, blobs, layout } = context;
  const dropped = [];
  for (const { merge, sides, next } of await commitsAfterMerges(context, ours, theirs)) {
    dropped.push(...(await droppedBy(context, merge, sides, next)));
  }
  const edits: TreeEdits = new Map();
  for (const { path: oldPath, next, stale, merged } of dropped) {
    const path = (await renamesBetween(graph, next, theirs)).get(oldPath) ?? oldPath;
    const current = edits.get(path) ?? (await graph.entriesIn(theirs, path)).get(path);
    if (!current || !isPlainFile(current)) continue;
    await blobs.load([current]);
    const { content, copy } = mergeFile(path, { base: stale, theirs: blobs.bytes(current), ours: merged }, layout);
    const [id, copyId] = [blobs.store(content), copy && blobs.store(copy)];
    if (id !== current.id) edits.set(path, { ...current, id });
    if (copyId) edits.set(conflictCopyOf(path, copyId), { ...current, id: copyId });
  }
  if (edits.size === 0) return theirs;
  const isEncrypted = (await graph.encryptedAmong([...edits.keys()])).length > 0;
  const names = isEncrypted ? count(edits.size, "note") : excerpt([...edits.keys()].map(noteNameOf).join(", "), 40);
  const message = syncCommitMessage(context, `Restore what a phone's merge dropped from ${names}`);
  return writeCommits(context, theirs, [{ message, edits }]);
}

/**
 * Returns each merge by another client with the commit after it. Commits that a daemon has built on were already
 * checked, and are skipped.
 */
async function commitsAfterMerges({ graph }: MergeContext, ours: string, theirs: string) {
  const byNotewell = async (commits: string[]) => {
    const objects = await graph.readObjects(commits);
    return commits.filter((id) => new TextDecoder().decode(objects.get(id)).includes(`\n${TRAILERS.id}: `));
  };
  if ((await byNotewell([theirs])).length > 0) return [];
  const arrived = await graph.commitsBetween(ours, theirs);
  const checked = (await byNotewell(arrived)).at(-1);
  const later = new Set(checked ? await graph.commitsBetween(checked, theirs) : arrived);
  const unchecked = arrived.filter((commit) => later.has(commit));
  const parents = await graph.parentsOf(unchecked);
  const pairs = unchecked.flatMap((next) => {
    const [parent, other] = parents.get(next)!;
    return parent && !other ? { merge: parent, next } : [];
  });
  const above = await graph.parentsOf([...new Set(pairs.map(({ merge }) => merge))]);
  const merges = [...above].flatMap(([commit, sides]) => (sides.length > 1 ? commit : []));
  const own = await byNotewell(merges);
  return pairs
    .filter(({ merge }) => merges.includes(merge) && !own.includes(merge))
    .map((pair) => ({ ...pair, sides: above.get(pair.merge)! }));
}

/** The notes that `next` set back to how they were before the merge. */
async function droppedBy({ graph, blobs }: MergeContext, merge: string, sides: string[], next: string) {
  const [brought, kept, then] = await Promise.all([
    graph.changesBetween(sides[0], merge),
    graph.changesBetween(sides[1], merge),
    graph.changesBetween(merge, next, "with renames"),
  ]);
  const dropped = [];
  for (const [path, { before, after }] of brought.paths) {
    const laterPath = then.renames.get(path) ?? path;
    const later = then.paths.get(laterPath)?.after;
    if (!isNotePath(path) || !kept.paths.has(path) || !before || !after || !later) continue;
    if (![before, after, later].every(isPlainFile)) continue;
    await blobs.load([before, after, later]);
    const [stale = "", merged = "", now = ""] = [before, after, later].map((entry) => exactText(blobs.bytes(entry)));
    if (isBasedOn(now, stale, merged) && !conflictVariants(merged)) {
      dropped.push({ path: laterPath, next, stale: blobs.bytes(before), merged: blobs.bytes(after) });
    }
  }
  return dropped;
}
