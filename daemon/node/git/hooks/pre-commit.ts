import { join } from "node:path";
import type { Message } from "../../../core/i18n.js";
import { isPlainFile, type PathChange } from "../../../core/merge/tree.js";
import type { FileAndReason } from "../../../core/schemas.js";
import { readIfThere, sha256 } from "../../disk/files.js";
import { nulSeparated } from "../git.js";
import { hookMessages } from "../../../portable/git/messages.js";
import type { Repository } from "../repository.js";
import { bytesOfName } from "../sync/names.js";
import { changesBetween } from "../sync/trees.js";
import { type Hook, runHook } from "./hook.js";
import { inHookWorkTree } from "./work-tree.js";

/** How often a refused batch is halved in search of the files at fault. */
const MAX_SPLITS = 24;

/**
 * Returns the files that the pre-commit hook refuses when `tree` is staged on `parent`, each with the hook's reason.
 * The paths are relative to the vault.
 */
export async function refusedByHook(
  repository: Repository,
  hook: Hook,
  parent: string | undefined,
  tree: string,
): Promise<FileAndReason[]> {
  const refused: FileAndReason[] = [];
  let splits = 0;
  const check = async (batch: [string, PathChange][]): Promise<void> => {
    const reason = await runOn(repository, hook, parent, batch);
    if (reason === undefined) return;
    const before = refused.length;
    if (batch.length > 1 && splits++ < MAX_SPLITS) {
      await check(batch.slice(0, batch.length >> 1));
      await check(batch.slice(batch.length >> 1));
    }
    // If each half passes alone, it was the whole that the hook refused.
    if (refused.length === before) {
      refused.push(...batch.map(([path]) => ({ path: path.slice(repository.prefix.length), reason })));
    }
  };
  const changes = [...(await changesBetween(repository, parent, tree)).paths];
  if (changes.length > 0) await check(changes);
  return refused;
}

/**
 * Runs the hook on a batch. A hook that tidies white space fails the first time, so it runs again on the tidied files,
 * which hold the same words.
 */
function runOn(
  repository: Repository,
  hook: Hook,
  parent: string | undefined,
  batch: [string, PathChange][],
): Promise<Message | undefined> {
  const edits = new Map(batch.map(([path, { after }]) => [path, after]));
  const shown = [...edits].flatMap(([path, entry]) => (entry && isPlainFile(entry) ? path : []));
  return inHookWorkTree(repository, hook, { commit: parent, edits, shown }, async (temporary) => {
    const read = () => shown.map((path) => readIfThere(join(temporary.workTree, path))?.toString("latin1") ?? "");
    const digests = (texts: string[]) =>
      [texts, texts.map((text) => text.replace(/[ \t\r\n]/g, ""))].map((each) => sha256(each.map(sha256).join()));
    const [bytes, words] = digests(read());
    const refusal = await runHook(repository, hook, temporary);
    const [bytesAfter, wordsAfter] = refusal ? digests(read()) : [];
    if (!refusal || bytesAfter === bytes) return refusal;
    if (wordsAfter !== words) {
      return hookMessages.wouldChangeText({ refusal });
    }
    await temporary.git.text(["update-index", "-z", "--stdin"], { input: nulSeparated(shown.map(bytesOfName)) });
    return runHook(repository, hook, temporary);
  });
}
