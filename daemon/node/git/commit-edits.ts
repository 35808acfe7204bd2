import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Edit } from "../../core/changes/overlay.js";
import { filtersOf, requireFilters } from "./filters.js";
import { leftOutMessages } from "../../portable/git/messages.js";
import { HeldBack, type CommitDescription, type Tip } from "../../kernel/ports/history.js";
import { advanceBranch, commitTree, privateIndex } from "./commit.js";
import { nulSeparated } from "./git.js";
import { checkCommit } from "./hooks/check-commit.js";
import type { Repository } from "./repository.js";
import { messageOfCommit } from "./sealed-messages.js";

/**
 * Commits exactly these bytes, even if an editor changes the files a moment later. Paths are spelled as on the disk.
 * `writeFiles` writes the files to the vault, and cancels the commit by returning false.
 */
export async function commitEdits(
  repository: Repository,
  tip: Tip,
  edits: Edit[],
  description: CommitDescription,
  writeFiles: () => Promise<boolean>,
): Promise<boolean> {
  const filters = await filtersOf(
    repository,
    edits.map(({ path }) => path),
  );
  const locked = [...filters].filter(([, { effect }]) => effect === "locked");
  if (locked.length > 0) {
    throw new HeldBack(locked.map(([path, { name }]) => ({ path, reason: leftOutMessages.filterLocked({ name }) })));
  }
  const index = privateIndex(repository);
  const names = edits.map(({ path }) => repository.prefix + path);
  // The files are staged from a temporary work tree, so that the repository's filters and line-end rules still apply.
  await repository.inScratch(async (folder) => {
    edits.forEach(({ after }, at) => {
      if (!after) return;
      const file = join(folder, names[at]!);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, after);
    });
    const temporary = index.with(folder, { GIT_WORK_TREE: folder });
    // Without `--ignore-skip-worktree-entries`, git would drop a file that sync withheld. The edit is merged into that
    // file once it is no longer withheld.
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
    if (names.length > 0) {
      await temporary.bytes(args, {
        input: nulSeparated(names),
        config: ["core.fileMode=false", ...requireFilters(filters.values())],
      });
    }
    const scripts = names.filter((_, at) => edits[at]!.isExecutable);
    if (scripts.length > 0) {
      await temporary.bytes(["update-index", "--chmod=+x", "-z", "--stdin"], {
        input: nulSeparated(scripts),
      });
    }
  });
  const tree = await index.text(["write-tree"]);
  const refused = await checkCommit(repository, description.id, tip.head, tree);
  if (refused.length > 0) throw new HeldBack(refused);
  const encrypted = [...filters].flatMap(([path, { effect }]) => (effect === "encrypts" ? path : []));
  const message = await messageOfCommit(repository, description, encrypted);
  const commit = await commitTree(repository, tip, tree, message, description.date);
  return advanceBranch(repository, tip, commit, async () => {
    if (!(await writeFiles())) return false;
    // Refresh the index, or git's plumbing reports the new files as modified until the user next runs `git status`.
    await index.attempt(["update-index", "-q", "--ignore-submodules", "--refresh"]);
    return true;
  });
}
