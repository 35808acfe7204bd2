import type { Passage } from "../../notes/note.js";
import type { Distinct } from "../distinct.js";
import { cosineOf, unpack } from "../vectors.js";
import { MATERIAL } from "../weights.js";
import { withNeighbours } from "./neighbours.js";
import type { Candidate } from "./pool.js";

/** A passage that could serve one claim. */
export interface Offer {
  candidate: Candidate;
  /** Indexes into the scored candidates, the claims and the points. */
  place: number;
  claim: number;
  point: number;
  score: number;
  /** Its place among the claim's passages, where the best has 0. */
  rank: number;
}

export interface Choice extends Offer {
  passage: Passage;
}

interface Page {
  limit: number;
  /** The number of claims in each point. A point with more of them gets more of the page. */
  claimCounts: number[];
  /** The points that the vault clearly backs choose first, so that a loose one does not take their passage. */
  isClear: boolean[];
  distinct: Distinct;
}

/** A point may always have this many passages, even if that is more than its share of the page. */
const MIN_SHARE = 3;
/** No score comes near this, so every point gets a passage before any gets a second. */
const FIRST = 20;
/** A passage is shown with its neighbour if that is among this many best for the same claim. */
const JOINED_RANK = 10;

/** Fills the page one passage at a time, each time with the one that adds most to those already there. */
export async function choosePassages(all: Offer[], { limit, claimCounts, isClear, distinct }: Page): Promise<Choice[]> {
  const chosen: Choice[] = [];
  const [byPoint, byClaim] = [claimCounts.map(() => 0), new Map<number, number>()];
  const share = Math.max(MIN_SHARE, Math.ceil(limit / claimCounts.length));
  const likeness = new Map(all.map(({ candidate }) => [candidate, 0]));
  const { repeat } = MATERIAL;
  const valueOf = ({ candidate, claim, point, score }: Offer) =>
    score -
    (repeat.point * byPoint[point]!) / claimCounts[point]! -
    repeat.claim * (byClaim.get(claim) ?? 0) -
    repeat.likeness * likeness.get(candidate)!;
  const rankOf = (offer: Offer) =>
    valueOf(offer) + (byPoint[offer.point]! > 0 ? 0 : isClear[offer.point] ? 2 * FIRST : FIRST);

  for (let offers = all; offers.length > 0 && chosen.length < limit;) {
    const best = offers.reduce((leader, offer) => (rankOf(offer) > rankOf(leader) ? offer : leader));
    const { candidate, point, claim } = best;
    const passage = await candidate.note.passage(candidate.at);
    const used = [candidate];
    if (distinct.admit(passage.values ?? passage.text)) {
      const rivals = offers.filter((offer) => offer.claim === claim && offer.rank < JOINED_RANK);
      const run = await withNeighbours(
        candidate,
        passage,
        rivals.map((offer) => offer.candidate),
        distinct,
      );
      used.push(...run.added);
      chosen.push({ ...best, passage: run.passage });
      byPoint[point]!++;
      byClaim.set(claim, (byClaim.get(claim) ?? 0) + 1);
      const vector = candidate.vector && unpack(candidate.vector);
      for (const [other, known] of vector ? likeness : []) {
        if (other.vector) likeness.set(other, Math.max(known, cosineOf(other.vector, vector!)));
      }
    }
    for (const each of used) likeness.delete(each);
    offers = offers.filter((offer) => !used.includes(offer.candidate) && byPoint[offer.point]! < share);
  }
  return chosen;
}
