import { ENOUGH_PROSE } from "../index/substance.js";
import type { Passage } from "../notes/note.js";
import { Distinct } from "./distinct.js";
import type { Filters } from "./filters.js";
import type { Matches, RankedNote } from "./rank.js";
import { BY_QUERY, WEIGHTS } from "./weights.js";

interface Offer {
  ranked: RankedNote;
  /** The passage's place in its note. */
  at: number;
  score: number;
}

export interface ScoredPassage extends Offer {
  passage: Passage;
}

/** How many extra passages are examined, to make up for near-duplicates that are dropped. */
const SPARE_PASSAGES = 20;
/** A question asks for a note if its name is this share of the question. */
const WHOLE_NAME = 0.8;
/** If a note's best passage is outside the requested dates, another needs this share of its fit to replace it. */
const STAND_IN_FIT = 0.5;

/** Turns ranked notes into passages: each note's best, then its others at a discount, and no near-duplicates. */
export async function selectPassages(
  notes: RankedNote[],
  matches: Matches,
  limit: number,
  filters: Filters,
): Promise<ScoredPassage[]> {
  const chosen: ScoredPassage[] = [];
  const distinct = new Distinct();
  const offersOf = (ranked: RankedNote) => offersFrom(ranked, matches, filters).slice(0, limit);
  for (const offer of bestFirst(notes, offersOf)) {
    if (offer.score < WEIGHTS.tail * (chosen[0]?.score ?? 0) || distinct.judged === 2 * limit + SPARE_PASSAGES) break;
    const passage = await offer.ranked.note.passage(offer.at);
    if (distinct.admit(passage.values ?? passage.text) && chosen.push({ ...offer, passage }) === limit) break;
  }
  return chosen;
}

/**
 * Yields passages by score, lazily. No passage scores more than its note, so a note is examined only once the earlier
 * notes have nothing better left.
 */
function* bestFirst(notes: RankedNote[], offersOf: (note: RankedNote) => Offer[]): Generator<Offer> {
  let waiting: Offer[] = [];
  for (const ranked of notes) {
    while (waiting[0] && waiting[0].score >= ranked.score) yield waiting.shift()!;
    waiting = [...waiting, ...offersOf(ranked)].sort((a, b) => b.score - a.score);
  }
  yield* waiting;
}

function offersFrom(
  ranked: RankedNote,
  { keyword, meaning, type }: Matches,
  { admitsPassage, isInPeriod }: Filters,
): Offer[] {
  const { note } = ranked;
  const all = Array.from({ length: note.passageCount }, (_, at) => at);
  const scaled = (values: number[]) => {
    const best = values.reduce((max, value) => Math.max(max, value), 1e-9);
    return values.map((value) => Math.max(0, value) / best);
  };
  const scores = keyword?.passageScores(note);
  const worded = scaled(all.map((at) => scores?.[at] ?? 0));
  // Discount very short passages. A bare "Source:" line is embedded with its note's title, and so seems as close as the
  // note itself.
  const substance = (at: number) => Math.min(1, note.proseAt(at) / ENOUGH_PROSE);
  const closeness = all.map((at) => meaning?.passageCloseness(note, at) ?? 0);
  const close = scaled(closeness.map((each, at) => each * substance(at)));
  // A passage with no vector yet is judged by its words, or it would lose to any that has one.
  const meant = close.map((each, at) => (closeness[at] === 0 ? worded[at]! : each));
  const fits = scaled(
    all.map((at) => (worded[at]! + WEIGHTS.passageMeaning * meant[at]!) * (note.proseAt(at) === 0 ? WEIGHTS.route : 1)),
  );
  // Links and a memory's lift count only for a note's first passage. Further passages must match by their own content.
  const own = ranked.keyword + ranked.meaning + ranked.mention;
  const earned = own / (own + ranked.link + ranked.lift);
  const discount = (fit: number, rank: number) =>
    rank === 0 ? 1 : earned * Math.sqrt(fit) * BY_QUERY[type].furtherPassage ** rank;
  // A list of links comes after what it leads to, unless that very note is what is asked for.
  const isAskedFor = () =>
    ranked.mention > 0 && (type === "draft" || (keyword?.labelCoverage(note) ?? 1) >= WHOLE_NAME);
  const worth = (at: number) => (note.proseAt(at) === 0 && !isAskedFor() ? WEIGHTS.route : 1);
  const isWanted = (at: number) => isInPeriod(note, at);
  const byFit = fits
    .map((fit, at) => ({ at, fit }))
    .filter(({ at }) => admitsPassage(note, at))
    .sort((a, b) => b.fit - a.fit);
  const [best] = byFit;
  const minFit = best && !isWanted(best.at) ? STAND_IN_FIT * best.fit : 0;
  return byFit
    .filter(({ at, fit }) => fit >= minFit && isWanted(at))
    .map(({ at, fit }, rank) => ({ ranked, at, score: ranked.score * discount(fit, rank) * worth(at) }));
}
