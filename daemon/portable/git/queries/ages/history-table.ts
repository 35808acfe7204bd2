import type { NoteHistory } from "../../../../core/ages/note-age.js";
import { fingerprint } from "../../../../core/text/hash.js";

const BUCKETS = 512;

type Bucket = Record<string, NoteHistory | undefined>;

/**
 * Each note's history, by a hash of its name. Entries rest as JSON text in buckets, so a start parses none of them, an
 * edit parses a few, and 100,000 take about 10 MB.
 */
export class HistoryTable {
  private readonly opened = new Map<number, Bucket>();

  constructor(private readonly buckets: string[] = Array<string>(BUCKETS).fill("{}")) {}

  /** The entry may be changed in place, until the next `pack`. */
  get(name: string): NoteHistory | undefined {
    const [bucket, key] = this.placeOf(name);
    return bucket[key];
  }

  set(name: string, history: NoteHistory | undefined): void {
    const [bucket, key] = this.placeOf(name);
    bucket[key] = history;
  }

  take(name: string): NoteHistory | undefined {
    const history = this.get(name);
    this.set(name, undefined);
    return history;
  }

  /** Prepares for reading history from its start. The days stay, because some came from file times that are now gone. */
  forgetVersions(): void {
    this.pack().forEach((json, at) => {
      const days = Object.entries(JSON.parse(json) as Record<string, NoteHistory>).map(([key, { day }]) => [
        key,
        { day },
      ]);
      this.buckets[at] = JSON.stringify(Object.fromEntries(days));
    });
  }

  /** Turns the opened buckets back into text, and gives them all. */
  pack(): string[] {
    for (const [at, bucket] of this.opened) this.buckets[at] = JSON.stringify(bucket);
    this.opened.clear();
    return this.buckets;
  }

  private placeOf(name: string): [Bucket, string] {
    const hash = fingerprint(name);
    const at = hash % BUCKETS;
    if (!this.opened.has(at)) this.opened.set(at, JSON.parse(this.buckets[at]!) as Bucket);
    return [this.opened.get(at)!, hash.toString(36)];
  }
}
