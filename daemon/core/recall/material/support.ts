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
    const evidence = cosine > 0 ? cosine + SUPPORT.coverageBesideCosine * coverage : coverage;
    const { loose, clear } = cosine > 0 ? bars : SUPPORT.byWords;
    // A word that no note holds may be the very subject.
    if (evidence >= clear && (cosine > 0 || !probe.keyword?.hasUnknownWord)) return "clear";
    // Words that the model does not know can still make a match.
    return evidence >= loose || coverage >= SUPPORT.byWords.clear ? "loose" : "none";
  };
  return Array.from({ length: pointCount }, (_, at) => strongest(offers.filter(({ point }) => point === at).map(strengthOf)));
}
