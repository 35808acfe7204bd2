import type { Catalog } from "../../index/catalog.js";
import type { IndexedNote } from "../../index/indexed-note.js";
import type { KeywordMatches } from "../by-keyword.js";
import type { Filters } from "../filters.js";
import type { PackedVector, VectorIndex } from "../vectors.js";

export interface Candidate {
  note: IndexedNote;
  /** The passage's place in its note. */
  at: number;
  /** The same for all of one note's passages, and counted from 0. */
  noteNumber: number;
  vector: PackedVector | undefined;
}

/** How many passages each search brings in: the nearest by meaning, and the best few of the best notes by words. */
const TAKEN = { nearest: 150, notes: 20, fromEachNote: 6 };

/** The passages that are worth scoring for a draft. One that has no prose never gets in. */
export class Pool {
  readonly candidates: Candidate[] = [];
  private readonly places = new Map<IndexedNote, { noteNumber: number; taken: Set<number> }>();

  constructor(
    private readonly catalog: Catalog,
    private readonly filters: Filters,
    private readonly vectors: VectorIndex | undefined,
    /** The number of results that are wanted from each search. */
    private readonly depth: number,
  ) {}

  addNearest(query: Float32Array): void {
    let taken = 0;
    for (const hash of this.vectors?.nearestFirst(query) ?? []) {
      for (const note of this.catalog.notesHolding(hash)) {
        const isOpen = this.places.has(note) || this.filters.admits(note);
        if (isOpen && this.add(note, note.passageHashes().indexOf(hash))) {
          taken++;
          break;
        }
      }
      if (taken >= TAKEN.nearest + this.depth) return;
    }
  }

  addBest(keyword: KeywordMatches): void {
    let notes = 0;
    for (const note of keyword.hits.keys()) {
      const scores = keyword.passageScores(note);
      const bestFirst = [...scores.keys()].sort((a, b) => scores[b]! - scores[a]!);
      if (this.addSome(note, bestFirst, TAKEN.fromEachNote) && ++notes >= TAKEN.notes + this.depth) return;
    }
  }

  /** Adds the first `max` of the places that may be results, and tells whether there were any. */
  addSome(note: IndexedNote, places: Iterable<number>, max: number): boolean {
    let taken = 0;
    for (const at of places) if (this.add(note, at) && ++taken === max) break;
    return taken > 0;
  }

  private add(note: IndexedNote, at: number): boolean {
    const { isInPeriod, admitsPassage } = this.filters;
    if (note.proseAt(at) === 0 || !isInPeriod(note, at) || !admitsPassage(note, at)) return false;
    const { noteNumber, taken } = this.places.get(note) ?? { noteNumber: this.places.size, taken: new Set<number>() };
    if (taken.has(at)) return true;
    this.candidates.push({ note, at, noteNumber, vector: this.vectors?.vectorOf(note.passageHashes()[at]!) });
    this.places.set(note, { noteNumber, taken: taken.add(at) });
    return true;
  }
}
