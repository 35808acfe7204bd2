import { stemmer } from "stemmer";
import { CJK, hasCjk } from "../text/script.js";

const WORD = new RegExp(
  `[${CJK}]+|(?:(?![${CJK}])[\\p{L}\\p{N}\\p{M}])+(?:\\+\\+|#(?!\\S))?|\\p{Extended_Pictographic}`,
  "gu",
);
const ASCII_WORD = /[a-z0-9]+(?:\+\+|#(?!\S))?/g;
/** Anything but ASCII and the dashes, quotes and like marks that English prose is full of. */
const NEEDS_FOLDING = /[^\0-\x7f\u00a0–—‘’“”•…→]/;
const MAX_TERM_LENGTH = 64;
const MAX_REMEMBERED_STEMS = 20_000;

/** Stop words. They are indexed, but are searched only if the query has no other words. */
const FUNCTION_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being both but by can could d did do does doing for
   from had has have having he her here hers him his how i if in into is it its just ll m me my no nor not of on or our re s
   she should so some such t than that the their them then there these they this those to too us ve very was we were what
   when where which while who whom whose why will with would you your
   的 了 是 在 和 与 吗 呢 吧 啊 我 你 他 她 它 们 这 那 有 就 都 也 什 么 哪 谁 什么 怎么 为什 如何 哪些 哪个 哪里 多少 是什 是谁 是哪
   有哪 有什 我的 我们 一个 这个 那个 关于`.split(/\s+/),
);

const stems = new Map<string, string>();

/** The term under which a piece of text is indexed. */
export function termOf(piece: string): string {
  const own = copyOf(piece);
  return /^[a-z]+$/.test(own) ? stemmer(own) : own;
}

/** A long slice would keep the whole note that it was cut from in memory. V8 copies a short one anyway. */
const copyOf = (piece: string) => (piece.length < 13 ? piece : [...piece.slice(0, MAX_TERM_LENGTH)].join(""));

function stem(word: string): string {
  let known = stems.get(word);
  if (known === undefined) {
    if (stems.size >= MAX_REMEMBERED_STEMS) stems.clear();
    stems.set(copyOf(word), (known = termOf(word)));
  }
  return known;
}

/** Letter case, accents, and full-width or decomposed forms all fold to one spelling. */
export function forEachWord(text: string, visit: (word: string, isCjkRun: boolean) => void): void {
  if (!NEEDS_FOLDING.test(text)) {
    for (const word of text.toLowerCase().match(ASCII_WORD) ?? []) visit(word, false);
    return;
  }
  const folded = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|\u00ad|\u200b|\ufe0f/g, "")
    .normalize("NFC")
    .toLowerCase();
  for (const word of folded.match(WORD) ?? []) visit(word, word.charCodeAt(0) > 0x7f && hasCjk(word));
}

type PieceVisitor = (word: string, from: number, to: number) => void;

/** Overlapping pairs find words in text without spaces; single characters let a one-character word be found. */
function forEachPairAndSingle(run: string, visit: PieceVisitor): void {
  for (let previous = 0, from = 0, to; from < run.length; previous = from, from = to) {
    to = from + (run.codePointAt(from)! > 0xffff ? 2 : 1);
    visit(run, from, to);
    if (from > 0) visit(run, previous, to);
  }
}

/** Visits each piece of the text that becomes a term: a whole word, or one or two characters of a Chinese run. */
export function forEachPiece(text: string, visit: PieceVisitor): void {
  forEachWord(text, (word, isCjkRun) => (isCjkRun ? forEachPairAndSingle(word, visit) : visit(word, 0, word.length)));
}

export function termsOf(text: string): string[] {
  const terms: string[] = [];
  forEachPiece(text, (word, from, to) => terms.push(stem(word.slice(from, to))));
  return terms;
}

/** Stems and single CJK characters, in order: the form in which names are compared. */
export function unitsOf(text: string): string[] {
  const units: string[] = [];
  forEachWord(text, (word, isCjkRun) => {
    for (const unit of isCjkRun ? word : [stem(word)]) units.push(unit);
  });
  return units;
}

/** As `unitsOf`, without the words that say nothing about a subject. */
export function contentUnitsOf(text: string): string[] {
  const units: string[] = [];
  forEachWord(text, (word, isCjkRun) => {
    for (const unit of isCjkRun ? word : [word]) {
      if (!FUNCTION_WORDS.has(unit)) units.push(isCjkRun ? unit : stem(unit));
    }
  });
  return units;
}

export interface QueryTerm {
  term: string;
  /** As typed, for telling the user what matched. */
  word: string;
  count: number;
  /** A single character out of a longer run: weak evidence next to the pairs around it. */
  isFragment: boolean;
}

export function queryTermsOf(text: string): QueryTerm[] {
  const all = new Map<string, QueryTerm>();
  const note = (term: string, word: string, isFragment: boolean) => {
    const known = all.get(term) ?? { term, word, count: 0, isFragment };
    all.set(term, { ...known, count: known.count + 1, isFragment: known.isFragment && isFragment });
  };
  forEachWord(text, (word, isCjkRun) => {
    if (!isCjkRun) return note(stem(word), word, false);
    const parts: string[] = [];
    forEachPairAndSingle(word, (run, from, to) => parts.push(run.slice(from, to)));
    for (const part of parts) note(part, part, parts.length > 1 && [...part].length === 1);
  });
  const meaningful = [...all.values()].filter(({ word }) => !FUNCTION_WORDS.has(word));
  return meaningful.length > 0 ? meaningful : [...all.values()];
}

/** The distinct terms that say what a text is about: its words and its pairs of Chinese characters. */
export function wholeTermsOf(text: string): string[] {
  return queryTermsOf(text).flatMap(({ term, isFragment }) => (isFragment ? [] : term));
}

export function isFunctionWords(text: string): boolean {
  return queryTermsOf(text).every(({ word }) => FUNCTION_WORDS.has(word));
}
