import { exactText } from "../../../core/changes/overlay.js";
import { conflictCopyOf } from "../../../core/vault/conflict-copy.js";
import { isBasedOn } from "../../../core/merge/is-based-on.js";
import { conflictVariants } from "../../../core/merge/markers.js";
import { mergeFile } from "../../../core/merge/merge-file.js";
import { isPlainFile, type TreeEdits } from "../../../core/merge/tree.js";
import { count, excerpt } from "../../../core/text/script.js";
import { isNotePath, noteNameOf } from "../../../core/vault/paths.js";
import { encryptedAmong } from "../filters.js";
import { TRAILERS } from "../../../portable/git/trailers.js";
import { syncCommitMessage, type MergeContext } from "./combine.js";
import { changesBetween, entriesIn, renamesBetween } from "./trees.js";
import { writeCommits } from "./write-commits.js";

/**
 * When obsidian-git merges a note that both sides changed, it commits the result but leaves the old text on the phone.
 * Its next commit then reverts the other side's edit. This adds a commit that restores such edits.
 */
export async function withDroppedEdits(context: MergeContext, ours: string, theirs: string): Promise<string> {
  const { repository, blobs, layout } = context;
  const dropped = [];
  for (const [merge, next] of await commitsAfterMerges(context, ours, theirs)) {
    dropped.push(...(await droppedBy(context, merge, next)));
  }
  const edits: TreeEdits = new Map();
  for (const { path: oldPath, next, stale, merged } of dropped) {
    const path = (await renamesBetween(repository, next, theirs)).get(oldPath) ?? oldPath;
    const current = edits.get(path) ?? (await entriesIn(repository, theirs, path)).get(path);
    if (!current || !isPlainFile(current)) continue;
    await blobs.load([current]);
    const { content, copy } = mergeFile(path, { base: stale, theirs: blobs.bytes(current), ours: merged }, layout);
    const [id, copyId] = [blobs.store(content), copy && blobs.store(copy)];
    if (id !== current.id) edits.set(path, { ...current, id });
    if (copyId) edits.set(conflictCopyOf(path, copyId), { ...current, id: copyId });
  }
  if (edits.size === 0) return theirs;
  const isEncrypted = (await encryptedAmong(repository, [...edits.keys()])).length > 0;
  const names = isEncrypted ? count(edits.size, "note") : excerpt([...edits.keys()].map(noteNameOf).join(", "), 40);
  const message = syncCommitMessage(context, `Restore what a phone's merge dropped from ${names}`);
  return writeCommits(repository, blobs, theirs, [{ message, edits }]);
}

/**
 * Returns each merge by another client with the commit after it. Commits that a daemon has built on were already
 * checked, and are skipped.
 */
async function commitsAfterMerges(
  { repository }: MergeContext,
  ours: string,
  theirs: string,
): Promise<[string, string][]> {
  const list = async (...args: string[]) =>
    (await repository.git.text(["rev-list", ...args, "--"])).split("\n").filter(Boolean);
  const isOurs = [`--grep=^${TRAILERS.id}: `, "--basic-regexp"];
  const [checked] = await list("-n1", "--topo-order", ...isOurs, theirs, `^${ours}`);
  if (checked === theirs) return [];
  const lines = await list(
    "--parents",
    "--no-merges",
    "--reverse",
    theirs,
    `^${ours}`,
    ...(checked ? [`^${checked}`] : []),
  );
  const pairs = lines.flatMap((line) => (line.includes(" ") ? [line.split(" ").reverse() as [string, string]] : []));
  if (pairs.length === 0) return [];
  const args = ["rev-list", "--no-walk", "--merges", ...isOurs, "--invert-grep", "--stdin"];
  const merges = await repository.git.text(args, { input: `${pairs.map(([parent]) => parent).join("\n")}\n` });
  return pairs.filter(([parent]) => merges.includes(parent));
}

/** The notes that `next` set back to how they were before the merge. */
async function droppedBy({ repository, blobs }: MergeContext, merge: string, next: string) {
  const [brought, kept, then] = await Promise.all([
    changesBetween(repository, `${merge}^1`, merge),
    changesBetween(repository, `${merge}^2`, merge),
    changesBetween(repository, merge, next, "with renames"),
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
