import { identifiersIn } from "../text/identifiers.js";
import { addressTermOf, namesInAddress, splitAddresses } from "../text/web-addresses.js";
import { forEachPiece, forEachWord, isClustered, stem, typedPiecesOf, unitsOfRun } from "./pieces.js";

export { forEachPiece, forEachWord, termOf } from "./pieces.js";

/** Stop words. They are indexed, but are searched only if the query has no other words. */
const FUNCTION_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being both but by can could d did do does doing for
   from had has have having he her here hers him his how i if in into is it its just ll m me my no nor not of on or our re s
   she should so some such t than that the their them then there these they this those to too us ve very was we were what
   when where which while who whom whose why will with would you your
   的 了 是 在 和 与 吗 呢 吧 啊 我 你 他 她 它 们 这 那 有 就 都 也 什 么 哪 谁 什么 怎么 为什 如何 哪些 哪个 哪里 多少 是什 是谁 是哪
   有哪 有什 我的 我们 一个 这个 那个 关于`.split(/\s+/),
);

/** The terms of a text's pieces, in order. */
export function pieceTermsOf(text: string): string[] {
  const terms: string[] = [];
  forEachPiece(text, (word, from, to) => terms.push(stem(word.slice(from, to))));
  return terms;
}

/** The terms that find a text: those of its pieces, and then those of the words inside its identifiers. */
export function termsOf(text: string): string[] {
  return pieceTermsOf(`${text}\n${innerWordsOf(text)}`);
}

const innerWordsOf = (text: string) =>
  identifiersIn(text)
    .flatMap(({ parts, isName }) => (isName ? [] : parts))
    .join(" ");

/** Stems and the single characters of runs, in order: the form in which names are compared. */
export function unitsOf(text: string): string[] {
  const units: string[] = [];
  forEachWord(text, (word, isCjkRun) => {
    for (const unit of isCjkRun ? unitsOfRun(word) : [stem(word)]) units.push(unit);
  });
  return units;
}

/**
 * As `unitsOf`, without the words that say nothing about a subject. A run of Thai or a like script stays whole, because
 * any two texts share most of its letters.
 */
export function contentUnitsOf(text: string): string[] {
  const units: string[] = [];
  forEachWord(text, (word, isCjkRun) => {
    for (const unit of isCjkRun && !isClustered(word) ? word : [word]) {
      if (!FUNCTION_WORDS.has(unit)) units.push(isCjkRun ? unit : stem(unit));
    }
  });
  return units;
}

export interface QueryTerm {
  term: string;
  /** As typed, with its capitals and marks, for telling the user what matched. */
  word: string;
  count: number;
  /** A single character out of a longer run: weak evidence next to the pairs around it. */
  isFragment: boolean;
  /** Set if it was typed as a link's address would hold it, as both words of "left-pad" are. */
  isJoined?: boolean;
  /** Set for a web address, which is one term. */
  isAddress?: boolean;
  /** The words inside an identifier or an address, for when no note holds the whole. */
  parts?: QueryTerm[];
}

export function queryTermsOf(text: string): QueryTerm[] {
  const { addresses, rest } = splitAddresses(text);
  const all = new Map<string, QueryTerm>();
  const stopTerms = new Set<string>();
  for (const address of addresses) {
    const [term, parts] = [addressTermOf(address), queryTermsOf(namesInAddress(address).replace(/[./]/g, " "))];
    all.set(term, { term, word: address, count: 1, isFragment: false, isAddress: true, parts });
  }
  for (const { folded, typed, isFragment, isJoined } of typedPiecesOf(rest)) {
    const term = stem(folded);
    const known = all.get(term);
    if (known) {
      known.count++;
      known.isFragment &&= isFragment;
      continue;
    }
    if (FUNCTION_WORDS.has(folded)) stopTerms.add(term);
    const inner = innerWordsOf(typed);
    // Spaces now part the inner words, so this ends.
    const parts = inner === "" ? undefined : queryTermsOf(inner);
    all.set(term, { term, word: typed, count: 1, isFragment, ...(isJoined && { isJoined }), ...(parts && { parts }) });
  }
  const meaningful = [...all.values()].filter(({ term }) => !stopTerms.has(term));
  return meaningful.length > 0 ? meaningful : [...all.values()];
}

/** The distinct terms of a text's pieces. A term is a stop word if it first comes from one. */
function distinctTermsOf(text: string): { term: string; isFragment: boolean; isStopWord: boolean }[] {
  const all = new Map<string, { term: string; isFragment: boolean; isStopWord: boolean }>();
  forEachPiece(text, (word, from, to, isFragment) => {
    const piece = word.slice(from, to);
    const term = stem(piece);
    const known = all.get(term);
    if (known) known.isFragment &&= isFragment;
    else all.set(term, { term, isFragment, isStopWord: FUNCTION_WORDS.has(piece) });
  });
  return [...all.values()];
}

/** The distinct terms that say what a text is about: its words and its pairs of Chinese characters. */
export function wholeTermsOf(text: string): string[] {
  const all = distinctTermsOf(text);
  const meaningful = all.filter(({ isStopWord }) => !isStopWord);
  return (meaningful.length > 0 ? meaningful : all).flatMap(({ term, isFragment }) => (isFragment ? [] : term));
}

export function isFunctionWords(text: string): boolean {
  return distinctTermsOf(text).every(({ isStopWord }) => isStopWord);
}
