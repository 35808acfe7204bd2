import { forEachPiece, termOf } from "../recall/terms.js";
import { WordList } from "./records.js";

/** A slot holds the two halves of a piece's hash, and its term's id plus one. */
const SLOT_WORDS = 3;

/**
 * Numbers the terms of many texts. Looking words up is most of the time that indexing takes, so a word that was seen
 * before is found by its 64-bit hash, without cutting it out of the text or stemming it again.
 */
export class TermIds {
  /** Each term with its id, in the order of the ids. */
  readonly all = new Map<string, number>();
  private slots = new Int32Array(SLOT_WORDS * 256);
  private slotsUsed = 0;
  private readonly found = new WordList();

  /** The id of the term of each piece of the text, and then of each other term. The next call overwrites the result. */
  in(text: string, otherTerms: string[]): Uint32Array {
    this.found.length = 0;
    forEachPiece(text, this.visit);
    for (const term of otherTerms) this.found.push(this.idOf(term));
    return this.found.all();
  }

  private idOf(term: string): number {
    return this.all.get(term) ?? this.all.set(term, this.all.size).size - 1;
  }

  private readonly visit = (word: string, from: number, to: number) => {
    let low = 0x811c9dc5 | 0;
    let high = 0x9e3779b9 | 0;
    for (let at = from; at < to; at++) {
      low = Math.imul(low ^ word.charCodeAt(at), 0x01000193);
      high = Math.imul(((high << 13) | (high >>> 19)) ^ word.charCodeAt(at), 0x85ebca6b);
    }
    const slot = slotFor(this.slots, low, high);
    this.found.push((this.slots[slot + 2] || this.fill(slot, low, high, termOf(word.slice(from, to)))) - 1);
  };

  private fill(slot: number, low: number, high: number, term: string): number {
    const id = this.idOf(term);
    put(this.slots, slot, low, high, id + 1);
    if (2 * ++this.slotsUsed * SLOT_WORDS > this.slots.length) this.grow();
    return id + 1;
  }

  private grow(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(2 * old.length));
    for (let at = 0; at < old.length; at += SLOT_WORDS) {
      if (old[at + 2]) put(slots, slotFor(slots, old[at]!, old[at + 1]!), old[at]!, old[at + 1]!, old[at + 2]!);
    }
  }
}

/** The slot that holds this hash, or else the empty one where it belongs. */
function slotFor(slots: Int32Array, low: number, high: number): number {
  let slot = SLOT_WORDS * ((low ^ (high >>> 15)) & (slots.length / SLOT_WORDS - 1));
  while (slots[slot + 2] !== 0 && (slots[slot] !== low || slots[slot + 1] !== high)) {
    if ((slot += SLOT_WORDS) === slots.length) slot = 0;
  }
  return slot;
}

function put(slots: Int32Array, slot: number, low: number, high: number, value: number): void {
  slots[slot] = low;
  slots[slot + 1] = high;
  slots[slot + 2] = value;
}
