import { plainText } from "../notes/plain-text.js";
import { shareWithin } from "../recall/similarity.js";
import { contentUnitsOf } from "../recall/terms.js";
import { literalsIn, NUMBER_WORDS } from "./literals.js";

/** Words that only frame a statement about a person, and are ignored when comparing. */
const FRAMING = /\b(?:user|prefer(?:s|red|ence)?|wants?|likes?|always|please)\b|用户|偏好|喜欢|希望|总是|请/gi;
const NEGATION =
  /\b(?:not|no|never|without|avoid|stop|cannot|dont|hates?|dislikes?)\b|n['’]t\b|[不没沒勿]|(?<![特分区类级性个告识])别|禁止|避免|讨厌/i;
/** The words after one of these name the rejected option. */
const CONTRAST = /(?:\b(?:instead of|rather than|over|not)\b|而不是|不是|不用)\s*([^,.;，。；]+)/i;

const inOrder = (text: string) => contentUnitsOf(plainText(text).replace(FRAMING, " "));
export const keyWords = (text: string) => new Set(inOrder(text));

/** Removes numbers before wording is compared, because a number can be written in several ways. */
export const withoutNumbers = (text: string) => text.replace(NUMBER_WORDS, " ").replace(/\b\d+(?:[.,:]\d+)*\b/g, " ");

export const isNegated = (text: string) => NEGATION.test(text);

/** The share of the text's key words that appear in the source. */
export const overlap = (text: string, source: string) => shareWithin(keyWords(text), keyWords(source));

/** The share of words that two texts have in common, measured against the longer one. */
export function similarity(a: Set<string>, b: Set<string>): number {
  return Math.min(shareWithin(a, b), shareWithin(b, a));
}

const agree = (a: string, b: string) => isNegated(a) === isNegated(b) && literalsIn(a).join() === literalsIn(b).join();

export function saysTheSame(a: string, b: string, min: number): boolean {
  if (comparable(a) === comparable(b)) return true;
  return agree(a, b) && similarity(keyWords(a), keyWords(b)) >= min && !overturns(a, b);
}

const MIN_SHARE = 0.7;

/** A text that is ready to be compared with many others. */
export interface Statement {
  text: string;
  folded: string;
  words: string[];
}

export const statementOf = (text: string): Statement => ({ text, folded: comparable(text), words: inOrder(text) });

/**
 * Whether all the text's key words appear in `other`, in the same order, and make up most of it. One swapped or changed
 * word makes a new statement.
 */
export function restates({ text, folded, words }: Statement, other: Statement): boolean {
  if (folded === other.folded) return true;
  const found = other.words.reduce((count, word) => count + Number(word === words[count]), 0);
  return found === words.length && found >= MIN_SHARE * other.words.length && agree(text, other.text);
}

export const addsNothingTo = (text: string, other: string) => restates(statementOf(text), statementOf(other));

/** "Coffee over tea" overturns "tea over coffee", and "Thursdays, not Tuesdays" overturns "Tuesdays". */
export function overturns(newer: string, older: string): boolean {
  const [now, then] = [CONTRAST.exec(newer), CONTRAST.exec(older)];
  const [turnedDown] = inOrder(now?.[1] ?? "");
  if (turnedDown === undefined || overlap(older, newer) < 1) return false;
  const [chosen, wasChosen] = [keyWords(newer.slice(0, now!.index)), keyWords(older.slice(0, then?.index))];
  return wasChosen.has(turnedDown) && !chosen.has(turnedDown) && shareWithin(chosen, wasChosen) < 1;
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

/** The text just before the quote, or undefined if the quote does not appear word for word. */
export function textBefore(quote: string, text: string): string | undefined {
  const [wanted, whole] = [comparable(quote).replace(WHITESPACE_OR_STOP, ""), comparable(text)];
  const at = wanted === "" ? -1 : whole.indexOf(wanted);
  return at === -1 ? undefined : whole.slice(Math.max(0, at - 30), at);
}

export const appearsIn = (quote: string, text: string) => textBefore(quote, text) !== undefined;
