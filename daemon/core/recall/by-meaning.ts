import type { Catalog } from "../index/catalog.js";
import type { IndexedNote } from "../index/indexed-note.js";
import { normalised, sumOf, type VectorIndex } from "./vectors.js";

export interface EmbeddedQuery {
  vectors: VectorIndex;
  /** One unit vector for each section of the query. */
  sections: Float32Array[];
  /** True if some passages have no vector yet. */
  isPartial?: boolean;
}

export interface MeaningHit {
  /** From 0 for a note no closer than usual to 1 for the closest. */
  score: number;
  /** The cosine of its closest passage: about 0 for unrelated, 1 for identical. */
  closeness: number;
  /** How far its closeness exceeds that of a typical match. */
  lead: number;
}

export interface MeaningMatches {
  hits: Map<IndexedNote, MeaningHit>;
  /**
   * Like `hits`, but a note's other passages count too, because some passage of a long note is close to almost any
   * draft.
   */
  wholeNoteHits(): Map<IndexedNote, MeaningHit>;
  /** A passage's closeness to the nearest section of the query. */
  passageCloseness(note: IndexedNote, passage: number): number;
}

interface Near {
  note: IndexedNote;
  closeness: number;
}

/** The note at this rank defines a typical match, because in a large vault something is always somewhat close. */
const USUAL_RANK = 50;
/** Unrelated texts come this close by chance, in a vault of any size. */
const CHANCE = 0.15;

/**
 * How many of the roughly nearest notes are compared exactly. It grows with the vault, where more passages are near by
 * chance.
 */
const shortlistFor = (passages: number) => Math.max(300, 2 * Math.sqrt(passages));
/** For this many of the shortlisted notes, every passage is compared. */
const READ_WHOLE = 150;
/** This many of each note's closest passages are also compared with each section of the query. */
const READ_BY_SECTION = 3;

export function matchMeaning(
  catalog: Catalog,
  { vectors, sections }: EmbeddedQuery,
  isWanted: (note: IndexedNote) => boolean,
): MeaningMatches {
  const whole = normalised(sumOf(sections));
  const closest = new Map<IndexedNote, number>();
  for (const hash of vectors.nearestFirst(whole)) {
    const notes = catalog.notesHolding(hash).filter((note) => closest.has(note) || isWanted(note));
    const closeness = notes.length > 0 ? vectors.similarity(hash, whole) : 0;
    for (const note of notes) closest.set(note, Math.max(closeness, closest.get(note) ?? 0));
    if (closest.size >= shortlistFor(vectors.size)) break;
  }
  const near = nearestFirst([...closest].map(([note, closeness]) => ({ note, closeness })));
  const toSections = (hash: number) => Math.max(...sections.map((section) => vectors.similarity(hash, section)));
  const asWhole = ({ note }: Near) => {
    const each = Array.from(note.passageHashes(), (hash) => ({ hash, closeness: vectors.similarity(hash, whole) }));
    const mean = each.reduce((sum, { closeness }) => sum + closeness, 0) / each.length;
    const best = nearestFirst(each).slice(0, READ_BY_SECTION);
    return { note, closeness: (Math.max(...best.map(({ hash }) => toSections(hash))) + mean) / 2 };
  };
  return {
    hits: hitsAmong(near),
    wholeNoteHits: () => hitsAmong(nearestFirst(near.slice(0, READ_WHOLE).map(asWhole))),
    passageCloseness: (note, passage) => toSections(note.passageHashes()[passage]!),
  };
}

const nearestFirst = <Item extends { closeness: number }>(items: Item[]) =>
  items.sort((a, b) => b.closeness - a.closeness);

function hitsAmong(near: Near[]): Map<IndexedNote, MeaningHit> {
  const top = near[0]?.closeness ?? 0;
  // Skip notes that tie with the best, because fifty copies of one note say nothing about a typical match.
  const usual = near.slice(USUAL_RANK).find(({ closeness }) => closeness < top)?.closeness ?? 0;
  const floor = Math.max(usual, CHANCE);
  const hits = new Map<IndexedNote, MeaningHit>();
  for (const { note, closeness } of near) {
    if (closeness <= floor) break;
    hits.set(note, { score: (closeness - floor) / (top - floor), closeness, lead: closeness - usual });
  }
  return hits;
}
