import type { Steps } from "../slices.js";
import { fingerprint } from "../text/hash.js";
import type { Contents } from "./format.js";
import { groupByBucket } from "./key-table.js";
import { countOf, entryOf, HIGHEST_COUNT, postingOf } from "./postings.js";
import { type RecordWriter, type Span, WordList } from "./records.js";

/**
 * The dictionary is a hash table on disk, with one record for each bucket. A term takes five words there: the two
 * halves of its 53-bit hash, the span of its postings, and the number of notes that hold it.
 */
const TERM_WORDS = 5;
const TERMS_PER_BUCKET = 16;
const ITEMS_PER_STEP = 4096;

const highOf = (hash: number) => Math.floor(hash / 2 ** 32);

export interface DictionaryEntry {
  postings: Span;
  notes: number;
}

export function bucketSpan(bucketStarts: Uint32Array, hash: number): Span {
  const bucket = (hash >>> 0) % (bucketStarts.length - 1);
  return [bucketStarts[bucket]!, bucketStarts[bucket + 1]! - bucketStarts[bucket]! - 1];
}

export function findInBucket(bucket: Uint32Array, hash: number): DictionaryEntry | undefined {
  for (let at = 0; at < bucket.length; at += TERM_WORDS) {
    if (bucket[at] === hash >>> 0 && bucket[at + 1] === highOf(hash)) {
      return { postings: [bucket[at + 2]!, bucket[at + 3]!], notes: bucket[at + 4]! };
    }
  }
  return undefined;
}

/** Collects which terms appear in which entries, and writes the postings and the dictionary. */
export class DictionaryBuilder {
  private readonly ids = new Map<string, number>();
  /** Every posting, in the order of the entries, and the id of its term. */
  private readonly postings = new WordList();
  private readonly termIds = new WordList();
  // By term id: the place of its latest posting, and how many entries and notes hold it.
  private readonly latest: number[] = [];
  private readonly entries: number[] = [];
  private readonly notes: number[] = [];

  /** Entries must come in order. `firstEntry` is that of the entry's note. */
  add(terms: string[], entry: number, firstEntry: number): void {
    const { ids, postings, termIds, latest, entries, notes } = this;
    for (const term of terms) {
      let id = ids.get(term);
      if (id === undefined) {
        ids.set(term, (id = ids.size));
        entries.push(0);
        notes.push(1);
      } else {
        const last = postings.words[latest[id]!]!;
        if (entryOf(last) === entry) {
          if (countOf(last) < HIGHEST_COUNT) postings.words[latest[id]!] = last + 1;
          continue;
        }
        if (entryOf(last) < firstEntry) notes[id]!++;
      }
      entries[id]!++;
      latest[id] = postings.length;
      postings.push(postingOf(entry, 1));
      termIds.push(id);
    }
  }

  *write(out: RecordWriter): Steps<{ bucketStarts: Uint32Array; vocabulary: Contents["vocabulary"] }> {
    const starts = yield* this.writePostings(out);
    const hashes = new Float64Array(this.ids.size);
    const byLetter = new Map<string, string[]>();
    for (const [term, id] of this.ids) {
      hashes[id] = fingerprint(term);
      const letter = term[0]!;
      if (letter >= "a" && letter <= "z" && !byLetter.get(letter)?.push(term)) byLetter.set(letter, [term]);
      if (id % ITEMS_PER_STEP === 0) yield;
    }
    const vocabulary = Object.fromEntries(
      [...byLetter].map(([letter, terms]) => [letter, out.addText(`${terms.join("\n")}\n`)]),
    );
    return { vocabulary, bucketStarts: yield* this.writeBuckets(out, hashes, starts) };
  }

  /** Gives the start of each term's record. */
  private *writePostings(out: RecordWriter): Steps<Uint32Array> {
    const { postings, termIds, entries } = this;
    out.reserve(postings.length + entries.length);
    const starts = Uint32Array.from(entries, (length) => out.leaveRoom(length));
    const next = starts.slice();
    for (let from = 0; from < postings.length; from += ITEMS_PER_STEP) {
      scatter(postings.all().subarray(from, from + ITEMS_PER_STEP), termIds.words.subarray(from), next, out.words);
      yield;
    }
    for (let id = 0; id < starts.length; id++) {
      out.seal(starts[id]!, entries[id]!);
      if (id % ITEMS_PER_STEP === 0) yield;
    }
    return starts;
  }

  private *writeBuckets(out: RecordWriter, hashes: Float64Array, postingStarts: Uint32Array): Steps<Uint32Array> {
    const buckets = 1 + Math.floor(hashes.length / TERMS_PER_BUCKET);
    const { order, starts } = groupByBucket(hashes.length, buckets, (id) => hashes[id]! >>> 0);
    const bucketStarts = new Uint32Array(buckets + 1);
    for (let bucket = 0; bucket < buckets; bucket++) {
      const words: number[] = [];
      for (const id of order.subarray(starts[bucket], starts[bucket + 1])) {
        words.push(hashes[id]! >>> 0, highOf(hashes[id]!), postingStarts[id]!, this.entries[id]!, this.notes[id]!);
      }
      bucketStarts[bucket] = out.add(words)[0];
      if (bucket % (ITEMS_PER_STEP / TERMS_PER_BUCKET) === 0) yield;
    }
    bucketStarts[buckets] = out.length;
    return bucketStarts;
  }
}

/** Puts each posting at the next free place of its term's record. */
function scatter(postings: Uint32Array, termIds: Uint32Array, next: Uint32Array, out: Uint32Array): void {
  for (let at = 0; at < postings.length; at++) out[next[termIds[at]!]!++] = postings[at]!;
}
