import { readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { DAY_MS } from "../../core/notes/dates.js";
import { readIfThere, sha256, statOf, writeAtomically } from "../disk/files.js";
import { installation } from "../installation.js";
import type { Repository } from "./repository.js";

/** A question about all of history, whose answer has at most one entry for each commit. */
export interface LogQuery<Entry extends { hash: string }> {
  /** Names the saved file. */
  name: string;
  /** The paths that the answer is limited to, if they can vary. Each list has its own file. */
  paths?: string[];
  /** Set if the commits of a merged branch may come after newer ones, which saves reading everything again. */
  allowsAnyOrder?: boolean;
  /** The entries of a range of commits, oldest first. They must depend on nothing but those commits. */
  read(range: string): Promise<Entry[]>;
}

interface Answer<Entry> {
  head: string;
  entries: Entry[];
}

/** A daemon has the answer in memory, so its file may lag. The next process then reads a few more commits. */
const SAVE_EVERY_MS = 60_000;
/** A question that is no longer asked leaves its file behind, perhaps with words that history has since lost. */
const KEPT_MS = 7 * DAY_MS;

const inMemory = new WeakMap<Repository, Map<string, Answer<unknown> & { key: string; savedAt: number }>>();

/**
 * Answers a query for `head`, oldest first, and reads only the commits by which `head` differs from the last one that
 * any process asked about. So a commit, a sync or a switch of branches costs no more in an old vault than in a new one.
 */
export async function savedLog<Entry extends { hash: string }>(
  repository: Repository,
  head: string,
  query: LogQuery<Entry>,
): Promise<readonly Entry[]> {
  const name = query.paths ? `${query.name}-${sha256(query.paths.join("\0")).slice(0, 12)}` : query.name;
  const file = join(repository.stateFolder, "logs", name);
  const key = JSON.stringify([installation.build, name, parentOverrides(repository)]);
  const answers = inMemory.get(repository) ?? inMemory.set(repository, new Map()).get(repository)!;
  const held = answers.get(name)?.key === key ? answers.get(name) : undefined;
  const known = (held ?? load(file, key)) as Answer<Entry> | undefined;

  const entries = (known && (await updated(repository, known, head, query))) ?? (await query.read(head));
  let savedAt = held?.savedAt ?? -Infinity;
  // The user may have rewritten history to be rid of some words, so the file must not keep them.
  const isRewritten = known?.entries.some(({ hash }, at) => entries[at]?.hash !== hash);
  if (isRewritten || (known?.head !== head && performance.now() - savedAt >= SAVE_EVERY_MS)) {
    save(file, key, { head, entries });
    savedAt = performance.now();
  }
  answers.set(name, { key, head, entries, savedAt });
  return entries;
}

/** Returns nothing if the answer has to be read from the start. */
async function updated<Entry extends { hash: string }>(
  { git }: Repository,
  known: Answer<Entry>,
  head: string,
  query: LogQuery<Entry>,
): Promise<Entry[] | undefined> {
  if (known.head === head) return known.entries;
  const listed = await git.textIfAny(["rev-list", "--left-right", "--parents", `${known.head}...${head}`, "--"]);
  if (listed === undefined) return undefined;
  const differing = listed.split("\n").map((line) => line.split(" "));
  const hasMerge = differing.some((ids) => ids.length > 2);
  const dropped = new Set(differing.flatMap(([id]) => (id!.startsWith("<") ? id!.slice(1) : [])));
  // Around a merge, a wrong clock can make git list commits that both sides have. None of those may be dropped.
  if (hasMerge && dropped.size > 0) return undefined;

  const kept = known.entries.filter(({ hash }) => !dropped.has(hash));
  const hashes = new Set(kept.map(({ hash }) => hash));
  const added = (await query.read(`${known.head}..${head}`)).filter(({ hash }) => !hashes.has(hash));
  return hasMerge && added.length > 0 && !query.allowsAnyOrder ? undefined : [...kept, ...added];
}

/** What can change a commit's ancestors while its hash stays the same: a shallow clone's ends, grafts and replacements. */
export function parentOverrides({ commonFolder }: Repository): string[] {
  const textOf = (...names: string[]) => readIfThere(join(commonFolder, ...names))?.toString() ?? "";
  const folder = join(commonFolder, "refs", "replace");
  return [
    textOf("shallow"),
    textOf("info", "grafts"),
    ...(textOf("packed-refs").match(/^\w+ refs\/replace\/.*/gm) ?? []),
    ...(statOf(folder) ? readdirSync(folder) : []).map((name) => name + textOf("refs", "replace", name)),
  ];
}

/** The checksum covers the key, so a file from another build is refused just as a damaged one is. */
function load(file: string, key: string): Answer<unknown> | undefined {
  try {
    const [checksum, json = ""] = readIfThere(file)?.toString().split("\n") ?? [];
    return checksum === sha256(key + json) ? (JSON.parse(json) as Answer<unknown>) : undefined;
  } catch {
    return undefined;
  }
}

function save(file: string, key: string, answer: Answer<unknown>): void {
  const json = JSON.stringify(answer);
  try {
    writeAtomically(file, `${sha256(key + json)}\n${json}`, 0o600);
    for (const other of readdirSync(dirname(file)).map((name) => join(dirname(file), name))) {
      if (Date.now() - (statOf(other)?.mtimeMs ?? Infinity) > KEPT_MS) rmSync(other, { force: true });
    }
  } catch {
    // On a full or read-only disk the answer is still right, and the next process reads it from git again.
  }
}
