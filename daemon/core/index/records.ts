/**
 * A segment is a row of 32-bit words, cut into records. Each record ends with its own checksum, so a query checks
 * exactly what it reads.
 */

/** Where a record lies, in words. The length does not include the checksum. */
export type Span = [start: number, length: number];

const SPACE = 0x20;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
  new Uint8Array(buffer, byteOffset, byteLength);

export const wordsOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
  new Uint32Array(buffer, byteOffset, byteLength >>> 2);

/** The record's place is part of the sum, so that a block of zeros or a misplaced record does not pass. */
function checksum(words: Uint32Array, from: number, to: number, place: number): number {
  let sum = Math.imul(place + 1, 0x9e3779b1);
  for (let at = from; at < to; at++) sum = Math.imul(((sum << 5) | (sum >>> 27)) ^ words[at]!, 0x85ebca6b) + 1;
  return sum >>> 0;
}

/** Takes a record out of words that were read from `readFrom` on. It throws if the record is damaged or cut short. */
export function recordIn(words: Uint32Array, readFrom: number, [start, length]: Span): Uint32Array {
  const [from, to] = [start - readFrom, start - readFrom + length];
  if (to >= words.length || words[to] !== checksum(words, from, to, start)) throw new Error("a checksum is wrong");
  return words.subarray(from, to);
}

export const textIn = (record: Uint32Array) => decoder.decode(record);

/** A list of 32-bit words that grows. */
export class WordList {
  words: Uint32Array<ArrayBuffer>;
  length = 0;

  constructor(capacity = 64) {
    this.words = new Uint32Array(capacity);
  }

  push(word: number): void {
    if (this.length === this.words.length) this.reserve(1);
    this.words[this.length++] = word;
  }

  /** Appends text as UTF-8, padded with spaces to a whole word. */
  pushText(text: string): void {
    this.reserve(text.length + 1);
    const bytes = new Uint8Array(this.words.buffer, 4 * this.length);
    let { written } = encoder.encodeInto(text, bytes);
    while (written % 4 > 0) bytes[written++] = SPACE;
    this.length += written / 4;
  }

  reserve(more: number): void {
    if (this.length + more <= this.words.length) return;
    const words = new Uint32Array(Math.max(2 * this.words.length, this.length + more));
    words.set(this.all());
    this.words = words;
  }

  all(): Uint32Array<ArrayBuffer> {
    return this.words.subarray(0, this.length);
  }
}

export class RecordWriter extends WordList {
  add(content: ArrayLike<number>): Span {
    const start = this.leaveRoom(content.length);
    this.words.set(content, start);
    return this.seal(start, content.length);
  }

  addText(text: string): Span {
    const start = this.length;
    this.pushText(text);
    this.push(0);
    return this.seal(start, this.length - start - 1);
  }

  /** Gives the start of a record that the caller will fill and then seal. */
  leaveRoom(length: number): number {
    this.reserve(length + 1);
    return (this.length += length + 1) - length - 1;
  }

  seal(start: number, length: number): Span {
    this.words[start + length] = checksum(this.words, start, start + length, start);
    return [start, length];
  }
}
