import { Overlay, type VaultReader } from "../../../core/changes/overlay.js";
import { NotewellError } from "../../../core/errors.js";
import { Memories } from "../../../core/memory/memories.js";
import { isPlainFile, PLAIN_MODE, type TreeEdits } from "../../../core/merge/tree.js";
import { count } from "../../../core/text/script.js";
import { isWithin } from "../../../core/vault/paths.js";
import { type MergeContext, syncCommitMessage, writeCommits } from "./merge-context.js";

/**
 * Merging two devices' always-loaded memory can exceed its limit. This adds a commit that moves the excess to long-term
 * memory.
 */
export async function withinMemoryLimits(context: MergeContext, theirs: string, merged: string): Promise<string> {
  const { graph, blobs, layout } = context;
  const { paths } = await graph.changesBetween(theirs, merged);
  if (![...paths.keys()].some((path) => isWithin(path, layout.memory))) return merged;
  const entries = new Map([...(await graph.entriesIn(merged, layout.memory))].filter(([, each]) => isPlainFile(each)));
  const files: VaultReader = {
    async read(path) {
      await blobs.load([entries.get(path)]);
      return entries.get(path) && blobs.bytes(entries.get(path));
    },
    filesIn: () => Promise.resolve([...entries.keys()]),
    isExecutable: () => false,
  };
  await blobs.load([...entries].flatMap(([path, entry]) => (path.endsWith(".md") ? entry : [])));
  const overlay = new Overlay(files);
  const moved = await new Memories(overlay, layout).enforceLimits().catch((error: unknown) => {
    // A faulty memory note must not block the sync. The next `remember` reports the fault.
    if (error instanceof NotewellError && error.code === "conflict") return [];
    throw error;
  });
  if (moved.length === 0) return merged;
  const edits: TreeEdits = new Map(
    overlay.edits().map(({ path, after }) => [path, { mode: PLAIN_MODE, id: blobs.store(after!) }]),
  );
  const message = syncCommitMessage(
    context,
    `Move ${count(moved.length, "item")} to long-term memory, to stay within the limit`,
  );
  return writeCommits(context, merged, [{ message, edits }]);
}
