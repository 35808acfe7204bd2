import { type Entry, isPlainFile, type PathChange } from "../../../core/merge/tree.js";
import { dateIn } from "../../../core/notes/dates.js";
import { fileNameOf } from "../../../core/vault/paths.js";
import type { RenameOptions } from "../repository.js";
import { EMPTY_BLOB } from "./ids.js";
import { comparerWith, type Pieces, piecesOf } from "./similarity.js";
import type { Store } from "./store.js";

const MAX_PAIRS = 2000 * 2000;
const BEST_PER_FILE = 4;

type Changes = Map<string, PathChange>;
type File = Entry & { path: string };

interface Pairing {
  pairs: Map<string, string>;
  sources: File[];
  targets: File[];
}

function grouped(files: File[], keyOf: (file: File) => string): Map<string, File[]> {
  const groups = new Map<string, File[]>();
  for (const file of files) if (!groups.get(keyOf(file))?.push(file)) groups.set(keyOf(file), [file]);
  return groups;
}

const nameOf = (file: File) => fileNameOf(file.path);

/** Pairs the files that kept their content, and returns the others that are worth comparing. */
function pairExact(changes: Changes): Pairing {
  const [deleted, added]: [File[], File[]] = [[], []];
  for (const [path, { before, after }] of changes) {
    if (before && !after) deleted.push({ ...before, path });
    if (after && !before) added.push({ ...after, path });
  }
  const contentOf = (file: File) => (isPlainFile(file) ? file.id : file.mode + file.id);
  const byContent = grouped(deleted, contentOf);
  const pairs = new Map<string, string>();
  const targets = added.filter((target) => {
    const alike = byContent.get(contentOf(target)) ?? [];
    const sameName = alike.findIndex((source) => nameOf(source) === nameOf(target));
    const [source] = alike.splice(Math.max(0, sameName), 1);
    if (source) pairs.set(source.path, target.path);
    return !source && isPlainFile(target);
  });
  const sources = deleted.filter((file) => !pairs.has(file.path) && isPlainFile(file));
  const count = sources.length * targets.length;
  if (count > 0 && count <= MAX_PAIRS) return { pairs, sources, targets };
  const [sourceNames, targetNames] = [new Set(sources.map(nameOf)), new Set(targets.map(nameOf))];
  return {
    pairs,
    sources: sources.filter((file) => targetNames.has(nameOf(file))),
    targets: targets.filter((file) => sourceNames.has(nameOf(file))),
  };
}

function pairSimilar({ pairs, sources, targets }: Pairing, pieces: Map<string, Pieces>, minSimilarity: number): void {
  const taken = new Set<string>();
  const pair = (source: File, target: File) => {
    if (pairs.has(source.path) || taken.has(target.path)) return;
    pairs.set(source.path, target.path);
    taken.add(target.path);
  };
  const piecesIn = (file: File) => pieces.get(file.id) ?? piecesOf(new Uint8Array());
  // Git first pairs two files of one name, if they are more alike than it otherwise asks.
  const targetsByName = grouped(targets, nameOf);
  for (const [name, [source, another]] of grouped(sources, nameOf)) {
    const [target, second] = targetsByName.get(name) ?? [];
    if (!source || !target || another || second) continue;
    if (comparerWith([piecesIn(source)])(piecesIn(target))[0]! >= (1 + minSimilarity) / 2) pair(source, target);
  }
  const [left, open] = [sources.filter(({ path }) => !pairs.has(path)), targets.filter(({ path }) => !taken.has(path))];
  if (left.length * open.length > MAX_PAIRS) return;
  const compare = comparerWith(left.map(piecesIn));
  type Match = { source: File; target: File; score: number };
  const keepsName = ({ source, target }: Match) => Number(nameOf(source) === nameOf(target));
  const bestFirst = (a: Match, b: Match) => b.score - a.score || keepsName(b) - keepsName(a);
  const matches = open.flatMap((target) => {
    const found: Match[] = [];
    compare(piecesIn(target)).forEach((score, at) => {
      if (score >= minSimilarity) found.push({ source: left[at]!, target, score });
    });
    return found.sort(bestFirst).slice(0, BEST_PER_FILE);
  });
  for (const { source, target } of matches.sort(bestFirst)) pair(source, target);
}

/**
 * Pairs the deleted and added files of each set of changes as `git diff -M` does. A file that is not on this device is
 * paired only with its exact copy. With `mayFetch` the absent notes are fetched, but no attachment, which may be huge.
 */
export async function findRenames(store: Store, sets: Changes[], options: RenameOptions & { mayFetch?: boolean }) {
  const { mayFetch, minSimilarity = 0.5, unstored } = options;
  const pairings = sets.map(pairExact);
  const filesOf = ({ sources, targets }: Pairing) => [...sources, ...targets];
  const files = pairings.flatMap(filesOf);
  let absent = new Set(await store.missing(files.map(({ id }) => id)));
  const wanted = files.filter(({ id, path }) => absent.has(id) && /\.(?:md|canvas|base|txt)$/i.test(path));
  if (mayFetch && store.fetchMissing && wanted.length > 0) {
    await store.fetchMissing([...new Set(wanted.map(({ id }) => id))]);
    absent = new Set(await store.missing([...absent]));
  }
  for (const pairing of pairings) {
    const pieces = new Map<string, Pieces>();
    const present = filesOf(pairing).flatMap(({ id }) => (absent.has(id) ? [] : id));
    for (const id of store.inStoredOrder(present)) pieces.set(id, piecesOf((await store.read(id)).bytes));
    for (const { id } of filesOf(pairing)) if (unstored?.has(id)) pieces.set(id, piecesOf(unstored.get(id)!));
    if (pieces.size > 0) pairSimilar(pairing, pieces, minSimilarity);
  }
  return pairings.map(({ pairs }) => pairs);
}

/** Any two empty files look alike, and so do two daily notes from one template. Neither pair is a rename. */
export function isTrueRename(from: string, to: string, isEmpty: boolean): boolean {
  const [day, otherDay] = [from, to].map((path) => dateIn(fileNameOf(path)));
  return !isEmpty && !(day && otherDay && day !== otherDay);
}

export const trueRenames = (pairs: Map<string, string>, changes: Changes) =>
  new Map([...pairs].filter(([from, to]) => isTrueRename(from, to, changes.get(from)?.before?.id === EMPTY_BLOB)));
