import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { PastChange } from "../../core/undo/undo.js";
import type { Commit } from "../../kernel/ports/history.js";
import { FOLLOWED_SIMILARITY, pastChange, type PastFile } from "../../portable/git/queries/past-change.js";
import { differences } from "./differences.js";
import { nulSeparated } from "./git.js";
import { findChange } from "./history.js";
import type { Repository } from "./repository.js";

export function readPastChange(repository: Repository, commit: Commit): Promise<PastChange> {
  return pastChange(commit, {
    differences: (from, to) => differences(repository, from, to),
    filesAt: (hash, paths) => filesAt(repository, hash, paths),
    renamesSince: (hash) => renamesSince(repository, hash),
    find: (id) => findChange(repository, id),
  });
}

async function renamesSince({ git, prefix }: Repository, hash: string): Promise<(path: string) => string> {
  const args = [
    "log",
    "--reverse",
    "--no-show-signature",
    "--format=",
    "-z",
    "--name-status",
    `-M${FOLLOWED_SIMILARITY * 100}%`,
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
