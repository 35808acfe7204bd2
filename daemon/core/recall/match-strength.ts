import { isDatedNear } from "./request/period.js";
import type { Matches } from "./rank.js";

export type MatchStrength = "none" | "loose" | "clear";

export const strongest = (all: MatchStrength[]): MatchStrength =>
  all.includes("clear") ? "clear" : all.includes("loose") ? "loose" : "none";

/**
 * Thresholds for the sum of a note's closeness, its lead and half its keyword coverage. A note in another language can
 * share no words with a question, so it needs less.
 */
const MEANING = { loose: 0.55, clear: { question: 1.05, inOtherLanguage: 0.85, draft: 0.9 } };
/** A note in another language is assumed to have this coverage. */
const ASSUMED_COVERAGE = 0.1;
/** If the vault lacks one of a question's words, that may be its subject. A clear match must then be this close. */
const DESPITE_UNKNOWN_WORD = 0.6;
/**
 * A passage with this share of the query's words is a clear match, even if the model misreads an unusual word. Chinese
 * needs less, because many of its pairs straddle two words and are found nowhere. A topic of a few words needs more,
 * because the one that is missing changes the subject, as in "money plant watering".
 */
const CLEAR_COVERAGE = { topic: 0.8, question: 0.55, chineseOrDraft: 0.45 };
const MAX_TOPIC_WORDS = 3;
const CLEAR_MENTION = 0.9;
/** A text may use a note's name by chance, so the note must also contain this share of its words. */
const NAMED_COVERAGE = { question: 0.5, draft: 0.1 };
/** Without an embedding model, about one word of the query is enough for a loose match, within these bounds. */
const MIN_COVERAGE = { short: 0.2, long: 0.04 };

/**
 * How well the vault matches the query. Ranking cannot tell, since it scales every score to the best, so this uses
 * evidence that means the same in any vault. In doubt it returns "loose", because a missed note costs more than an
 * extra one.
 */
export function matchStrengthOf(matches: Matches, isMeaningPartial: boolean): MatchStrength {
  const { type, keyword, meaning, mentions, period, isInOtherLanguage } = matches;
  const lacksWord = type === "question" && (keyword?.hasUnknownWord ?? false);
  let closest = 0;
  for (const [note, { closeness, lead }] of meaning?.hits ?? []) {
    const isOther = isInOtherLanguage(note);
    const evidence =
      closeness + lead + Math.max(isOther ? ASSUMED_COVERAGE : 0, keyword?.passageCoverage(note) ?? 0) / 2;
    const bar = MEANING.clear[type === "question" && isOther ? "inOtherLanguage" : type];
    if (evidence >= bar && (isOther || !lacksWord || closeness >= DESPITE_UNKNOWN_WORD)) return "clear";
    closest = Math.max(closest, evidence);
  }
  if (!lacksWord && isClearByWords(matches)) return "clear";
  const worded = [...(keyword?.hits ?? [])];
  const named = [...(mentions?.values() ?? [])];
  // A match from the named days counts by itself. The date's words appear in no note, so they make coverage look too
  // low.
  const isDated = period && worded.some(([note]) => isDatedNear(note, period));
  if (named.some(({ strength }) => strength >= CLEAR_MENTION) || isDated || closest >= MEANING.loose) return "loose";
  const min = Math.max(MIN_COVERAGE.long, Math.min(MIN_COVERAGE.short, 1 / (keyword?.wordCount ?? 1)));
  const isWorded = (bar: number) => worded.some(([, { coverage }]) => coverage >= bar);
  if (meaning && !isMeaningPartial) return isWorded(CLEAR_COVERAGE.chineseOrDraft) ? "loose" : "none";
  return named.length > 0 || isWorded(min) ? "loose" : "none";
}

function isClearByWords({ type, isCjk, keyword, mentions }: Matches): boolean {
  if (!keyword) {
    return type === "question" && [...(mentions?.values() ?? [])].some(({ strength }) => strength >= CLEAR_MENTION);
  }
  const isTopic = !isCjk && keyword.wordCount <= MAX_TOPIC_WORDS;
  const bar = CLEAR_COVERAGE[isTopic ? "topic" : isCjk || type === "draft" ? "chineseOrDraft" : "question"];
  return [...keyword.hits].some(
    ([note, { coverage }]) =>
      (coverage >= (isTopic ? bar : NAMED_COVERAGE[type]) &&
        (mentions?.get(note.path)?.strength ?? 0) >= CLEAR_MENTION) ||
      (coverage >= bar && keyword.passageCoverage(note) >= bar),
  );
}
