import type { Catalog, IndexedTerm } from "../index/catalog.js";
import type { Columns } from "../index/format.js";
import { countOf, entryOf } from "../index/postings.js";
import { WEIGHTS } from "./weights.js";

export const rarity = (holders: number, all: number) =>
  Math.log(1 + (all - Math.min(holders, all) + 0.5) / (holders + 0.5));

/**
 * Scores are whole numbers of this many parts. Their sums are then exact, so a note's score does not depend on the order
 * in which its terms were added, and notes with the same words tie.
 */
const PARTS = 2 ** 20;

export type Shape = typeof WEIGHTS.passage;

export interface WeighedTerm extends IndexedTerm {
  /** How much of the query the term is. */
  share: number;
  /** The most that it can add to the BM25 of a whole note, and of a passage. */
  noteWeight: number;
  passageWeight: number;
  /** The most that it can add to a note's score. */
  bound: number;
}

/** The length penalty of a text of `n` terms is `base + slope * n`. */
const penaltyOf = ({ saturation: k1, lengthPenalty: b }: Shape, usualLength: number) => ({
  base: k1 * (1 - b),
  slope: (k1 * b) / usualLength,
});

/** The parameters of BM25 for one query on one catalog. */
export class Bm25 {
  readonly note: ReturnType<typeof penaltyOf>;
  readonly passage: ReturnType<typeof penaltyOf>;

  constructor(
    private readonly catalog: Catalog,
    private readonly noteShape: Shape,
  ) {
    this.note = penaltyOf(noteShape, catalog.termCount / catalog.noteCount);
    this.passage = penaltyOf(WEIGHTS.passage, catalog.termCount / catalog.passageCount);
  }

  weigh(term: IndexedTerm, weight: number): WeighedTerm {
    const { noteCount, passageCount } = this.catalog;
    // An unknown word counts as much as the rarest known one. A higher weight would swamp the rest in a small vault.
    const share = Math.ceil(PARTS * weight * rarity(Math.max(1, term.notes), noteCount));
    const noteWeight = Math.ceil(share * (this.noteShape.saturation + 1));
    const passageRarity = rarity(term.entries, passageCount + noteCount);
    const passageWeight = Math.ceil(PARTS * weight * passageRarity * (WEIGHTS.passage.saturation + 1));
    return { ...term, share, noteWeight, passageWeight, bound: noteWeight + WEIGHTS.bestPassage * passageWeight };
  }
}

/** Adds up the BM25 of passages and of whole notes, for some consecutive rows of one segment. */
export class Scores {
  private columns!: Columns;
  private firstRow = 0;
  private firstEntry = 0;
  private passages = new Float64Array(0);
  /** Three values for each row: the note's BM25, that of its best passage, and the shares of the terms that it holds. */
  private notes = new Float64Array(0);

  constructor(private readonly bm25: Bm25) {}

  /** Starts again from zero, for the rows from `from` up to `to`. */
  reset(columns: Columns, from: number, to: number): this {
    [this.columns, this.firstRow, this.firstEntry] = [columns, from, columns.firstEntries[from]!];
    this.passages = zeros(this.passages, columns.firstEntries[to]! - this.firstEntry);
    this.notes = zeros(this.notes, 3 * (to - from));
    return this;
  }

  /** Adds the postings from `at` on that belong to rows before `endRow`. Gives the place of the next one. */
  add({ share, noteWeight, passageWeight }: WeighedTerm, postings: Uint32Array, at: number, endRow: number): number {
    const { passages, notes, firstRow, firstEntry } = this;
    const { owners, lengths, firstEntries } = this.columns;
    const { base: noteBase, slope: noteSlope } = this.bm25.note;
    const { base, slope } = this.bm25.passage;
    const endEntry = firstEntries[endRow]!;
    while (at < postings.length && entryOf(postings[at]!) < endEntry) {
      const row = owners[entryOf(postings[at]!)]!;
      const label = firstEntries[row]!;
      const nextLabel = firstEntries[row + 1]!;
      const place = 3 * (row - firstRow);
      let inNote = entryOf(postings[at]!) === label ? WEIGHTS.label * countOf(postings[at++]!) : 0;
      // A note's entries are neighbours, so its count is the sum of one run.
      for (; at < postings.length && entryOf(postings[at]!) < nextLabel; at++) {
        const entry = entryOf(postings[at]!);
        const count = countOf(postings[at]!);
        const added = Math.ceil((passageWeight * count) / (count + base + slope * lengths[entry]!));
        const score = (passages[entry - firstEntry]! += added);
        if (score > notes[place + 1]!) notes[place + 1] = score;
        inNote += count;
      }
      notes[place]! += Math.ceil((noteWeight * inNote) / (inNote + noteBase + noteSlope * lengths[label]!));
      notes[place + 2]! += share;
    }
    return at;
  }

  /** BM25 of the whole note, plus a share of its best passage's. */
  ofNote(row: number): number {
    const place = 3 * (row - this.firstRow);
    return this.notes[place]! + WEIGHTS.bestPassage * this.notes[place + 1]!;
  }

  /** The shares of the terms that the note holds, added up. */
  covered(row: number): number {
    return this.notes[3 * (row - this.firstRow) + 2]!;
  }

  /** One score for each of the note's passages. */
  ofPassages(row: number): Float64Array {
    const { firstEntries } = this.columns;
    return this.passages.subarray(firstEntries[row]! + 1 - this.firstEntry, firstEntries[row + 1]! - this.firstEntry);
  }
}

const zeros = (old: Float64Array<ArrayBuffer>, length: number) =>
  old.length < length ? new Float64Array(length) : old.fill(0, 0, length);
