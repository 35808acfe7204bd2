import { join } from "node:path";
import { DEVICE_ID } from "../../core/vault/layout.js";
import type { Commit } from "../../kernel/ports/history.js";
import { readIfThere } from "../disk/files.js";
import type { Repository } from "./repository.js";
import { type LogQuery, savedLog } from "./saved-log.js";
import { unseal } from "./sealed-messages.js";
import { LESSON_MARKS, readTrailers, TRAILERS } from "../../portable/git/trailers.js";

const SHORT_HASH = 10;
/** Each commit's field starts with a slash, which tells it from a path. */
const FORMAT = "--format=%x00/%H %aI %P%n%an%n%s%n%(trailers:only,unfold)";
const PLAIN = ["--no-show-signature", "--no-color", "--no-notes", "--encoding=UTF-8"];

/** Sealed messages stay sealed. */
async function storedCommits(repository: Repository, args: string[], input?: string): Promise<Commit[]> {
  const { git, prefix } = repository;
  const listing = [
    "-z",
    "--name-only",
    "--no-renames",
    "--root",
    prefix === "" ? "--no-relative" : `--relative=${prefix}`,
  ];
  const output = await git.text(["log", ...PLAIN, FORMAT, ...listing, ...args], {
    config: ["log.follow=false"],
    ...(input && { input }),
  });
  const found: Commit[] = [];
  for (const field of output.split("\0")) {
    if (field.startsWith("/")) {
      const [ids = "", author = "", summary = "", ...lines] = field.slice(1).split("\n");
      const [hash = "", date = "", parent] = ids.split(" ");
      const { id = hash.slice(0, SHORT_HASH), actor = author, ...trailers } = readTrailers(lines);
      found.push({ ...trailers, id, actor, date, summary, paths: [], hash, parent: parent || undefined });
    } else if (field.trim() !== "") {
      const { paths } = found.at(-1)!;
      paths.push((paths.length === 0 ? field.replace(/^\n/, "") : field).normalize("NFC"));
    }
  }
  return found;
}

/** `triedWith` is set if the message could not be unsealed, and holds git's settings at the time. */
const unsealed = new WeakMap<Commit, { commit: Commit; triedWith: string | undefined }>();

async function withWords(repository: Repository, stored: readonly Commit[]): Promise<Commit[]> {
  if (!stored.some(({ sealed }) => sealed)) return [...stored];
  // Unlocking a clone changes its settings, so that is when a message which stayed sealed is tried again.
  const settings = readIfThere(join(repository.commonFolder, "config"))?.toString() ?? "";
  const found: Commit[] = [];
  for (const commit of stored) {
    const known = unsealed.get(commit);
    if (commit.sealed && (!known || (known.triedWith ?? settings) !== settings)) {
      const words = await unseal(repository, commit.sealed, commit.paths);
      unsealed.set(commit, { commit: { ...commit, ...words }, triedWith: words ? undefined : settings });
    }
    found.push(unsealed.get(commit)?.commit ?? commit);
  }
  return found;
}

async function commits(repository: Repository, args: string[], input?: string): Promise<Commit[]> {
  return withWords(repository, await storedCommits(repository, args, input));
}

/**
 * The commits in all of history that match `git log`'s options, oldest first. They are saved with their messages
 * sealed, because this clone may get the key later.
 */
export async function allChanges(
  repository: Repository,
  options: string[],
  query: Omit<LogQuery<Commit>, "read">,
): Promise<Commit[]> {
  const head = await repository.head();
  if (!head) return [];
  const paths = (query.paths ?? []).map((path) => repository.prefix + path || ".");
  const read = (range: string) => storedCommits(repository, ["--reverse", ...options, range, "--", ...paths]);
  return withWords(repository, await savedLog(repository, head, { ...query, read }));
}

/** The commits that `git log` lists for these revisions and options, newest first. */
export function changesIn(repository: Repository, revisions: string[], paths: string[] = []): Promise<Commit[]> {
  return commits(repository, [...revisions, "--", ...paths.map((path) => repository.prefix + path)]);
}

