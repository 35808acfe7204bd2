import type { VerifiedQuote } from "./evidence.js";
import type { Objection } from "./hedges.js";
import { gateMessages } from "./messages.js";
import { comparable, isNegated, keyWords, overlap, withoutNumbers } from "./wording.js";

const LATIN_WORD = /[A-Za-z][A-Za-z\d]*/g;
const UNIT = /\p{sc=Han}|[^\P{L}\p{sc=Han}]+|\d+/gu;
const JOINS_EQUALS = /^(?:and|or|nor|with|和|与|及|或|跟|、)$/;
/** A swap is tried for every pair of words, so the search is kept to the length of a memory. */
const MAX_UNITS = 120;
const MIN_GAIN = 3;
const LONGEST_CHINESE_NAME = 4;

/** The words that are written as names: with a capital inside a sentence, in code, or in Latin letters among Chinese. */
function namesIn(text: string): string[] {
  const isChinese = /\p{sc=Han}/u.test(text);
  return [...text.matchAll(LATIN_WORD)].flatMap(({ 0: word, index }) => {
    const lead = text.slice(0, index);
    const isInCode = lead.split("`").length % 2 === 0;
    const isCapitalised = /[A-Z]/.test(/(?:^|[.!?:\n])\W*$/.test(lead) ? word.slice(1) : word);
    return word.length > 1 && keyWords(word).size > 0 && (isChinese || isInCode || isCapitalised) ? word : [];
  });
}

/** "Postgres" stands for "PostgreSQL", "TS" for "TypeScript" and "k8s" for "Kubernetes". */
function isShortFor(short: string, long: string): boolean {
  const [brief, full] = [short.toLowerCase(), long.toLowerCase()];
  return (
    brief === full ||
    (brief.length >= 4 && full.startsWith(brief)) ||
    (brief.length > 1 && brief === long.replace(/[a-z]/g, "").toLowerCase()) ||
    brief === `${full[0]}${full.length - 2}${full.at(-1)}`
  );
}

const mentions = (text: string, name: string) =>
  (text.match(LATIN_WORD) ?? []).some((word) => isShortFor(word, name) || isShortFor(name, word)) ||
  overlap(name, text) === 1;

const clausesOf = (text: string) => text.split(/[,;，；。\n]|\. | (?:and|but|while) /);

/** Finds a name in the memory that the quoted words do not have, or have for something else. */
export function wrongNames(claim: string, citations: VerifiedQuote[]): Objection[] {
  const joined = (part: "quote" | "context" | "whole" | "results") => citations.map((each) => each[part]).join("\n");
  const dropped = namesIn(joined("quote")).filter((name) => !mentions(claim, name));
  return namesIn(claim).flatMap((name): Objection[] => {
    const reason = gateMessages.otherName({ name });
    if (!mentions(joined("context"), name)) {
      const isSeen = mentions(`${joined("whole")}\n${joined("results")}`, name);
      return isSeen && dropped.length === 0 ? [] : [{ reason, isCertain: !isSeen && dropped.length > 0 }];
    }
    const rest = clausesOf(claim)
      .find((clause) => clause.includes(name))!
      .replace(name, " ");
    const clauses = clausesOf(joined("context"));
    const ownFit = Math.max(0, ...clauses.filter((each) => mentions(each, name)).map((each) => overlap(rest, each)));
    const isMisplaced = clauses.some(
      (each) => overlap(rest, each) > ownFit && dropped.some((other) => each.includes(other)),
    );
    return isMisplaced ? [{ reason, isCertain: false }] : [];
  });
}

const unitsOf = (text: string) =>
  (
    comparable(text)
      .replace(/\b(?:the|an?)\b|'s\b/g, " ")
      .match(UNIT) ?? []
  ).slice(0, MAX_UNITS);
/** Whether the words between two others make them items of one list, in which order means nothing. */
const isList = (between: string[]) =>
  between.some((unit) => JOINS_EQUALS.test(unit)) && between.length <= (/\p{sc=Han}/u.test(between[0]!) ? 5 : 2);
/** The runs of two and of three words. */
const neighboursIn = (units: string[]) =>
  [2, 3].flatMap((length) => units.slice(length - 1).map((_, at) => units.slice(at, at + length).join(" ")));

/**
 * Finds a copy of the quote in which a single word has been exchanged. That is more often a slip than a paraphrase,
 * and it is the only sign of a wrong name that has no capital.
 */
export function exchangedWord(claim: string, quote: string): Objection[] {
  const [units, quoted] = [unitsOf(withoutNumbers(claim)), unitsOf(withoutNumbers(quote))];
  const places = units.flatMap((unit, at) => (unit === quoted[at] ? [] : at));
  if (units.length !== quoted.length || places.length === 0 || units.length - places.length < 3) return [];
  const name = units.slice(places[0], places.at(-1)! + 1).join("");
  const isOneWord = places.length === 1 || /^\p{sc=Han}{2,3}$/u.test(name);
  const isNew =
    (keyWords(name).size > 0 || /^(?:before|after)$/.test(name)) && !mentions(quote, name) && !isNegated(name);
  return isOneWord && isNew ? [{ reason: gateMessages.otherName({ name }), isCertain: false }] : [];
}

/**
 * Finds two words that have changed places, as in "from Postgres to MySQL" for "from MySQL to Postgres". They have if
 * changing them back gives each the neighbours that it has in the quote. A faithful reordering moves the neighbours too.
 */
export function swappedWords(claim: string, quote: string): Objection[] {
  const [units, quoted] = [unitsOf(claim), unitsOf(quote)];
  const neighbours = new Set(neighboursIn(quoted));
  const fitOf = (order: string[]) => neighboursIn(order).filter((pair) => neighbours.has(pair)).length;
  const [line, fit] = [` ${quoted.join(" ")} `, fitOf(units)];
  const spans = units.flatMap((_, from) =>
    Array.from({ length: LONGEST_CHINESE_NAME }, (_, more) => units.slice(from, from + more + 1))
      .filter((span, more) => span.length > more && (more === 0 || /^\p{sc=Han}+$/u.test(span.join(""))))
      .map((span) => ({ span, from, to: from + span.length, place: line.indexOf(` ${span.join(" ")} `) }))
      .filter(({ span, place }) => place !== -1 && keyWords(span.join("")).size > 0),
  );
  for (const first of spans) {
    for (const second of spans.filter(({ from, place }) => from > first.to && place < first.place)) {
      const between = units.slice(first.to, second.from);
      const order = [units.slice(0, first.from), second.span, between, first.span, units.slice(second.to)].flat();
      if (fitOf(order) - fit < MIN_GAIN || isList(between)) continue;
      // Unless the quote has the same words between the two, the gain may be chance.
      const isCertain = line.includes(` ${[...second.span, ...between, ...first.span].join(" ")} `);
      const reason = gateMessages.swapped({ first: first.span.join(""), second: second.span.join("") });
      return [{ reason, isCertain }];
    }
  }
  return [];
}
