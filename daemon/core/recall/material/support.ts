import type { KeywordMatches } from "../by-keyword.js";
import { type MatchStrength, strongest } from "../match-strength.js";
import { SUPPORT } from "../weights.js";
import type { Offer } from "./choose.js";
import type { Scored } from "./score.js";

/** Whether a passage has anything to do with the claim itself, and not only with the draft's subject. */
export function bearsOnClaim({ candidate: { note, at }, claim, place }: Offer, { claims }: Scored): boolean {
  const { probe, fit } = claims[claim]!;
  const isWorded = (probe.keyword?.coverageOf(note, at) ?? 0) >= SUPPORT.passage.coverage;
  return isWorded || (fit.cosines[place]! > 0 && fit.meaning[place]! >= SUPPORT.passage.meaning);
}

/**
 * How well the vault backs each point. Scores cannot tell, since they are scaled to the best, so this uses cosines and
 * shares of words, which mean the same in any vault.
 */
export function supportOf(offers: Offer[], scored: Scored, pointCount: number, isDraft: boolean): MatchStrength[] {
  const closest = scored.whole.cosines.reduce((max, cosine) => Math.max(max, cosine), 0);
  // A point may be put in words far from those of its material, but then the draft as a whole is close to something.
  const bars = isDraft && closest >= SUPPORT.subject ? SUPPORT.onSubject : SUPPORT.alone;
  const strengthOf = ({ candidate: { note, at }, claim, place }: Offer): MatchStrength => {
    const { probe, fit } = scored.claims[claim]!;
    const [cosine, coverage] = [fit.cosines[place]!, probe.keyword?.coverageOf(note, at) ?? 0];
    const byWords = strengthByWords(coverage, probe.keyword?.wordsIn(note, at).length ?? 0, probe.keyword, isDraft);
    if (cosine <= 0) return byWords;
    const evidence = cosine + SUPPORT.coverageBesideCosine * coverage;
    if (evidence >= (coverage >= SUPPORT.allWords ? bars.loose : bars.clear)) return "clear";
    // In the point's own language, a passage that is not close must at least share some words with it.
    const loose = byWords === "none" && note.hasCjk === probe.isCjk ? bars.unworded : bars.loose;
    return evidence >= loose || byWords === "clear" ? "loose" : "none";
  };
  return Array.from({ length: pointCount }, (_, at) =>
    strongest(offers.filter(({ point }) => point === at).map(strengthOf)),
  );
}

/** One point of a longer draft may meet something by chance, so it takes two to make the whole a clear match. */
export function overallSupport(points: MatchStrength[]): MatchStrength {
  const clear = points.filter((support) => support === "clear").length;
  return clear === 1 && points.length > 3 ? "loose" : strongest(points);
}

function strengthByWords(
  coverage: number,
  shared: number,
  keyword: KeywordMatches | undefined,
  isDraft: boolean,
): MatchStrength {
  const { many, few } = SUPPORT.byWords;
  // A word that no note holds may be the very subject. A draft's sentence has many others.
  const isKnown = !keyword?.hasUnknownWord;
  if (shared >= many.words && coverage >= many.clear && (isKnown || isDraft)) return "clear";
  if (coverage >= few.clear && isKnown) return "clear";
  return coverage >= (shared > 1 ? many.loose : few.loose) ? "loose" : "none";
}
