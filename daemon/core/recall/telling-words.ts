import { hasCjk } from "../text/script.js";
import { isEveryday } from "./everyday-words.js";
import { isFunctionWords, wholeTermsOf } from "./terms.js";

const MAX_WORDS = 4;
/** Enough of a Chinese text on each side of a pair to tell where its words begin. */
const WINDOW = 6;

let segmenter: Intl.Segmenter | undefined;

const isTelling = (word: string) => !isFunctionWords(word) && !wholeTermsOf(word).every(isEveryday);

/**
 * Of the query's words that a passage holds, those worth naming to the user. Chinese is matched in overlapping pairs, so
 * these are joined back into words, and a pair that straddles two words is dropped.
 */
export function tellingWords(matched: string[], query: string): string[] {
  const shown: string[] = [];
  for (const piece of matched) {
    if (shown.length === MAX_WORDS) break;
    if (!hasCjk(piece)) shown.push(...[piece].filter(isTelling));
    else if (!shown.some((phrase) => phrase.includes(piece))) shown.push(...phraseAround(piece, query, matched));
  }
  return shown;
}

function phraseAround(pair: string, query: string, matched: string[]): string[] {
  const at = query.indexOf(pair);
  if (at === -1 || pair.length === 1) return [pair].filter((each) => isTelling(each) && query.trim().length <= 2);
  const from = Math.max(0, at - WINDOW);
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  const words = [...segmenter.segment(query.slice(from, at + pair.length + WINDOW))];
  const isMatched = (text: string) => [...text].slice(1).every((_, each) => matched.includes(text.slice(each, each + 2)));
  const textOf = (first: number, last: number) => words.slice(first, last + 1).map(({ segment }) => segment).join("");
  const fits = (first: number, last: number) =>
    first >= 0 &&
    last < words.length &&
    isMatched(textOf(first, last)) &&
    [first, last].every((edge) => isTelling(words[edge]!.segment));
  let first = words.findLastIndex(({ index }) => index <= at - from);
  let last = words.findLastIndex(({ index }) => index < at - from + pair.length);
  if (!fits(first, last)) return [];
  while (fits(first, last + 1)) last++;
  while (fits(first - 1, last)) first--;
  return [textOf(first, last)].filter(isTelling);
}
