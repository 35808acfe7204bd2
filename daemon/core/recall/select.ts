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
  const offered: Pick[] = [];
  let notesOffered = 0;
  for (const ranked of notes) {
    const picks = picksFrom(ranked, matches, (passage) => isWanted(ranked.indexed.note, passage)).slice(0, limit);
    offered.push(...picks);
    // Some to spare, since copies drop out below.
    if (picks.length > 0 && ++notesOffered >= 2 * limit + 20) break;
  }
  offered.sort((a, b) => b.score - a.score);

  const chosen: (Pick & { wording: Set<string> })[] = [];
  for (const pick of offered) {
    if (chosen.length === limit || pick.score < WEIGHTS.tail * offered[0]!.score) break;
    const wording = wordingOf(pick.passage.values ?? pick.passage.text);
    if (!chosen.some((other) => shareWithin(wording, other.wording) >= NEAR_DUPLICATE)) {
      chosen.push({ ...pick, wording });
    }
  }
  return chosen;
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
