import type { Steps } from "../slices.js";
import { fingerprint } from "../text/hash.js";
import type { Contents } from "./format.js";
import { groupByBucket } from "./key-table.js";
import { countOf, HIGHEST_COUNT, postingOf } from "./postings.js";
import { type RecordWriter, type Span, WordList } from "./records.js";
import { TermIds } from "./term-ids.js";

/**
 * The dictionary is a hash table on disk, with one record for each bucket. A term takes five words there: the two
 * halves of its 53-bit hash, the span of its postings, and the number of notes that hold it.
 */
const TERM_WORDS = 5;
const TERMS_PER_BUCKET = 16;
const ITEMS_PER_STEP = 4096;

/** While building: one more than a term's latest entry, where its latest posting is, and how many hold it. */
const TALLY = { nextEntry: 0, latestPosting: 1, entries: 2, notes: 3, words: 4 };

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
  private readonly ids = new TermIds();
  /** Every posting, in the order of the entries, and the id of its term. */
  private readonly postings = new WordList();
  private readonly termIds = new WordList();
  /** The `TALLY` of each term, side by side, so that one read from memory brings all of it. */
  private readonly tallies = new WordList();

  /**
   * Entries must come in order. `firstEntry` is that of the entry's note. Gives the number of terms in the text, in
   * which the extra terms do not count.
   */
  add(text: string, entry: number, firstEntry: number, extraTerms: string[] = []): number {
    const { postings, termIds } = this;
    const found = this.ids.in(text, extraTerms);
    while (this.tallies.length < TALLY.words * this.ids.all.size) this.tallies.push(0);
    const tallies = this.tallies.words;
    for (let at = 0; at < found.length; at++) {
      const tally = TALLY.words * found[at]!;
      const nextEntry = tallies[tally + TALLY.nextEntry]!;
      if (nextEntry > entry) {
        const latest = tallies[tally + TALLY.latestPosting]!;
        if (countOf(postings.words[latest]!) < HIGHEST_COUNT) postings.words[latest]!++;
        continue;
      }
      if (nextEntry <= firstEntry) tallies[tally + TALLY.notes]!++;
      tallies[tally + TALLY.entries]!++;
      tallies[tally + TALLY.nextEntry] = entry + 1;
      tallies[tally + TALLY.latestPosting] = postings.length;
      postings.push(postingOf(entry, 1));
      termIds.push(found[at]!);
    }
    return found.length - extraTerms.length;
  }

  private tally(id: number, field: "entries" | "notes"): number {
    return this.tallies.words[TALLY.words * id + TALLY[field]]!;
  }

  *write(out: RecordWriter): Steps<{ bucketStarts: Uint32Array; vocabulary: Contents["vocabulary"] }> {
    const starts = yield* this.writePostings(out);
    const hashes = new Float64Array(this.ids.all.size);
    const byLetter = new Map<string, string[]>();
    for (const [term, id] of this.ids.all) {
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
    const { postings, termIds } = this;
    out.reserve(postings.length + this.ids.all.size);
    const starts = new Uint32Array(this.ids.all.size).map((_, id) => out.leaveRoom(this.tally(id, "entries")));
    const next = starts.slice();
    for (let from = 0; from < postings.length; from += ITEMS_PER_STEP) {
      scatter(postings.all().subarray(from, from + ITEMS_PER_STEP), termIds.words.subarray(from), next, out.words);
      yield;
    }
    for (let id = 0; id < starts.length; id++) {
      out.seal(starts[id]!, this.tally(id, "entries"));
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
        words.push(hashes[id]! >>> 0, highOf(hashes[id]!), postingStarts[id]!);
        words.push(this.tally(id, "entries"), this.tally(id, "notes"));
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
