import { isDatedNear } from "./request/period.js";
import type { Matches } from "./rank.js";

export type MatchStrength = "none" | "loose" | "clear";

export const strongest = (all: MatchStrength[]): MatchStrength =>
  all.includes("clear") ? "clear" : all.includes("loose") ? "loose" : "none";

/**
 * Thresholds for the sum of a note's closeness, its lead and half its keyword coverage. A draft's is higher, because a
 * paragraph is near to something in almost any vault.
 */
const MEANING = { loose: 0.55, clear: { question: 0.7, draft: 0.9 } };
/** A note in another language can share no words with the query, so it is assumed to have this coverage. */
const ASSUMED_COVERAGE = 0.1;
/** A passage with this share of the query's words is a clear match, even if the model misreads an unusual word. */
const CLEAR_COVERAGE = 0.45;
const CLEAR_MENTION = 0.9;
/** A draft may use a note's name by chance, so the note must also contain this share of the draft's words. */
const NAMED_COVERAGE = 0.1;
/** Without an embedding model, about one word of the query is enough for a loose match, within these bounds. */
const MIN_COVERAGE = { short: 0.2, long: 0.04 };

/**
 * How well the vault matches the query. Ranking cannot tell, since it scales every score to the best, so this uses
 * evidence that means the same in any vault. In doubt it returns "loose", because a missed note costs more than an
 * extra one.
 */
export function matchStrengthOf(
  { type, keyword, meaning, mentions, period, isInOtherLanguage }: Matches,
  isMeaningPartial: boolean,
): MatchStrength {
  let closest = 0;
  for (const [note, { closeness, lead }] of meaning?.hits ?? []) {
    const min = isInOtherLanguage(note) ? ASSUMED_COVERAGE : 0;
    closest = Math.max(closest, closeness + lead + Math.max(min, keyword?.passageCoverage(note) ?? 0) / 2);
  }
  const worded = [...(keyword?.hits ?? [])];
  const named = [...(mentions?.values() ?? [])];
  const isNamed = named.some(({ strength }) => strength >= CLEAR_MENTION);
  const isNamedAndAlike = ([note, { coverage }]: (typeof worded)[number]) =>
    coverage >= NAMED_COVERAGE && (mentions?.get(note.path)?.strength ?? 0) >= CLEAR_MENTION;
  const isClear =
    closest >= MEANING.clear[type] ||
    (type === "question" ? isNamed : worded.some(isNamedAndAlike)) ||
    worded.some(
      ([note, { coverage }]) => coverage >= CLEAR_COVERAGE && keyword!.passageCoverage(note) >= CLEAR_COVERAGE,
    );
  if (isClear) return "clear";
  // A match from the named days counts by itself. The date's words appear in no note, so they make coverage look too
  // low.
  const isDated = period && worded.some(([note]) => isDatedNear(note, period));
  if (isNamed || isDated || closest >= MEANING.loose) return "loose";
  if (meaning && !isMeaningPartial) return "none";
  const min = Math.max(MIN_COVERAGE.long, Math.min(MIN_COVERAGE.short, 1 / (keyword?.wordCount ?? 1)));
  return named.length > 0 || worded.some(([, { coverage }]) => coverage >= min) ? "loose" : "none";
}
