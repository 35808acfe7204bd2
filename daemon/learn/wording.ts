import { plainText } from "../core/notes/plain-text.js";
import { shareWithin } from "../core/recall/likeness.js";
import { tellingUnitsOf } from "../core/recall/terms.js";

/** How a memory is phrased about a person, whatever they said. */
const FRAMING = /\b(?:user|prefer(?:s|red|ence)?|wants?|likes?|always|please)\b|用户|偏好|喜欢|希望|总是|请/gi;
const NEGATION =
  /\b(?:not|no|never|without|avoid|stop|cannot|dont)\b|n['’]t\b|[不没沒勿]|(?<![特分区类级性个告识])别|禁止|避免/i;
const LITERAL = /https?:\/\/[^\s)\]>"'`，。]*[\w/]|[\w.+-]{1,64}@[\w-]+\.[\w.-]*\w|\d+(?:[.:]\d+)*/g;

export const keyWords = (text: string) => new Set(tellingUnitsOf(plainText(text).replace(FRAMING, " ")));

export const isNegated = (text: string) => NEGATION.test(text);

/** Numbers and addresses: one that differs makes a different fact, however alike the rest is. */
export function literalsIn(text: string): string[] {
  const plain = text.normalize("NFKC").replace(/(?<=\d),(?=\d{3})/g, "");
  return [...new Set(plain.toLowerCase().match(LITERAL))].sort();
}

/** The share of the text's key words that stand in the source. */
export const overlap = (text: string, source: string) => shareWithin(keyWords(text), keyWords(source));

/** How much two texts have in common, by whichever has the less. */
export function likeness(a: Set<string>, b: Set<string>): number {
  return Math.min(shareWithin(a, b), shareWithin(b, a));
}

export function saysTheSame(a: string, b: string, least: number): boolean {
  if (comparable(a) === comparable(b)) return true;
  const isAgreed = isNegated(a) === isNegated(b) && literalsIn(a).join() === literalsIn(b).join();
  return isAgreed && likeness(keyWords(a), keyWords(b)) >= least;
}

/** Folds what a faithful copy may still change: spacing, letter case, kinds of quotes and dashes, and emphasis. */
export function comparable(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[*`\\]/g, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―]/g, "-")
    .replace(/\s+/g, " ")
    .replace(/(?<=\p{sc=Han}) | (?=\p{sc=Han})/gu, "")
    .trim();
}

const WHITESPACE_OR_STOP = /^[\s"']+|[\s.。"']+$/g;

/** Where the quote stands in the text, word for word: what comes just before it, or nothing if it is not there. */
export function leadUpTo(quote: string, text: string): string | undefined {
  const [wanted, whole] = [comparable(quote).replace(WHITESPACE_OR_STOP, ""), comparable(text)];
  const at = wanted === "" ? -1 : whole.indexOf(wanted);
  return at === -1 ? undefined : whole.slice(Math.max(0, at - 30), at);
}

export const standsIn = (quote: string, text: string) => leadUpTo(quote, text) !== undefined;
