import type { Note, Passage } from "../notes/note.js";
import { shareWithin, wordingOf } from "./likeness.js";
import type { Matches, RankedNote } from "./rank.js";
import { BY_QUERY, WEIGHTS } from "./weights.js";

export interface Pick {
  ranked: RankedNote;
  passage: Passage;
  /** The passage's place in its note. */
  at: number;
  score: number;
}

const NEAR_DUPLICATE = 0.8;
/** How many notes past those needed are opened, where copies drop out. */
const SPARE_NOTES = 20;
const SUBSTANTIAL_TERMS = 15;
/** Properties are seldom worth quoting, so they stand for a note only when they are clearly what matched. */
const PROPERTIES_FIT = 0.5;

/** Turns ranked notes into passages: each note's best, then its others at a discount, and no near-duplicates. */
export function selectPassages(
  notes: RankedNote[],
  matches: Matches,
  limit: number,
  isWanted: (note: Note, passage: Passage) => boolean,
): Pick[] {
  const chosen: (Pick & { wording: Set<string> })[] = [];
  const offersOf = (ranked: RankedNote) =>
    picksFrom(ranked, matches, (passage) => isWanted(ranked.indexed.note, passage)).slice(0, limit);
  for (const pick of bestFirst(notes, offersOf, 2 * limit + SPARE_NOTES)) {
    if (pick.score < WEIGHTS.tail * (chosen[0]?.score ?? 0)) break;
    const wording = wordingOf(pick.passage.values ?? pick.passage.text);
    if (chosen.some((other) => shareWithin(wording, other.wording) >= NEAR_DUPLICATE)) continue;
    if (chosen.push({ ...pick, wording }) === limit) break;
  }
  return chosen;
}

/** No passage scores more than its note, so a note is opened only once those before it have nothing better left. */
function* bestFirst(notes: RankedNote[], offersOf: (note: RankedNote) => Pick[], mostNotes: number): Generator<Pick> {
  let waiting: Pick[] = [];
  let opened = 0;
  for (const ranked of notes) {
    while (waiting[0] && waiting[0].score >= ranked.score) yield waiting.shift()!;
    const offers = offersOf(ranked);
    waiting = [...waiting, ...offers].sort((a, b) => b.score - a.score);
    if (offers.length > 0 && ++opened === mostNotes) break;
  }
  yield* waiting;
}

function picksFrom(
  ranked: RankedNote,
  { keyword, meaning, type }: Matches,
  isWanted: (passage: Passage) => boolean,
): Pick[] {
  const { indexed } = ranked;
  const wanted = indexed.note.passages.flatMap((passage, at) => (isWanted(passage) ? { ranked, passage, at } : []));
  const scaled = (values: number[]) => {
    const best = values.reduce((most, value) => Math.max(most, value), 1e-9);
    return values.map((value) => Math.max(0, value) / best);
  };
  const worded = scaled(wanted.map(({ at }) => keyword?.passageScore(indexed, at) ?? 0));
  // A bare "Source:" line is embedded with its note's title, and so seems as close as the note itself.
  const substance = (at: number) => Math.min(1, indexed.lengths[at + 1]! / SUBSTANTIAL_TERMS);
  const meant = scaled(wanted.map(({ at }) => (meaning?.passageCloseness(indexed, at) ?? 0) * substance(at)));
  const isProperties = ({ values, date }: Passage) => values !== undefined && date === undefined;
  const fits = scaled(
    wanted.map(
      ({ passage }, i) =>
        (worded[i]! + WEIGHTS.passageMeaning * meant[i]!) * (isProperties(passage) ? PROPERTIES_FIT : 1),
    ),
  );
  // A link earns a note one passage; more must be earned by what it says.
  const own = ranked.keyword + ranked.meaning + ranked.mention;
  const earned = own / (own + ranked.link);
  const discount = (fit: number, rank: number) =>
    rank === 0 ? 1 : earned * Math.sqrt(fit) * BY_QUERY[type].furtherPassage ** rank;
  return wanted
    .map((pick, i) => ({ ...pick, fit: fits[i]! }))
    .sort((a, b) => b.fit - a.fit)
    .map(({ fit, ...pick }, rank) => ({ ...pick, score: ranked.score * discount(fit, rank) }));
}
