import { isPlainFile } from "../../../core/merge/tree.js";
import { fileNameOf, foldersAbove } from "../../../core/vault/paths.js";
import { type Git, nulSeparated } from "../git.js";
import { ignoreRulesFor } from "../ignore-rules.js";
import type { Repository } from "../repository.js";
import type { Arrival } from "./arrival.js";
import { bytesOfName, fieldsOf } from "./names.js";
import { isUtf8Name } from "../../../portable/git/objects/names.js";

/**
 * Returns the incoming deletions that must not delete the file. The other device still has these files and only took
 * them out of git: they are ignored now, or their folder has become a submodule or a symbolic link.
 */
export async function untrackedElsewhere(
  repository: Repository,
  index: Git,
  arrivals: Arrival[],
): Promise<Set<string>> {
  const gone = arrivals.flatMap(({ path, base, after }) => (base && !after && isUtf8Name(path) ? path : []));
  if (gone.length === 0) return new Set();
  const replaced = new Set(arrivals.flatMap(({ path, after }) => (after && !isPlainFile(after) ? path : [])));
  const ignored = await repository.inScratch(async (folder) => {
    // Use the incoming ignore rules, which are not on the disk yet.
    const git = index.with(folder, { GIT_WORK_TREE: folder });
    const rules = fieldsOf(await git.bytes(["ls-files", "-z"])).filter((path) => fileNameOf(path) === ".gitignore");
    if (rules.length > 0) {
      await git.attempt(["checkout-index", "-z", "--stdin"], { input: nulSeparated(rules.map(bytesOfName)) });
    }
    return ignoreRulesFor({ git, prefix: "" }, gone);
  });
  return new Set(gone.filter((path) => ignored.has(path) || foldersAbove(path).some((folder) => replaced.has(folder))));
}
