import type { Note } from "../notes/note.js";
import { wordsOf } from "../notes/plain-text.js";
import { noteNameOf } from "../vault/paths.js";
import { Postings, type SavedTerm } from "./postings.js";
import { termsOf } from "./terms.js";

/** A note takes a run of entries: first its label (names and tags), then one a passage. */
export interface IndexedNote {
  note: Note;
  firstEntry: number;
  /** Terms in each entry. */
  lengths: number[];
  length: number;
}

export type SavedNote = [note: Note, lengths: number[]];

function textOfEntry(note: Note, offset: number): string {
  if (offset === 0) return [...new Set([noteNameOf(note.path), note.title, ...note.aliases, ...note.tags])].join("\n");
  const passage = note.passages[offset - 1]!;
  // A heading's words count once, with the first passage under it, so that a long section does not multiply them.
  const above = note.passages[offset - 2]?.headings ?? [];
  const headings = passage.headings.filter((heading, depth) => heading !== above[depth] && heading !== note.title);
  return [...headings, wordsOf(passage)].join("\n");
}

/** Which terms stand in which passages. Adding and removing go passage by passage, so a caller can pause between. */
export class KeywordIndex {
  readonly postings = new Postings();
  private readonly owners: (IndexedNote | undefined)[] = [];
  noteCount = 0;
  passageCount = 0;
  termCount = 0;

  /** Nothing for an entry whose note is half added or half removed. */
  ownerOf(entry: number): IndexedNote | undefined {
    return this.owners[entry];
  }

  *add(note: Note): Generator<void, IndexedNote> {
    const firstEntry = this.postings.nextEntry;
    const lengths: number[] = [];
    for (let offset = 0; offset <= note.passages.length; offset++) {
      const terms = termsOf(textOfEntry(note, offset));
      this.postings.add({ id: firstEntry + offset, terms });
      lengths.push(terms.length);
      yield;
    }
    return this.publish(note, firstEntry, lengths);
  }

  /** `remove`, never MiniSearch's `discard` or `replace`, whose vacuuming is unsound while edits go on. */
  *remove(indexed: IndexedNote): Generator<void, void> {
    this.tally(indexed, -1);
    this.owners.fill(undefined, indexed.firstEntry, indexed.firstEntry + indexed.lengths.length);
    for (let offset = 0; offset < indexed.lengths.length; offset++) {
      this.postings.remove({ id: indexed.firstEntry + offset, terms: termsOf(textOfEntry(indexed.note, offset)) });
      yield;
    }
  }

  /** The postings as they will be numbered once these notes are restored in this order. */
  savedTerms(notes: Iterable<IndexedNote>): Iterable<SavedTerm> {
    const renumbered = new Int32Array(this.postings.nextEntry);
    let next = 0;
    for (const { firstEntry, lengths } of notes) {
      lengths.forEach((_, offset) => (renumbered[firstEntry + offset] = next++));
    }
    return this.postings.saved((entry) => renumbered[entry]!);
  }

  /** Takes back a note whose postings follow through `postings.restore`. */
  restore([note, lengths]: SavedNote): IndexedNote {
    const firstEntry = this.postings.nextEntry;
    lengths.forEach((_, offset) => this.postings.add({ id: firstEntry + offset }));
    return this.publish(note, firstEntry, lengths);
  }

  private publish(note: Note, firstEntry: number, lengths: number[]): IndexedNote {
    const indexed = { note, firstEntry, lengths, length: lengths.reduce((sum, length) => sum + length, 0) };
    lengths.forEach((_, offset) => (this.owners[firstEntry + offset] = indexed));
    this.tally(indexed, 1);
    return indexed;
  }

  private tally({ note, length }: IndexedNote, sign: 1 | -1): void {
    this.noteCount += sign;
    this.passageCount += sign * note.passages.length;
    this.termCount += sign * length;
  }
}
