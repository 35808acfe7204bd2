import { fold } from "../text/fold.js";
import { hasUnspaced } from "../text/script.js";
import { isEveryday } from "./everyday-words.js";
import { isClustered } from "./pieces.js";
import { isFunctionWords, unitsOf, wholeTermsOf } from "./terms.js";
import { segmentsOf } from "./word-bounds.js";

const MAX_WORDS = 4;
/** Enough of a Chinese text on each side of a pair to tell where its words begin. */
const WINDOW = 6;
/** The same for Thai and like scripts, whose words have more letters. */
const WIDE_WINDOW = 24;

const isTelling = (word: string) => !isFunctionWords(word) && !wholeTermsOf(word).every(isEveryday);

/**
 * Of the query's words that a passage holds, those worth naming to the user. Chinese is matched in overlapping pairs, so
 * these are joined back into words, and a pair that straddles two words is dropped.
 */
export function tellingWords(matched: string[], query: string): string[] {
  const shown: string[] = [];
  for (const piece of matched) {
    if (shown.length === MAX_WORDS) break;
    // An address is shown whole, whatever its script.
    if (!hasUnspaced(piece) || piece.includes("/")) shown.push(...[piece].filter(isTelling));
    else if (!shown.some((phrase) => phrase.includes(piece))) shown.push(...phraseAround(piece, query, matched));
  }
  return shown;
}

function phraseAround(pair: string, query: string, matched: string[]): string[] {
  const at = query.indexOf(pair);
  if (at === -1 || pair.length === 1) return [pair].filter((each) => isTelling(each) && query.trim().length <= 2);
  const window = isClustered(pair) ? WIDE_WINDOW : WINDOW;
  const from = Math.max(0, at - window);
  const words = segmentsOf(query.slice(from, at + pair.length + window));
  const pairs = new Set(matched.map(fold));
  const isMatched = (text: string) =>
    unitsOf(text).every((unit, each, all) => each === 0 || pairs.has(all[each - 1] + unit));
  const textOf = (first: number, last: number) =>
    words
      .slice(first, last + 1)
      .map(({ segment }) => segment)
      .join("");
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
