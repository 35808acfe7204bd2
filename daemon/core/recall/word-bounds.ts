import { hasCjk } from "../text/script.js";
import type { QueryTerm } from "./terms.js";

/** The segmenter slows down badly on a long text, which has enough other words anyway. */
const MAX_LENGTH = 3000;

let segmenter: Intl.Segmenter | undefined;

/** Splits a text in a script without spaces into words, by the platform's dictionary. */
export const segmentsOf = (text: string) => [
  ...(segmenter ??= new Intl.Segmenter("zh", { granularity: "word" })).segment(text),
];

/**
 * Weakens the pairs of Chinese characters that straddle two words. They are rare, so a chance match would count for much.
 * Two single characters may be a word that the dictionary lacks, and keep their weight.
 */
export function withStraddlersWeakened(terms: QueryTerm[], text: string): QueryTerm[] {
  if (!hasCjk(text) || text.length > MAX_LENGTH) return terms;
  const words = segmentsOf(text).map(({ segment }) => segment);
  const spaced = words.map((word) => (word.length === 1 ? word : ` ${word} `)).join("");
  return terms.map((term) => (hasCjk(term.word) && !spaced.includes(term.word) ? { ...term, isFragment: true } : term));
}
