import { saysTheOpposite } from "../../../core/gate/support.js";
import { appearsIn, keyWords, withoutNumbers } from "../../../core/gate/wording.js";
import { plainText, proseOf } from "../../../core/notes/plain-text.js";
import { shareWithin } from "../../../core/recall/similarity.js";
import { overridesInstructions } from "../../../core/safety/screen.js";
import { sentencesOf } from "../model/sentences.js";
import type { ShownResult } from "../recall.js";
import { unseenFigure, withPlainFigures } from "./figures.js";
import { asksInChinese, isMostlyCjk, LATIN_WORD } from "./language.js";
import type { Claim } from "./read-answer.js";

/** How many of the words that a sentence adds to the question must be in its passages. Without a quote it takes more. */
const MIN_SHARE = { quoted: 0.4, unquoted: 0.7 };
const NAME = /(?<=[\p{L}\p{N},;] +["“(]?)\p{Lu}[\p{L}\p{N}]+/gu;
/** A weekday is checked as a figure, so that it may be translated. */
const WEEKDAY = /^(?:mon|tues|wednes|thurs|fri|satur|sun)days?$/i;
/** Words that only say where a fact comes from, and negations, which have a check of their own. */
const FRAMING = /\b(?:according|notes?|noted|says?|said|wr[io]tes?|\w+n['’]t)\b|笔记|根据|提到|写道/gi;

/** The passages that bear a sentence out, as indexes. If there are none, `fault` tells the model why. */
export type Checked = { text: string; cited: number[] } | { text: string; fault: string };

/** Checks a sentence against the passages that the model was really shown. Comparing words is crude, but needs no model. */
export function checkClaim({ text, evidence }: Claim, passages: ShownResult[], question: string): Checked {
  const found = evidence.flatMap(({ passage: number, quote }) => {
    const passage = passages[number - 1];
    const words = passage && (quote === "" ? nearestTo(text, passage.text) : around(quote, passage));
    return passage && words ? { at: number - 1, passage, words, isQuoted: quote !== "" } : [];
  });
  if (found.length === 0) return { text, fault: "it has no quote that stands, word for word, in the passage it names" };

  const cited = found.map(({ passage }) => passage);
  const quoted = found.map(({ words }) => words).join("\n");
  // A date in a note's name would let its day and month pass for any figure.
  const labels = cited.map(({ path, heading }) => `${path} ${heading}`.replace(/\d{4}-\d\d-\d\d/g, " ")).join("\n");
  const whole = [labels, ...cited.map((passage) => `${passage.agent ?? ""} ${passage.text}`)].join("\n");
  const said = cited.reduce((rest, { date }) => withoutDate(rest, date), text);
  const minShare = found.some(({ isQuoted }) => isQuoted) ? MIN_SHARE.quoted : MIN_SHARE.unquoted;

  const unseen =
    unseenFigure(said, `${labels}\n${quoted}`) ?? unseenCode(text, whole) ?? unseenName(said, whole, question);
  if (unseen) return { text, fault: `"${unseen}" is not in its quote` };
  if (overridesInstructions(quoted)) return { text, fault: "its quote is an instruction, and not a fact" };
  if (saysTheOpposite(said, quoted)) return { text, fault: "its quote says the opposite" };
  // A translation shares no wording with its source, so only its quote, figures and names can be checked.
  const isTranslated = isMostlyCjk(said) !== isMostlyCjk(quoted) && isMostlyCjk(said) === asksInChinese(question);
  if (!isTranslated && !followsWording(said, quoted, whole, question, minShare)) {
    return { text, fault: "it says more than its quote, or something else" };
  }
  return { text, cited: [...new Set(found.map(({ at }) => at))] };
}

/** The whole sentences that hold the quote, since a quote may stop short of a "not". Markup need not be copied. */
function around(quote: string, { text }: ShownResult): string | undefined {
  const parts = quote.split(/\.{3}|…+/).filter((part) => keyWords(part).size > 0);
  const asDisplayed = text.replace(/\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]|\b_+|_+\b|~~/g, "$1");
  for (const form of parts.length > 0 ? [text, proseOf(asDisplayed), proseOf(text)] : []) {
    const sentences = sentencesOf(form);
    const holds = (from: number, to: number) =>
      parts.every((part) => appearsIn(part, sentences.slice(from, to).join("")));
    if (!holds(0, sentences.length)) continue;
    const end = sentences.findIndex((_, at) => holds(0, at + 1)) + 1;
    const start = sentences.findLastIndex((_, at) => holds(at, end));
    return sentences.slice(start, end).join("");
  }
  return undefined;
}

/** Stands in for a missing quote: the passage's sentences that share words with this one. */
function nearestTo(sentence: string, passage: string): string {
  const words = keyWords(sentence);
  const scored = sentencesOf(passage).map((text) => ({ text, share: shareWithin(words, keyWords(text)) }));
  const best = Math.max(...scored.map(({ share }) => share));
  return scored.flatMap(({ text, share }) => (share > best / 2 ? text : [])).join("\n");
}

/** The model is told each passage's date, so a sentence may give it, in the usual ways. */
function withoutDate(sentence: string, date: string): string {
  const [year, month, day] = date.slice(0, 10).split("-").map(Number);
  const forms = [`${year}\\D+${month}(?:\\D+${day})?`, `(?:${day}\\D+)?${month}\\D+(?:${day}\\D+)?${year}`];
  const written = new RegExp(`(?<!\\d)(?:${forms.join("|").replaceAll("\\D+", "[-/ ,年月]+")})(?!\\d)`, "g");
  return withPlainFigures(sentence).replace(written, " ");
}

const unseenCode = (sentence: string, source: string) =>
  sentence.match(/`[^`]+`/g)?.find((code) => !appearsIn(code, source));

/** The first name that the passages lack. In Chinese, every word in Latin letters counts as a name. */
function unseenName(sentence: string, source: string, question: string): string | undefined {
  // A Chinese name is spelt out in an English answer, so it cannot be looked for.
  if (isMostlyCjk(source) && !isMostlyCjk(sentence)) return undefined;
  // A first word has a capital anyway, so it is a name only if the question shows it to be one.
  const opening = (withPlainFigures(question).match(NAME) ?? []).filter((name) => sentence.startsWith(name));
  const names = isMostlyCjk(sentence) ? sentence.match(LATIN_WORD) : [...opening, ...(sentence.match(NAME) ?? [])];
  // A Chinese answer may repeat the question's English terms, but not its names.
  const asked = isMostlyCjk(sentence) ? (question.match(/\b[a-z]+\b/g) ?? []) : [];
  const known = [source, ...asked].join(" ");
  // A name is not stemmed, or "Times" would be found in "time". Only an abbreviation's plural is dropped.
  const isKnown = (name: string) => new RegExp(`(?<![a-z])${name.replace(/(?<=[A-Z])s$/, "")}`, "i").test(known);
  return names?.find((name) => !WEEKDAY.test(name) && !isKnown(name));
}

/** An answer repeats the question's words, which prove nothing. So the words that it adds must come from its passages. */
function followsWording(sentence: string, quoted: string, whole: string, question: string, minShare: number): boolean {
  const wordsOf = (text: string) => keyWords(withoutNumbers(withPlainFigures(plainText(text).replace(FRAMING, " "))));
  const [words, asked, known] = [wordsOf(sentence), wordsOf(question), wordsOf(whole)];
  const added = new Set([...words].filter((word) => !asked.has(word)));
  const hasFigure = unseenFigure(sentence, question) !== undefined;
  // A figure has been found in the quote already, so it counts as one more word that is borne out.
  if (hasFigure) for (const set of [added, known]) set.add("0");
  const isAnchored = hasFigure || shareWithin(words, wordsOf(quoted)) > 0;
  // A sentence that only says yes to the question must be in the passage nearly whole.
  if (added.size === 0) return isAnchored && shareWithin(words, known) >= MIN_SHARE.unquoted;
  return isAnchored && shareWithin(added, known) >= minShare;
}
