import { stemmer } from "stemmer";
import { fold, needsFolding, typedIn } from "../text/fold.js";
import { CJK, hasUnspaced, SOUTHEAST_ASIAN } from "../text/script.js";

const WORD = new RegExp(
  [
    `[${CJK}]+`,
    `[${SOUTHEAST_ASIAN}]+`,
    `(?:(?![${CJK}${SOUTHEAST_ASIAN}])[\\p{L}\\p{N}\\p{M}])+(?:\\+\\+|#(?!\\S))?`,
    "\\p{Extended_Pictographic}",
  ].join("|"),
  "gu",
);
const ASCII_WORD = /[a-z0-9]+(?:\+\+|#(?!\S))?/g;
/**
 * A Thai, Lao, Burmese or Khmer consonant with the vowels, marks and stacked consonants that belong to it. No word starts
 * or ends inside one. A dictionary would find real words, but would cut a query and a sentence at different places.
 */
const CLUSTER = /[\u0e40-\u0e44\u0ec0-\u0ec4]?.(?:[\u1039\u17d2].|\p{M}|[\u0e30\u0e32\u0e45\u0eb0\u0eb2\u0ebd])*/uy;
const MAX_TERM_LENGTH = 64;
const MAX_REMEMBERED_STEMS = 20_000;

const stems = new Map<string, string>();

/** The term under which a piece of text is indexed. */
export function termOf(piece: string): string {
  const own = copyOf(piece);
  return /^[a-z]+$/.test(own) ? stemmer(own) : own;
}

/** A long slice would keep the whole note that it was cut from in memory. V8 copies a short one anyway. */
const copyOf = (piece: string) => (piece.length < 13 ? piece : [...piece.slice(0, MAX_TERM_LENGTH)].join(""));

/** As `termOf`, but it remembers its answers. */
export function stem(word: string): string {
  let known = stems.get(word);
  if (known === undefined) {
    if (stems.size >= MAX_REMEMBERED_STEMS) stems.clear();
    stems.set(copyOf(word), (known = termOf(word)));
  }
  return known;
}

const isRun = (word: string) => word.charCodeAt(0) > 0x7f && hasUnspaced(word);

/** Whether a run is in one of the Southeast Asian scripts. They lie on both sides of Korean's loose letters. */
export function isClustered(run: string): boolean {
  const first = run.charCodeAt(0);
  return first < 0x1100 || first >> 7 === 0x1780 >> 7;
}

/** Visits each folded word, and each run of a script that has no spaces. */
export function forEachWord(text: string, visit: (word: string, isCjkRun: boolean) => void): void {
  if (!needsFolding(text)) {
    for (const word of text.toLowerCase().match(ASCII_WORD) ?? []) visit(word, false);
    return;
  }
  for (const word of fold(text).match(WORD) ?? []) visit(word, isRun(word));
}

/** Where the character or cluster that starts at `from` ends. */
function endOfUnit(run: string, from: number): number {
  if (!isClustered(run)) return from + (run.codePointAt(from)! > 0xffff ? 2 : 1);
  CLUSTER.lastIndex = from;
  CLUSTER.test(run);
  return CLUSTER.lastIndex;
}

/** The characters or clusters of a run. */
export function unitsOfRun(run: string): string[] {
  const units: string[] = [];
  for (let from = 0; from < run.length; from += units.at(-1)!.length) units.push(run.slice(from, endOfUnit(run, from)));
  return units;
}

/** `isFragment` is true for a single character or cluster out of a longer run. */
type PieceVisitor = (word: string, from: number, to: number, isFragment: boolean) => void;

/** Overlapping pairs find words in text without spaces; single characters let a one-character word be found. */
function forEachPairAndSingle(run: string, visit: PieceVisitor): void {
  for (let previous = 0, from = 0, to; from < run.length; previous = from, from = to) {
    to = endOfUnit(run, from);
    visit(run, from, to, to - from < run.length);
    if (from > 0) visit(run, previous, to, false);
  }
}

/** Visits each piece of the text that becomes a term: a whole word, or one or two characters of a run. */
export function forEachPiece(text: string, visit: PieceVisitor): void {
  forEachWord(text, (word, isCjkRun) =>
    isCjkRun ? forEachPairAndSingle(word, visit) : visit(word, 0, word.length, false),
  );
}

export interface TypedPiece {
  folded: string;
  typed: string;
  isFragment: boolean;
  /** Whether a hyphen, dot, slash or underscore joins it to another word. */
  isJoined: boolean;
}

const JOINED = /[a-z0-9][-_./][a-z0-9]/;

/** The pieces that `forEachPiece` visits, each with what was typed for it. */
export function typedPiecesOf(text: string): TypedPiece[] {
  const isPlain = !needsFolding(text);
  const folded = isPlain ? text.toLowerCase() : fold(text);
  const typedAt = isPlain ? (from: number, to: number) => text.slice(from, to) : typedIn(text, folded);
  const pieces: TypedPiece[] = [];
  for (const { 0: word, index } of folded.matchAll(isPlain ? ASCII_WORD : WORD)) {
    const isJoined = JOINED.test(folded.slice(Math.max(0, index - 2), index + word.length + 2));
    const add: PieceVisitor = (_, from, to, isFragment) =>
      pieces.push({ folded: word.slice(from, to), typed: typedAt(index + from, index + to), isFragment, isJoined });
    if (isRun(word)) forEachPairAndSingle(word, add);
    else add(word, 0, word.length, false);
  }
  return pieces;
}
