import type { Catalog } from "../index/catalog.js";
import type { IndexedNote } from "../index/indexed-note.js";
import { holds, search, seek } from "../index/postings.js";
import { hasCjk } from "../text/script.js";
import { Bm25, Scores } from "./bm25.js";
import { type Lookup, lookupsFor } from "./lookups.js";
import type { QueryTerm } from "./terms.js";
import { topNotes } from "./top-notes.js";
import { BY_QUERY, type QueryType } from "./weights.js";

export interface KeywordHit {
  /** BM25 of the whole note, plus a share of its best passage's. */
  score: number;
  /** BM25 of its best passage. */
  inPassage: number;
  /** The share of the query, weighted by rarity, that appears in the note. */
  coverage: number;
}

/** Below this rank a keyword match matters only to a note that another route found too. */
const MAX_HITS = 400;

export async function matchKeywords(
  catalog: Catalog,
  terms: QueryTerm[],
  isWanted: (note: IndexedNote) => boolean,
  type: QueryType = "question",
): Promise<KeywordMatches> {
  const lookups = await Promise.all(terms.map((term) => lookupsFor(catalog, term, terms.length)));
  const wordCount = terms.filter(({ isFragment }) => !isFragment).length;
  const rarestFirst = lookups.flat().sort((a, b) => a.indexed.entries - b.indexed.entries);
  const bm25 = new Bm25(
    catalog,
    BY_QUERY[type].note,
    rarestFirst.map(({ indexed, weight }) => [indexed, weight]),
  );
  return new KeywordMatches(catalog, bm25, rarestFirst, wordCount, isWanted);
}

export class KeywordMatches {
  /** The best of the wanted notes, best first. */
  readonly hits: Map<IndexedNote, KeywordHit>;
  /** The query's words that appear in no note, and for which similar words were tried. */
  readonly guessedAt: string[];
  private readonly possible: number;
  private readonly scored = new Map<IndexedNote, Scores>();

  constructor(
    private readonly catalog: Catalog,
    private readonly bm25: Bm25,
    /** In the order of the terms of `bm25`. */
    private readonly lookups: Lookup[],
    readonly wordCount: number,
    isWanted: (note: IndexedNote) => boolean,
  ) {
    this.possible = bm25.terms.reduce((sum, { share }) => sum + share, 0);
    this.guessedAt = [...new Set(lookups.flatMap(({ guessAt }) => guessAt ?? []))];
    this.hits = this.best(MAX_HITS, isWanted);
  }

  /** Whether no note holds one of the query's words. Chinese pairs do not count, since many are no words. */
  get hasUnknownWord(): boolean {
    return this.lookups.some(
      ({ word, isFragment, indexed, guessAt }) =>
        guessAt !== undefined || (indexed.entries === 0 && !isFragment && !hasCjk(word)),
    );
  }

  best(limit: number, isWanted: (note: IndexedNote) => boolean): Map<IndexedNote, KeywordHit> {
    const top = topNotes(this.catalog.segments, this.bm25, { limit, isWanted });
    return new Map(
      top.map(({ note, score, inPassage, covered }) => [note, { score, inPassage, coverage: covered / this.possible }]),
    );
  }

  /** For any note that holds a word of the query, however far down it ranks. */
  hitOf(note: IndexedNote): KeywordHit | undefined {
    if (this.hits.has(note)) return this.hits.get(note);
    const scores = this.scoresOf(note);
    const coverage = scores.covered(note.row) / this.possible;
    return coverage > 0
      ? { score: scores.ofNote(note.row), inPassage: scores.ofBestPassage(note.row), coverage }
      : undefined;
  }

  /** One score for each of the note's passages. */
  passageScores(note: IndexedNote): Int32Array {
    return this.scoresOf(note).ofPassages(note.row);
  }

  /** The place of the first passage with the highest score. */
  bestPassage(note: IndexedNote): number {
    return this.passageScores(note).reduce((best, score, at, all) => (score > all[best]! ? at : best), 0);
  }

  /**
   * Like a hit's coverage, but counted only in the note's best passage and label, because a long note contains many
   * words by chance.
   */
  passageCoverage(note: IndexedNote): number {
    return this.coverageOf(note, this.bestPassage(note));
  }

  /** The share of the query, weighted by rarity, that appears in the passage or in its note's label. */
  coverageOf(note: IndexedNote, passage: number): number {
    const held = new Set([...this.heldBy(note, passage), ...this.heldBy(note, "label")]);
    return [...held].reduce((sum, at) => sum + this.bm25.terms[at]!.share / this.possible, 0);
  }

  labelCoverage(note: IndexedNote): number {
    return this.heldBy(note, "label").reduce((sum, at) => sum + this.bm25.terms[at]!.share / this.possible, 0);
  }

  /** The query's words that appear in the passage, or in its note's label, rarest first. */
  wordsIn(note: IndexedNote, passage: number | "label"): string[] {
    const found = this.heldBy(note, passage).map((at) => this.lookups[at]!);
    const whole = found.filter(({ isFragment }) => !isFragment);
    return [...new Set((whole.length > 0 ? whole : found).map(({ word }) => word))];
  }

  /** The places of the terms that the passage or label holds. */
  private heldBy(note: IndexedNote, passage: number | "label"): number[] {
    const [entry, segment] = [note.firstEntry + (passage === "label" ? 0 : 1 + passage), this.placeOf(note)];
    return this.bm25.terms.map((_, at) => at).filter((at) => holds(this.bm25.terms[at]!.postings[segment]!, entry));
  }

  private scoresOf(note: IndexedNote): Scores {
    let scores = this.scored.get(note);
    if (scores) return scores;
    this.scored.set(note, (scores = new Scores(this.bm25).reset(note.segment.columns, note.row, note.row + 1)));
    const [segment, { firstEntry, passageCount }] = [this.placeOf(note), note];
    for (const term of this.bm25.terms) {
      const postings = term.postings[segment]!;
      const start = search(postings, firstEntry);
      const end = seek(postings, firstEntry + 1 + passageCount, start);
      if (end > start) scores.add(term, postings, start, end);
    }
    return scores;
  }

  private placeOf(note: IndexedNote): number {
    return this.catalog.segments.findIndex((segment) => segment === note.segment);
  }
}
