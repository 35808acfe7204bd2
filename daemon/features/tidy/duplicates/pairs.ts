import type { Catalog } from "../../../core/index/catalog.js";
import type { IndexedNote } from "../../../core/index/indexed-note.js";
import { ENOUGH_PROSE } from "../../../core/index/substance.js";
import { withCommentsMarked, withoutMarked } from "../../../core/notes/comments.js";
import { withCodeMasked } from "../../../core/text/code-spans.js";
import { readingLength } from "../../../core/text/script.js";
import { isConflictCopy } from "../../../core/vault/conflict-copy.js";
import { noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import type { TidyDeps } from "../deps.js";
import { inBatches } from "../in-batches.js";
import { bandsOf, shinglesOf } from "./shingles.js";

/** Two notes that say nearly the same. `keep` says the most, or else is the one that more notes link to. */
export interface Pair {
  keep: VaultPath;
  copy: VaultPath;
  /** The share of the copy's wording that the other note has too. */
  covered: number;
}

/** The share of all their wording that two notes must have in common, and of the copy's that must be in the other. */
const MIN = { shared: 0.6, covered: 0.85, thoughtProse: 20 };
/** More notes than this that are all alike come from a template. */
const MAX_COPIES = 4;
/** A note that shares more of its bands than this with a crowd is mostly boilerplate. */
const MAX_CROWDED_BANDS = 3;
const MAX_COMPARED = 2000;
/** A band's hash and a note's number are sorted as one double, which holds 53 bits. */
const NOTE_NUMBERS = 2 ** 21;

/** A note that changes gets a new object, so a daemon reads only those again. */
const knownBands = new WeakMap<IndexedNote, number[]>();

function isCompared(note: IndexedNote): boolean {
  if (!["note", "thought", "article"].includes(note.kind) || note.isHelp || note.isInboxRequest) return false;
  let prose = 0;
  for (let at = 0; at < note.passageCount && prose < ENOUGH_PROSE; at++) prose += note.proseAt(at);
  return prose >= (note.kind === "thought" ? MIN.thoughtProse : ENOUGH_PROSE) && !isConflictCopy(note.path);
}

async function bodyOf(note: IndexedNote | undefined): Promise<string> {
  const passages = (await note?.readStored())?.passages ?? [];
  return passages.flatMap(({ text, values }) => (values === undefined ? text : [])).join("\n");
}

/** Notes that hold little but a plugin's settings or a query are alike without being copies. */
function hasOwnWords(body: string): boolean {
  const prose = withCodeMasked(withoutMarked(withCommentsMarked(body))).replace(/[^\p{L}]/gu, "");
  return readingLength(prose) >= MIN.thoughtProse && 10 * prose.length > body.length;
}

export async function duplicatePairs(deps: Pick<TidyDeps, "index" | "stopping">): Promise<Pair[]> {
  const notes = await deps.index.inspect((catalog) =>
    catalog.notesWhere((note) => isCompared(note) && !note.path.startsWith(`${catalog.layout.output}/`)),
  );
  const paths = notes.map(({ path }) => path).sort();
  const keys = await inBatches(deps, [...paths.keys()], async (catalog, number) => {
    const note = catalog.note(paths[number]!);
    if (note && !knownBands.has(note)) knownBands.set(note, bandsOf(await bodyOf(note)));
    return (note ? knownBands.get(note)! : []).map((band) => band * NOTE_NUMBERS + number);
  });
  const alike = await inBatches(deps, sharingABand(Float64Array.from(keys).sort()), (catalog, [first, second]) =>
    compare(catalog, paths[first]!, paths[second]!),
  );

  const likes = new Map<VaultPath, number>();
  for (const path of alike.flatMap(({ keep, copy }) => [keep, copy])) likes.set(path, (likes.get(path) ?? 0) + 1);
  const copies = alike.filter(
    ({ keep, copy, covered }) =>
      covered >= MIN.covered && Math.max(likes.get(keep)!, likes.get(copy)!) < MAX_COPIES && !areInASeries(keep, copy),
  );
  // Of three copies, two are paired with the best one.
  const spare = new Set(copies.map(({ copy }) => copy));
  return [...new Map(copies.filter(({ keep }) => !spare.has(keep)).map((pair) => [pair.copy, pair])).values()];
}

/** The pairs that are worth comparing, with those that have the most bands in common first. */
function sharingABand(sorted: Float64Array): [number, number][] {
  const [pairs, crowded] = [new Map<number, number>(), new Map<number, number>()];
  const countIn = (counts: Map<number, number>, key: number) => counts.set(key, (counts.get(key) ?? 0) + 1);
  const bandAt = (at: number) => Math.floor(sorted[at]! / NOTE_NUMBERS);
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    while (end < sorted.length && bandAt(end) === bandAt(start)) end++;
    if (end - start === 1) continue;
    const notes = [...new Set(sorted.subarray(start, end).map((key) => key % NOTE_NUMBERS))];
    for (const [at, one] of notes.entries()) {
      if (notes.length > MAX_COPIES) countIn(crowded, one);
      else for (const other of notes.slice(at + 1)) countIn(pairs, one * NOTE_NUMBERS + other);
    }
  }
  return [...pairs]
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .map(([pair]): [number, number] => [Math.floor(pair / NOTE_NUMBERS), pair % NOTE_NUMBERS])
    .filter((notes) => notes.every((note) => (crowded.get(note) ?? 0) <= MAX_CROWDED_BANDS))
    .slice(0, MAX_COMPARED);
}

async function compare(catalog: Catalog, ...paths: [VaultPath, VaultPath]): Promise<Pair[]> {
  const bodies = await Promise.all(paths.map((path) => bodyOf(catalog.note(path))));
  const [one, other] = bodies.map(shinglesOf);
  const shared = [...one!].filter((shingle) => other!.has(shingle)).length;
  if (shared === 0 || shared / (one!.size + other!.size - shared) < MIN.shared) return [];
  if (!bodies.every(hasOwnWords)) return [];
  const standing = (path: VaultPath, size: number) => [
    // A few words more or less should not decide against the note that the user links to.
    Number(size > 1.05 * Math.min(one!.size, other!.size)),
    Number(!COPY_MARK.test(noteNameOf(path))),
    catalog.graph.backlinks(path).length,
    size,
  ];
  const [first, second] = [standing(paths[0], one!.size), standing(paths[1], other!.size)];
  const keepsSecond = (second.map((value, at) => value - first[at]!).find((difference) => difference !== 0) ?? 0) > 0;
  const [keep, copy] = keepsSecond ? [paths[1], paths[0]] : paths;
  return [{ keep, copy, covered: shared / (keepsSecond ? one! : other!).size }];
}

/** What file managers, Obsidian and sync services add to the name of a copy. */
const COPY_MARK = /(?: \d| ?[(（]\d+[)）]|[ -]*(?:copy|副本|拷贝)(?: \d+)?| \([^()]*conflict[^()]*\))$/i;

/** Names that differ only in a number or a date, as "Week 1" and "Week 2" do, mean two notes from one form. */
function areInASeries(...paths: [VaultPath, VaultPath]): boolean {
  const [one, other] = paths.map(noteNameOf) as [string, string];
  const isCopyOf = (copy: string, original: string) => copy.replace(COPY_MARK, "") === original;
  const form = (name: string) => name.replace(/[\d一二三四五六七八九十]+/g, "0");
  return one !== other && !isCopyOf(one, other) && !isCopyOf(other, one) && form(one) === form(other);
}
