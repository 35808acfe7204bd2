import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Edit } from "../core/changes/overlay.js";
import { commitTree, land, privateIndex } from "./commit.js";
import type { Tip } from "./gate.js";
import { nulSeparated } from "./git.js";
import type { Repository } from "./repository.js";
import type { Description } from "./trailers.js";

/**
 * Commits exactly these bytes, whatever an editor does to the files a moment later. Paths are as the disk spells them.
 * `writeFiles` puts them in the vault, and may call the commit off.
 */
export async function commitEdits(
  repository: Repository,
  tip: Tip,
  edits: Edit[],
  description: Description,
  writeFiles: () => boolean,
): Promise<boolean> {
  const index = privateIndex(repository);
  const names = edits.map(({ path }) => repository.prefix + path);
  // Staged from a stand-in work tree, so that the repository's filters and line-end rules apply as usual.
  await repository.inScratch(async (folder) => {
    edits.forEach(({ after }, at) => {
      if (!after) return;
      const file = join(folder, names[at]!);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, after);
    });
    const standIn = index.with(folder, { GIT_WORK_TREE: folder });
    // Otherwise git would drop a file that sync withheld. Its edit joins it once it is no longer withheld.
    const args = [
      "update-index",
      "--verbose",
      "--ignore-skip-worktree-entries",
      "--add",
      "--remove",
      "--replace",
      "-z",
      "--stdin",
    ];
    if (names.length > 0) await standIn.bytes(args, { input: nulSeparated(names), config: ["core.fileMode=false"] });
    const scripts = names.filter((_, at) => edits[at]!.isExecutable);
    if (scripts.length > 0) {
      await standIn.bytes(["update-index", "--chmod=+x", "-z", "--stdin"], {
        input: nulSeparated(scripts),
      });
    }
  });
  const commit = await commitTree(repository, tip, await index.text(["write-tree"]), description);
  return land(repository, tip, commit, async () => {
    if (!writeFiles()) return false;
    // Otherwise git's plumbing would take the new files for modified until the user next ran `git status`.
    await index.attempt(["update-index", "-q", "--ignore-submodules", "--refresh"]);
    return true;
  });
}
