import { type NoteAge, plainAge } from "../../../../core/ages/note-age.js";
import { INDEX_FORMAT } from "../../../../core/index/format.js";
import type { IndexedNote } from "../../../../core/index/indexed-note.js";
import { fingerprint } from "../../../../core/text/hash.js";

/** Increase this when the file's layout changes, or how lines are hashed and dated. */
export const AGES_FORMAT = 1;

/** How far history has been read. */
export interface Position {
  /** The last commit that was read. */
  head?: string | undefined;
  /** What else the reading depended on. If this changes, history is read from its start. */
  basis?: string;
}

export interface SavedAges extends Position {
  histories: string[];
  /** See `packAges`. */
  ages: Float64Array;
}

/** An age holds for one text at one path, cut into passages in one way. */
const keyOf = ({ path, contentHash }: IndexedNote) => fingerprint(path) - contentHash + INDEX_FORMAT;

/** For each note: its key, its day, whether that is sure, a count, and so many pairs of a passage and a day. */
export function packAges(notes: IndexedNote[]): Float64Array {
  const numbers: number[] = [];
  for (const note of notes) {
    const { day, isSure, passages = [] } = note.age!;
    const countAt = numbers.push(keyOf(note), day, Number(isSure), 0) - 1;
    for (const [at, days] of passages) for (const each of days) numbers.push(at, each);
    numbers[countAt] = (numbers.length - countAt - 1) / 2;
  }
  return Float64Array.from(numbers);
}

/** Gives a function that finds a note's age among those packed, unless the note has changed since. */
export function unpackAges(numbers: Float64Array): (note: IndexedNote) => NoteAge | undefined {
  const starts = new Map<number, number>();
  for (let at = 0; at < numbers.length; at += 4 + 2 * numbers[at + 3]!) starts.set(numbers[at]!, at);
  return (note) => {
    const start = starts.get(keyOf(note));
    if (start === undefined) return undefined;
    const [age, count] = [plainAge(numbers[start + 1]!, numbers[start + 2] === 1), numbers[start + 3]!];
    if (count === 0) return age;
    const passages = new Map<number, number[]>();
    for (let at = start + 4; at < start + 4 + 2 * count; at += 2) {
      passages.set(numbers[at]!, [...(passages.get(numbers[at]!) ?? []), numbers[at + 1]!]);
    }
    return { ...age, passages };
  };
}
