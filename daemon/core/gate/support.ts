import type { Message } from "../i18n.js";
import { piecesOf, withoutCode } from "../text/code-spans.js";
import { excerpt } from "../text/script.js";
import { literalsIn } from "./literals.js";
import { gateMessages } from "./messages.js";
import { comparable, isNegated, keyWords, overlap, appearsIn, withoutNumbers } from "./wording.js";
import { refuse } from "./context.js";
import type { VerifiedQuote } from "./evidence.js";

const MIN = { ofQuotes: 0.3, ofContext: 0.4, ofSameClause: 0.75 };
const RELATIVE_TIME =
  /\b(?:last|next|this|ago|yesterday|today|tomorrow|since|now)\b|[上下这本]个?[周月]|[去今明]年|[昨今明前]天|现在/i;
const WRITTEN_DATE =
  /(?:\b\d{1,2} )?(?:\b\p{Lu}\p{Ll}{2,8} (?:\d{1,2}, )?)?(\d{4})(?:(?:-\d\d){1,2}| ?年(?: ?\d{1,2} ?月)?(?: ?\d{1,2} ?日)?)?/gu;

/** Removes dates that the claim may have worked out from a relative time, as when "last month" is written as that month. */
export function withoutResolvedDates(claim: string, citations: VerifiedQuote[]): string {
  const years = citations.flatMap(({ context, date }) => (RELATIVE_TIME.test(context) ? Number(date.slice(0, 4)) : []));
  return claim.replace(WRITTEN_DATE, (whole, year: string) =>
    years.some((each) => Math.abs(each - Number(year)) <= 1) ? " " : whole,
  );
}

export function requireLiterals(claim: string, citations: VerifiedQuote[], whose: Message): void {
  const known = literalsIn(citations.map(({ context }) => context).join("\n"), "generous");
  const isKnown = (literal: string) =>
    known.some((each) => each === literal || each.split(/[.:/]/).includes(literal) || each.startsWith(`${literal}/`));
  const unseen = literalsIn(withoutResolvedDates(claim, citations)).find((literal) => !isKnown(literal));
  if (unseen) refuse(gateMessages.literalNotFound({ literal: unseen, whose }));
}

const clausesOf = (text: string) =>
  text.split(/[,;:，；：。！？\n]|[.!?](?:\s|$)| (?:but|and|so|because|instead of|rather than) |但是?|而/i);

/** "A instead of B" says "not B" with no "not". */
const turnsDown = (claim: string, clause: string) =>
  ["instead of", "rather than"].some((words) => claim.includes(`${words} ${clause}`));

/** Whether a clause of the claim repeats one of the quotes with a "not" added or taken away. */
export function saysTheOpposite(claim: string, quotes: string): boolean {
  return clausesOf(claim).some((clause) => {
    if (keyWords(clause).size === 0) return false;
    const same = clausesOf(quotes).filter(
      (each) => overlap(clause, each) >= MIN.ofSameClause && overlap(each, clause) >= MIN.ofContext,
    );
    // Elsewhere in the claim, a "not" may cover this clause too, as in "never A and B".
    return (
      same.length > 0 &&
      same.every((each) =>
        isNegated(each) ? !isNegated(claim) && !turnsDown(claim, clause) : isNegated(clause) && !isNegated(quotes),
      )
    );
  });
}

/**
 * Refuses a claim that its quotes do not support, since a real quote may be about something else. Counting shared words
 * is crude, but needs no model.
 */
export function requireSupport(claim: string, citations: VerifiedQuote[], whose = gateMessages.quotedWords()): void {
  requireLiterals(claim, citations, whose);
  const quotes = citations.map(({ quote }) => quote).join("\n");
  if (saysTheOpposite(claim, quotes)) refuse(gateMessages.opposite({ whose }));
  const words = withoutNumbers(withoutResolvedDates(claim, citations));
  const context = citations.map((citation) => citation.context).join("\n");
  if (!appearsIn(claim, quotes) && (overlap(words, quotes) < MIN.ofQuotes || overlap(words, context) < MIN.ofContext)) {
    refuse(gateMessages.unsupported({ whose }));
  }
}

const BLANK_TO_FILL = /<[^<>\n]{1,40}>|\{\{[^{}\n]{1,40}\}\}/g;
const ADDRESS = /https?:\/\/[^\s)\]>`，。]*[\w/]/g;

/** The first command, flag, path or address that the source does not show. */
function unseenIn(markdown: string, source: string): string | undefined {
  const known = comparable(source);
  const words = piecesOf(markdown).pieces.flatMap(({ type, text }) => {
    if (type === "fence") return [];
    if (type === "prose") return [...(text.match(ADDRESS) ?? []), ...(text.match(/(?<![\w-])--[a-z][\w-]+/g) ?? [])];
    return text.replace(BLANK_TO_FILL, " ").match(/-{0,2}[\p{L}\p{N}](?:[\p{L}\p{N}_./:@-]*[\p{L}\p{N}])?/gu) ?? [];
  });
  return words.find((word) => word.length > 1 && !known.includes(comparable(word)));
}

/** The source text that a skill may draw on: what was said, and what tools returned. */
export interface Seen {
  said: string;
  results: string;
}

export const seenBy = (citations: VerifiedQuote[], ...more: (string | undefined)[]): Seen => ({
  said: [...more, ...citations.map(({ whole }) => whole)].join("\n"),
  results: citations.map(({ results }) => results).join("\n"),
});

/** Refuses a command, flag, path or address that is not in the source, because the model must have guessed it. */
export function requireSeen(parts: string[], { said, results }: Seen): void {
  const unseen = parts.map((part) => unseenIn(part, `${said}\n${results}`)).find(Boolean);
  if (unseen) refuse(gateMessages.neverSeen({ text: excerpt(unseen, 60) }));
}

/**
 * Whether any step or remark was taken from a tool's output, which a web page can control. A remark may still quote an
 * error as code.
 */
export function restsOnToolOutput(steps: string[], remarks: string[], { said, results }: Seen): boolean {
  const isEchoed = (part: string) =>
    overlap(withoutCode(part), results) >= 0.6 && overlap(withoutCode(part), said) < 0.5;
  const hasNewAddress = (part: string) => part.match(ADDRESS)?.some((address) => !said.includes(address));
  return (
    steps.some((step) => unseenIn(step, said)) ||
    [...steps, ...remarks].some((part) => isEchoed(part) || hasNewAddress(part))
  );
}
