import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { PastChange } from "../../core/undo/undo.js";
import { NotewellError } from "../../core/errors.js";
import { foldersAbove } from "../../core/vault/paths.js";
import type { Commit } from "../../kernel/ports/history.js";
import { differences } from "./differences.js";
import { nulSeparated } from "./git.js";
import { gitMessages } from "../../portable/git/messages.js";
import { findChange } from "./history.js";
import type { Repository } from "./repository.js";

/** What a commit did to the vault, with each file under the name it has now. */
export async function readPastChange(repository: Repository, commit: Commit): Promise<PastChange> {
  const { id, hash, parent, summary, action } = commit;
  if (!parent || action === "adopt" || action === "setup") {
    const explain = action === "setup" ? gitMessages.cannotUndoSetup : gitMessages.cannotUndoFirst;
    throw new NotewellError("conflict", explain({ id }));
  }
  const changes = await differences(repository, parent, hash);
  const folders = new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath]).flatMap(foldersAbove));
  const odd = changes.find(({ isFile, path, oldPath }) => !isFile || folders.has(path) || folders.has(oldPath));
  if (odd) {
    throw new NotewellError("conflict", gitMessages.cannotUndoNonFile({ id, path: odd.path, hash: hash.slice(0, 10) }));
  }

  const before = await filesAt(
    repository,
    parent,
    changes.filter(({ status }) => status !== "added").map(({ oldPath }) => oldPath),
  );
  const after = await filesAt(
    repository,
    hash,
    changes.filter(({ status }) => status !== "deleted").map(({ path }) => path),
  );
  const renamedSince = await renamesSince(repository, hash);
  const edits = changes.map(({ status, path, oldPath }) => ({
    path: status === "deleted" ? path : renamedSince(path),
    before: before.get(oldPath)?.bytes,
    after: after.get(path)?.bytes,
    ...(status === "deleted" && before.get(oldPath)?.isExecutable && { isExecutable: true }),
    ...(status === "renamed" && { renamedFrom: oldPath }),
  }));
  return { id, summary, isOurs: await isOurs(repository, commit), isAccepted: action === "accept", edits };
}

/** Whether Notewell wrote the change. An undo takes the answer of the change that it undid, which may be the user's edit. */
async function isOurs(repository: Repository, commit: Commit): Promise<boolean> {
  const seen = new Set<string>();
  let root: Commit | undefined = commit;
  while (root?.undoes && !seen.has(root.id)) {
    seen.add(root.id);
    root = await findChange(repository, root.undoes);
  }
  return root?.actor === "notewell" && root.action !== "undo";
}

/**
 * Follows renames commit by commit, because a note that was renamed and then rewritten no longer resembles its old
 * self. The similarity threshold is low because git compares whole lines, and in a note a line is a paragraph.
 */
async function renamesSince({ git, prefix }: Repository, hash: string): Promise<(path: string) => string> {
  const args = [
    "log",
    "--reverse",
    "--no-show-signature",
    "--format=",
    "-z",
    "--name-status",
    "-M25%",
    "-l1000",
    "--diff-filter=R",
    "--no-relative",
  ];
  const fields = (
    await git.text([...args, `${hash}..HEAD`, "--", prefix || "."], { config: ["log.follow=false"] })
  ).split("\0");
  return (start) => {
    let path = prefix + start;
    for (let at = 0; at + 2 < fields.length; at += 3) if (fields[at + 1] === path) path = fields[at + 2]!;
    return path.slice(prefix.length);
  };
}

interface PastFile {
  bytes: Uint8Array;
  isExecutable: boolean;
}

/** Reads files through git's filters, so that encrypted and large-file storage give the real content. */
function filesAt(repository: Repository, commit: string, paths: string[]): Promise<Map<string, PastFile>> {
  const { git, prefix } = repository;
  return repository.inScratch(async (folder) => {
    if (paths.length === 0) return new Map<string, PastFile>();
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    await git.text(["read-tree", commit], { env });
    const input = nulSeparated(paths.map((path) => prefix + path));
    await git.text(["checkout-index", "-z", `--prefix=${folder}/files/`, "--stdin"], { env, input });
    const read = (file: string) => ({ bytes: readFileSync(file), isExecutable: Boolean(statSync(file).mode & 0o100) });
    return new Map(paths.map((path) => [path, read(join(folder, "files", prefix + path))]));
  });
}
