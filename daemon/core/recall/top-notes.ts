import type { IndexedNote } from "../index/indexed-note.js";
import { seek } from "../index/postings.js";
import type { Segment } from "../index/segment.js";
import { Best } from "./best.js";
import { type Bm25, Scores, type WeighedTerm } from "./bm25.js";

export interface ScoredNote {
  note: IndexedNote;
  score: number;
  inPassage: number;
  covered: number;
}

/** Rows are scored this many at a time. The floor rises between windows, and a window's scores fit the processor's cache. */
const WINDOW_ROWS = 1024;

/**
 * Looking a note up in a list costs several times what scoring one posting does. So terms count as weak only up to this
 * share of the floor, which leaves few notes to look up.
 */
const WEAK_SHARE = 0.5;

/** Ties go by path, because the order of rows depends on when each note was indexed. */
const byPath = (a: ScoredNote, b: ScoredNote) => (a.note.path < b.note.path ? -1 : 1);

/**
 * The wanted notes with the highest scores, best first. The result is that of scoring every posting.
 *
 * It saves work by MaxScore. The weakest terms, whose bounds add up to less than the lowest score among the best so far,
 * cannot bring a note into the best by themselves. So their postings, which are the longest, are consulted only for the
 * notes that the other terms found, and only while such a note can still get in.
 */
export function topNotes(
  segments: Segment[],
  bm25: Bm25,
  { limit, isWanted, windowRows = WINDOW_ROWS }: TopOptions,
): ScoredNote[] {
  const best = new Best(limit, byPath);
  const scores = new Scores(bm25);
  segments.forEach(({ columns, files }, place) => {
    const cursors = cursorsFor(bm25.terms, place);
    for (let from = 0; from < files.length && cursors.length > 0; from += windowRows) {
      const to = Math.min(files.length, from + windowRows);
      scores.reset(columns, from, to);
      for (const row of scoreWindow(scores, cursors, columns.firstEntries, [from, to], best.floor)) {
        const [note, score] = [files[row] as IndexedNote | undefined, scores.ofNote(row)];
        if (note && score >= best.floor && isWanted(note)) {
          best.add({ note, score, inPassage: scores.ofBestPassage(row), covered: scores.covered(row) });
        }
      }
    }
  });
  return best.inOrder();
}

interface TopOptions {
  limit: number;
  isWanted: (note: IndexedNote) => boolean;
  windowRows?: number;
}

interface Cursor {
  term: WeighedTerm;
  postings: Uint32Array;
  at: number;
  /** The most that this term and all weaker ones can add to a score. */
  boundOfRest: number;
}

/** The terms that one segment holds, strongest first. */
function cursorsFor(terms: WeighedTerm[], segment: number): Cursor[] {
  let boundOfRest = 0;
  return terms
    .filter(({ postings }) => postings[segment]!.length > 0)
    .sort((a, b) => a.bound - b.bound)
    .map((term) => ({ term, postings: term.postings[segment]!, at: 0, boundOfRest: (boundOfRest += term.bound) }))
    .reverse();
}

/** Gives the rows that may reach the floor. Their scores are complete. */
function scoreWindow(
  scores: Scores,
  cursors: Cursor[],
  firstEntries: Uint32Array,
  [from, to]: [number, number],
  floor: number,
): number[] {
  const add = (cursor: Cursor, fromRow: number, toRow: number) => {
    const start = seek(cursor.postings, firstEntries[fromRow]!, cursor.at);
    cursor.at = seek(cursor.postings, firstEntries[toRow]!, start);
    if (cursor.at > start) scores.add(cursor.term, cursor.postings, start, cursor.at);
  };
  let next = 0;
  for (let cursor; (cursor = cursors[next]) && cursor.boundOfRest >= WEAK_SHARE * floor; next++) add(cursor, from, to);
  const rows = scores.rowsReaching(Math.max(1, floor - (cursors[next]?.boundOfRest ?? 0)), to);
  for (let cursor; (cursor = cursors[next]) && rows.length > 0; next++) {
    let kept = 0;
    for (const row of rows) {
      if (scores.ofNote(row) + cursor.boundOfRest < floor) continue;
      add(cursor, row, row + 1);
      rows[kept++] = row;
    }
    rows.length = kept;
  }
  return rows;
}
