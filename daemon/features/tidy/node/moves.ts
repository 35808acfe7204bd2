import { copyFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { OFFLINE } from "../../../node/git/ages/versions.js";
import type { Repository } from "../../../node/git/repository.js";
import { savedLog } from "../../../node/git/saved-log.js";
import { type Move, MOVED_SIMILARITY } from "../platform.js";

const RAW = ["-z", "--raw", "--no-abbrev", "--no-relative", "--ignore-submodules", "--diff-filter=DR"];
const RENAMES = [`-M${MOVED_SIMILARITY * 100}%`, "-l2000"];
const RAW_MOVE = /:\d+ \d+ (\w+) \w+ (?:D\0([^\0]*)|R\d+\0([^\0]*)\0([^\0]*))\0/g;
/** The start of the empty file's id, under SHA-1 and under SHA-256. */
const EMPTY = /^(?:e69de29bb2d1d643|473a0f4c3be8a936)/;

export async function committedMoves(repository: Repository): Promise<Move[][]> {
  const { git, scope } = repository;
  const head = await repository.head();
  if (!head) return [];
  const read = async (range: string) => {
    const args = ["log", "--reverse", "--no-show-signature", "--no-color", "--format=%x00/%H %aI", ...RAW];
    const options = { env: OFFLINE, config: ["log.follow=false"] };
    // A partial clone lacks the texts to compare, but still shows the renames that changed nothing.
    const log =
      (await git.textIfAny([...args, ...RENAMES, range, ...scope], options)) ??
      (await git.text([...args, "-M100%", range, ...scope], options));
    // Each commit's field starts with a slash, which tells it from a path.
    const [, ...entries] = log.split("\0/");
    return entries.map((entry) => {
      const [, hash, date] = /^(\w+) ([^\s\0]+)/.exec(entry)!;
      return { hash: hash!, moves: movesIn(repository, `${entry}\0`).map((move) => ({ ...move, date: date! })) };
    });
  };
  return (await savedLog(repository, head, { name: "moves", read, allowsAnyOrder: true })).map(({ moves }) => moves);
}

export async function uncommittedMoves(repository: Repository): Promise<Move[]> {
  const { git, gitFolder, scope } = repository;
  const head = await repository.head();
  if (!head || (await git.text(["diff-index", ...RAW, "--no-renames", head, ...scope])) === "") return [];
  // Git compares only files that its index lists, so the new ones are announced in a copy of the index.
  return repository.inScratch(async (folder) => {
    const [index, copy] = [join(gitFolder, "index"), join(folder, "index")];
    copyFileSync(index, copy);
    const { atime, mtime } = statSync(index);
    utimesSync(copy, atime, mtime);
    const env = { ...OFFLINE, GIT_INDEX_FILE: copy };
    await git.attempt(["add", "--intent-to-add", "--ignore-removal", "--ignore-errors", ...scope], { env });
    return movesIn(repository, await git.text(["diff-index", ...RAW, ...RENAMES, head, ...scope], { env }));
  }, "hook-scratch");
}

function movesIn({ prefix }: Repository, raw: string): Move[] {
  const inVault = (gitPath: string) => gitPath.slice(prefix.length).normalize("NFC");
  return [...raw.matchAll(RAW_MOVE)].map(([, blob, deleted, from, to]) => ({
    from: inVault(deleted ?? from!),
    blob: blob!,
    ...(to !== undefined && { to: inVault(to) }),
    ...(EMPTY.test(blob!) && { isEmpty: true }),
  }));
}
