import { isPlainFile, type TreeEdits } from "../../../core/merge/tree.js";
import { count } from "../../../core/text/script.js";
import { isNeverEmpty } from "../../../core/vault/own-files.js";
import { SETTINGS_PATH } from "../../../core/vault/settings.js";
import { isBlank } from "../../blank.js";
import { type MergeContext, syncCommitMessage, writeCommits } from "./merge-context.js";

/** Another device or git client may have pushed files that a power cut emptied. This adds a commit that restores them. */
export async function withoutDamage(context: MergeContext, head: string, target: string): Promise<string> {
  const { graph, blobs, layout } = context;
  const changed = [...(await graph.changesBetween(head, target)).paths].filter(
    ([path, { before }]) => before && isPlainFile(before) && isNeverEmpty(layout, path),
  );
  await blobs.load(changed.map(([, { after }]) => after));
  const suspects = changed.filter(([path, { after }]) =>
    after ? isBlank(blobs.bytes(after)) : path === SETTINGS_PATH,
  );
  await blobs.load(suspects.map(([, { before }]) => before));
  const edits: TreeEdits = new Map(
    suspects.flatMap(([path, { before }]) => (isBlank(blobs.bytes(before)) ? [] : [[path, before]])),
  );
  if (edits.size === 0) return target;
  return writeCommits(context, target, [
    { message: syncCommitMessage(context, `Restore ${count(edits.size, "emptied file")}`), edits },
  ]);
}