/** Lists changes, newest first. With a path, it follows that file's renames. */
export async function listChanges(repository: Repository, limit: number, path?: string): Promise<Commit[]> {
  if (!(await repository.head())) return [];
  if (path === undefined) return commits(repository, [`-n${limit}`, "HEAD", ...repository.scope]);
  const { git, prefix } = repository;
  const hashes = await git.text([
    "log",
    ...PLAIN,
    "--format=%H",
    "--follow",
    `-n${limit}`,
    "HEAD",
    "--",
    prefix + path,
  ]);
  return hashes === "" ? [] : commits(repository, ["--no-walk=unsorted", "--stdin"], `${hashes}\n`);
}

/** The commits that record a lesson, undo or forget something, or change a skill, oldest first. */
export function lessonCommits(repository: Repository): Promise<Commit[]> {
  const marks = LESSON_MARKS.map(({ name, value }) => `^${name}: ${value ? `${value}$` : ""}`);
  const options = ["--basic-regexp", ...marks.map((mark) => `--grep=${mark}`)];
  return allChanges(repository, options, { name: "lessons", paths: [""], allowsAnyOrder: true });
}

/** When and on which device the vault was set up, newest first. */
export async function setUpCommits(repository: Repository): Promise<{ date: string; device: string }[]> {
  const options = ["--basic-regexp", `--grep=^${TRAILERS.action}: setup$`];
  const found = (await allChanges(repository, options, { name: "set-ups", allowsAnyOrder: true })).reverse();
  return found.flatMap(({ date, device }) => (device === undefined ? [] : { date, device }));
}

export async function recentDevices({ git }: Repository): Promise<string[]> {
  const listed = await git.textIfAny([
    "log",
    ...PLAIN,
    "-n5000",
    `--format=%(trailers:key=${TRAILERS.device},valueonly)`,
  ]);
  return (listed ?? "").split("\n").filter((id) => DEVICE_ID.test(id));
}

async function withTrailer(repository: Repository, name: string, value: string): Promise<Commit | undefined> {
  if (!/^[a-z0-9]+$/.test(value) || !(await repository.head())) return undefined;
  const found = await commits(repository, ["-n1", "--basic-regexp", `--grep=^${name}: ${value}$`, "HEAD", "--"]);
  return found[0];
}

/** Finds a change by its id trailer, which survives a replay, or by the hash of a commit on this branch. */
export async function findChange(repository: Repository, id: string): Promise<Commit | undefined> {
  if (!/^[0-9a-f]{7,64}$/.test(id)) return withTrailer(repository, TRAILERS.id, id);
  const isAncestor = (await repository.git.attempt(["merge-base", "--is-ancestor", id, "HEAD"])).exitCode === 0;
  return isAncestor ? (await commits(repository, ["-n1", id, "--"]))[0] : withTrailer(repository, TRAILERS.id, id);
}

/** Every commit that undoes a change. The whole message counts, because the user may have squashed several undos. */
async function undoCommits(repository: Repository): Promise<readonly { hash: string; undone: string[] }[]> {
  const head = await repository.head();
  const mark = `^${TRAILERS.undoes}: `;
  const read = async (range: string) => {
    const options = ["--reverse", "-z", "--format=%H%n%B", "--basic-regexp", `--grep=${mark}`];
    const messages = (await repository.git.text(["log", ...PLAIN, ...options, range, "--"])).split("\0");
    return messages.filter(Boolean).map((message) => ({
      hash: message.split("\n")[0]!,
      undone: [...message.matchAll(new RegExp(`${mark}([a-z0-9]+)$`, "gm"))].map(([, id]) => id!),
    }));
  };
  return head ? savedLog(repository, head, { name: "undos", read }) : [];
}

/** Returns the undo of a change, unless that undo was itself undone. */
export async function activeUndo(repository: Repository, id: string): Promise<Commit | undefined> {
  const newest = (await undoCommits(repository)).findLast(({ undone }) => undone.includes(id));
  const [undo] = newest ? await commits(repository, ["-n1", newest.hash, "--"]) : [];
  return undo && !(await activeUndo(repository, undo.id)) ? undo : undefined;
}
