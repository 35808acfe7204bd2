import { existsSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { type NoteAge, plainAge } from "../../../core/ages/note-age.js";
import { INDEX_FORMAT } from "../../../core/index/format.js";
import type { IndexedNote } from "../../../core/index/indexed-note.js";
import { fingerprint } from "../../../core/text/hash.js";
import { readIfThere, sha256, writeAtomically } from "../../disk/files.js";
import type { Repository } from "../repository.js";

/** Increase this when the file's layout changes, or how lines are hashed and dated. */
const FORMAT = 1;
const CHECKSUM_LENGTH = 64;

/** How far history has been read. */
export interface Position {
  /** The last commit that was read. */
  head?: string | undefined;
  /** What else the reading depended on. If this changes, history is read from its start. */
  basis?: string;
}

interface SavedAges extends Position {
  histories: string[];
  /** See `packAges`. */
  ages: Float64Array;
}

/** It is kept with the repository, because it remembers file times that deleting the cache would otherwise lose. */
const fileOf = ({ stateFolder }: Repository) => join(stateFolder, `ages-${FORMAT}`);

/** Gives nothing for a missing or damaged file. */
export function loadAges(repository: Repository): SavedAges | undefined {
  try {
    const bytes = readIfThere(fileOf(repository)) ?? Buffer.alloc(0);
    const body = bytes.subarray(CHECKSUM_LENGTH);
    return bytes.toString("latin1", 0, CHECKSUM_LENGTH) === sha256(body) ? (deserialize(body) as SavedAges) : undefined;
  } catch {
    return undefined;
  }
}

export function saveAges(repository: Repository, saved: SavedAges): void {
  const body = serialize(saved);
  try {
    if (!existsSync(repository.gitFolder)) return;
    writeAtomically(fileOf(repository), Buffer.concat([Buffer.from(sha256(body)), body]), 0o600);
  } catch {
    // On a full or read-only disk the dates are still right, and the next process reads them from git again.
  }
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
