import type { Catalog } from "../index/catalog.js";
import type { Columns } from "../index/format.js";
import { countOf, entryOf } from "../index/postings.js";
import type { IndexedTerm } from "../index/term-cache.js";
import { WEIGHTS } from "./weights.js";

export const rarity = (holders: number, all: number) =>
  Math.log(1 + (all - Math.min(holders, all) + 0.5) / (holders + 0.5));

/**
 * Scores are whole numbers, scaled so that the highest that a query could give is about this. Their sums are then exact,
 * so a note's score does not depend on the order in which its terms were added, and notes with the same words tie.
 */
const FULL_SCORE = 2 ** 29;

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
  /** In the order in which they were given. */
  readonly terms: WeighedTerm[];
  /** A score divided by this is plain BM25. */
  readonly scale: number;

  constructor(
    { noteCount, passageCount, termCount }: Catalog,
    noteShape: Shape,
    terms: [IndexedTerm, weight: number][],
  ) {
    this.note = penaltyOf(noteShape, termCount / noteCount);
    this.passage = penaltyOf(WEIGHTS.passage, termCount / passageCount);
    const weigh = ([{ postings, entries, notes }, weight]: (typeof terms)[number], scale: number): WeighedTerm => {
      // An unknown word counts as much as the rarest known one. A higher weight would swamp the rest in a small vault.
      const share = scale * weight * rarity(Math.max(1, notes), noteCount);
      const noteWeight = share * (noteShape.saturation + 1);
      const passageWeight =
        scale * weight * rarity(entries, passageCount + noteCount) * (WEIGHTS.passage.saturation + 1);
      const bound = Math.ceil(noteWeight + WEIGHTS.bestPassage * passageWeight) + 2;
      return { postings, entries, notes, share: Math.ceil(share), noteWeight, passageWeight, bound };
    };
    this.scale = FULL_SCORE / terms.reduce((sum, term) => sum + weigh(term, 1).bound, 0);
    this.terms = terms.map((term) => weigh(term, this.scale));
  }
}

/** Adds up the BM25 of passages and of whole notes, for some consecutive rows of one segment. */
export class Scores {
  private columns!: Columns;
  private firstRow = 0;
  private firstEntry = 0;
  private passages = new Int32Array(0);
  /** Three values for each row: the note's BM25, that of its best passage, and the shares of the terms that it holds. */
  private notes = new Int32Array(0);

  constructor(private readonly bm25: Bm25) {}

  /** Starts again from zero, for the rows from `from` up to `to`. */
  reset(columns: Columns, from: number, to: number): this {
    [this.columns, this.firstRow, this.firstEntry] = [columns, from, columns.firstEntries[from]!];
    this.passages = zeros(this.passages, columns.firstEntries[to]! - this.firstEntry);
    this.notes = zeros(this.notes, 3 * (to - from));
    return this;
  }

  /**
   * Adds the postings from `start` up to `end`, which must be all those of some notes. A query spends most of its time
   * here, so the loop uses bit masks in place of branches, which the processor would often guess wrongly.
   */
  add({ share, noteWeight, passageWeight }: WeighedTerm, postings: Uint32Array, start: number, end: number): void {
    const { passages, notes, firstRow, firstEntry } = this;
    const { owners, lengths, firstEntries } = this.columns;
    const { base: noteBase, slope: noteSlope } = this.bm25.note;
    const { base, slope } = this.bm25.passage;
    const extraInLabel = WEIGHTS.label - 1;
    for (let at = start, lastRow = 2 ** 30, inNote = 0, given = 0; at < end; at++) {
      const entry = entryOf(postings[at]!);
      const count = countOf(postings[at]!);
      const row = owners[entry]!;
      const label = firstEntries[row]!;
      const place = 3 * (row - firstRow);
      // Each of these has every bit set, or none.
      const isSameNote = ((row ^ lastRow) - 1) >> 31;
      const isLabel = ((entry ^ label) - 1) >> 31;

      const inPassage = (((passageWeight * count) / (count + base + slope * lengths[entry]!)) | 0) + 1;
      const lead = (passages[entry - firstEntry]! += inPassage & ~isLabel) - notes[place + 1]!;
      notes[place + 1]! += lead & ~(lead >> 31);

      // A note's entries are neighbours, so its score for the term is raised with each of them.
      inNote = (inNote & isSameNote) + count + ((extraInLabel * count) & isLabel);
      const earned = (((noteWeight * inNote) / (inNote + noteBase + noteSlope * lengths[label]!)) | 0) + 1;
      notes[place]! += earned - (given & isSameNote);
      notes[place + 2]! += share & ~isSameNote;
      given = earned;
      lastRow = row;
    }
  }

  /** BM25 of the whole note, plus a share of its best passage's. */
  ofNote(row: number): number {
    const place = 3 * (row - this.firstRow);
    return this.notes[place]! + WEIGHTS.bestPassage * this.notes[place + 1]!;
  }

  ofBestPassage(row: number): number {
    return this.notes[3 * (row - this.firstRow) + 1]!;
  }

  /** The rows before `endRow` for which `ofNote` gives at least this. */
  rowsReaching(score: number, endRow: number): number[] {
    const { notes, firstRow } = this;
    const { bestPassage } = WEIGHTS;
    const rows: number[] = [];
    for (let row = firstRow, place = 0; row < endRow; row++, place += 3) {
      if (notes[place]! + bestPassage * notes[place + 1]! >= score) rows.push(row);
    }
    return rows;
  }

  /** The shares of the terms that the note holds, added up. */
  covered(row: number): number {
    return this.notes[3 * (row - this.firstRow) + 2]!;
  }

  /** One score for each of the note's passages. */
  ofPassages(row: number): Int32Array {
    const { firstEntries } = this.columns;
    return this.passages.subarray(firstEntries[row]! + 1 - this.firstEntry, firstEntries[row + 1]! - this.firstEntry);
  }
}

const zeros = (old: Int32Array<ArrayBuffer>, length: number) =>
  old.length < length ? new Int32Array(length) : old.fill(0, 0, length);
