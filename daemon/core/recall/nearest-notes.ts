import type { Note, NoteSummary } from "../notes/note.js";
import { wordsOf } from "../notes/plain-text.js";
import { matchKeywords } from "./by-keyword.js";
import { type EmbeddedQuery, matchMeaning } from "./by-meaning.js";
import { matchMentions } from "./by-mention.js";
import type { Catalog } from "../index/catalog.js";
import type { IndexedNote } from "../index/indexed-note.js";
import { termWeights } from "./term-weights.js";
import { queryTermsOf, wholeTermsOf } from "./terms.js";
import { asLiteral } from "../safety/literal.js";

export interface Near {
  note: Note;
  /** The passage that comes nearest, as it is written. */
  passage: string;
  /** A fit of 1 or more means that the item is on the note's subject. */
  fit: number;
}

const BAR = {
  /** The threshold for the cosine between the item's words and a passage's, each weighted by rarity. */
  words: 0.22,
  /** The threshold for the sum of a passage's closeness in meaning, its lead, and that cosine. */
  meaning: 1,
};
/** An item whose title contains a note's distinctive name needs few other shared words to be near that note. */
const NAMED = { strength: 0.7, phrase: 0.6, word: 0.25 };
/** Fewer shared words than this are chance, however rare they are. */
const ENOUGH_SHARED = 4;
const CANDIDATES = 4;
const MAX_PASSAGE_LENGTH = 1500;

/**
 * The notes nearest to an outside text, nearest first. The text's first line is its title. Unlike recall's scores, fits
 * can be compared across texts.
 */
export async function nearestNotes(
  catalog: Catalog,
  text: string,
  admits: (note: NoteSummary) => boolean,
  embedded?: EmbeddedQuery,
): Promise<Near[]> {
  const keyword = await matchKeywords(catalog, queryTermsOf(text), admits);
  const meaning = embedded && matchMeaning(catalog, embedded, admits);
  const mentions = await matchMentions(catalog, asLiteral(text.split("\n")[0]!));
  const named = new Map(
    [...mentions].flatMap(([path, { strength, name = "" }]) => {
      const indexed = catalog.note(path);
      return indexed && strength >= NAMED.strength && admits(indexed) && keyword.hitOf(indexed)
        ? [[indexed, name] as const]
        : [];
    }),
  );
  const candidates = new Set([
    ...named.keys(),
    ...[...keyword.hits.keys()].slice(0, CANDIDATES),
    ...[...(meaning?.hits.keys() ?? [])].slice(0, CANDIDATES),
  ]);

  const weigh = termWeights(catalog);
  const total = async (terms: string[]) => (await weigh(terms)).reduce((sum, weight) => sum + weight ** 2, 0);
  const asked = new Set(wholeTermsOf(text));
  const ofText = await total([...asked]);

  const near = async (indexed: IndexedNote): Promise<Near> => {
    const note = await indexed.read();
    const hit = meaning?.hits.get(indexed);
    const scores = note.passages.map((_, at) =>
      keyword.hitOf(indexed) ? keyword.passageScores(indexed)[at]! : meaning!.passageCloseness(indexed, at),
    );
    const best = note.passages[scores.indexOf(scores.reduce((a, b) => Math.max(a, b)))]!;
    const own = wholeTermsOf(`${note.title}\n${wordsOf(best).slice(0, MAX_PASSAGE_LENGTH)}`);
    const shared = own.filter((term) => asked.has(term));
    const overlap = (await total(shared)) / Math.sqrt(ofText * (await total(own))) || 0;
    const cosine = overlap * Math.min(1, shared.length / ENOUGH_SHARED) ** 2;
    const meant = hit ? (hit.closeness + hit.lead + cosine) / BAR.meaning : 0;
    const name = named.get(indexed);
    const byName = name ? (wholeTermsOf(name).length > 1 ? NAMED.phrase : NAMED.word) + overlap / BAR.words : 0;
    return { note, passage: best.text, fit: Math.max(cosine / BAR.words, meant, byName) };
  };
  return (await Promise.all([...candidates].map(near))).sort((a, b) => b.fit - a.fit);
}
