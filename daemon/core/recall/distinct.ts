import { sharedRuns, type Wording, wordingOf } from "./similarity.js";

const NEAR_DUPLICATE = 0.8;

/** Tells new texts from copies and near-copies of those that it has admitted. */
export class Distinct {
  private readonly seen = new Set<string>();
  private readonly admitted: Wording[] = [];

  /** How many different texts it has been shown. */
  get judged(): number {
    return this.seen.size;
  }

  /** Admits the text, unless nearly all of it is in an earlier one. */
  admit(text: string): boolean {
    if (this.seen.has(text)) return false;
    const wording = wordingOf(text);
    // A note with no words is found by its name, and never counts as a duplicate.
    if (wording.length > 0) this.seen.add(text);
    if (this.admitted.some((other) => sharedRuns(wording, other) / wording.length >= NEAR_DUPLICATE)) return false;
    this.admitted.push(wording);
    return true;
  }
}
