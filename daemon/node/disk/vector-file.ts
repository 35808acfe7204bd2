import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { MEGABYTE } from "../../core/limits.js";
import type { PackedVector, StoredVector } from "../../core/recall/vectors.js";

const SCALE_AT = 8;
const HEAD_BYTES = 12;
const CHECK_BYTES = 4;
/** This holds every vector of a vault of 10,000 notes. */
const CACHE_BYTES = 25 * MEGABYTE;
const RECORDS_A_READ = 1024;

export const recordBytesFor = (dimensions: number) => HEAD_BYTES + dimensions + CHECK_BYTES;

function checksum(bytes: Buffer, from: number, to: number): number {
  let sum = 0x811c9dc5 | 0;
  for (let i = from; i < to; i++) sum = Math.imul(sum ^ bytes[i]!, 0x01000193);
  return sum;
}

export function recordOf(hash: number, { scale, steps }: PackedVector): Buffer {
  const record = Buffer.alloc(recordBytesFor(steps.length));
  const end = record.length - CHECK_BYTES;
  record.writeDoubleLE(hash);
  record.writeFloatLE(scale, SCALE_AT);
  record.set(steps, HEAD_BYTES);
  record.writeInt32LE(checksum(record, 0, end), end);
  return record;
}

/** Records side by side in memory. */
class Records {
  readonly bytes: Buffer;
  private readonly signed: Int8Array;
  private readonly view: DataView;

  constructor(
    count: number,
    private readonly recordBytes: number,
  ) {
    this.bytes = Buffer.alloc(count * recordBytes);
    this.signed = new Int8Array(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  }

  isIntact(at: number): boolean {
    const end = (at + 1) * this.recordBytes - CHECK_BYTES;
    return checksum(this.bytes, at * this.recordBytes, end) === this.view.getInt32(end, true);
  }

  hash(at: number): number {
    return this.view.getFloat64(at * this.recordBytes, true);
  }

  stored(at: number): StoredVector {
    const from = at * this.recordBytes;
    return { steps: this.signed, start: from + HEAD_BYTES, scale: this.view.getFloat32(from + SCALE_AT, true) };
  }

  vector(at: number): PackedVector {
    const { steps, start, scale } = this.stored(at);
    return { steps: steps.subarray(start, (at + 1) * this.recordBytes - CHECK_BYTES), scale };
  }
}

/**
 * Reads a file of records of hash, scale, steps and checksum, where a record's place is its number. The file stays
 * open, so it can still be read after it is deleted or replaced. Every record is checked as it is read.
 */
export class VectorFile {
  private readonly descriptor: number;
  private readonly recordBytes: number;
  /** Each place has one slot here, which it shares with others only in a file larger than the cache. */
  private readonly cache: Records;
  private readonly isCached: Uint8Array;

  constructor(file: string, dimensions: number) {
    this.descriptor = openSync(file, "r");
    this.recordBytes = recordBytesFor(dimensions);
    this.isCached = new Uint8Array(Math.floor(CACHE_BYTES / this.recordBytes));
    this.cache = new Records(this.isCached.length, this.recordBytes);
  }

  /** How many whole records the file has now. */
  count(): number {
    return Math.floor(fstatSync(this.descriptor).size / this.recordBytes);
  }

  /** Gives nothing if the record is damaged or is another passage's. The vector is valid until the next call. */
  read(hash: number, place: number): StoredVector | undefined {
    const { cache, isCached, recordBytes } = this;
    const slot = place % isCached.length;
    if (!isCached[slot] || cache.hash(slot) !== hash) {
      isCached[slot] = 0;
      const length = readSync(this.descriptor, cache.bytes, slot * recordBytes, recordBytes, place * recordBytes);
      if (length < recordBytes || !cache.isIntact(slot) || cache.hash(slot) !== hash) return undefined;
      isCached[slot] = 1;
    }
    return cache.stored(slot);
  }

  /** Visits the intact records from one place up to another. Each vector is valid only during its visit. */
  forEach(from: number, to: number, visit: (hash: number, vector: PackedVector, place: number) => void): void {
    const { recordBytes } = this;
    const records = new Records(Math.max(0, Math.min(RECORDS_A_READ, to - from)), recordBytes);
    for (let first = from; first < to; first += RECORDS_A_READ) {
      const wanted = Math.min(RECORDS_A_READ, to - first) * recordBytes;
      const count = Math.floor(readSync(this.descriptor, records.bytes, 0, wanted, first * recordBytes) / recordBytes);
      for (let at = 0; at < count; at++) {
        if (records.isIntact(at)) visit(records.hash(at), records.vector(at), first + at);
      }
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
