import { MEGABYTE } from "../limits.js";
import { fingerprint } from "../text/hash.js";
import type { Segment, TermInSegment } from "./segment.js";

/** A term in the whole index. */
export interface IndexedTerm {
  /** One list for each of the catalog's segments, in their order. */
  postings: Uint32Array[];
  /** How many entries hold it, and how many notes. */
  entries: number;
  notes: number;
}

export interface Terms {
  term(term: string): Promise<IndexedTerm>;
  /** How many entries hold the term. */
  holdersOf(term: string): Promise<number>;
}

const GENERATION_BYTES = 12 * MEGABYTE;
/** About what the objects around one list take. */
const LIST_OVERHEAD_BYTES = 300;

type Generation = WeakMap<Segment, Map<string, TermInSegment>>;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/**
 * Reads terms from the segments, and keeps the latest. Queries share their commonest words, which have the longest
 * postings, and a draft is searched again and again as it is written. What is kept outlives a save, since that leaves
 * the other segments as they are.
 */
export class TermCache implements Terms {
  /** When the newer generation is full, the older one is dropped. A term that is asked for again moves to the newer. */
  private newer: Generation = new WeakMap();
  private older: Generation = new WeakMap();
  private bytes = 0;

  constructor(private readonly segments: readonly Segment[]) {}

  async term(term: string): Promise<IndexedTerm> {
    const hash = fingerprint(term);
    const parts = await Promise.all(
      this.segments.map(async (each) => this.cached(each, term) ?? this.read(each, term, hash)),
    );
    return {
      postings: parts.map(({ postings }) => postings),
      entries: sum(parts.map(({ entries }) => entries)),
      notes: sum(parts.map(({ notes }) => notes)),
    };
  }

  /** This reads the term's postings only where some of them may be removed. */
  async holdersOf(term: string): Promise<number> {
    const hash = fingerprint(term);
    const holdersIn = async (segment: Segment) =>
      this.cached(segment, term)?.entries ??
      (segment.hasRemovedFiles ? (await this.read(segment, term, hash)).entries : segment.postingCount(hash));
    return sum(await Promise.all(this.segments.map(holdersIn)));
  }

  private cached(segment: Segment, term: string): TermInSegment | undefined {
    const recent = this.newer.get(segment)?.get(term);
    const found = recent ?? this.older.get(segment)?.get(term);
    if (found && !recent) this.keep(segment, term, found);
    return found && segment.recount(found);
  }

  private async read(segment: Segment, term: string, hash: number): Promise<TermInSegment> {
    const found = await segment.term(hash);
    this.keep(segment, term, found);
    return found;
  }

  private keep(segment: Segment, term: string, found: TermInSegment): void {
    if (this.bytes > GENERATION_BYTES) [this.older, this.newer, this.bytes] = [this.newer, new WeakMap(), 0];
    this.bytes += LIST_OVERHEAD_BYTES + found.postings.byteLength;
    this.newer.set(segment, (this.newer.get(segment) ?? new Map<string, TermInSegment>()).set(term, found));
  }
}
