import { hexToBytes } from "@noble/hashes/utils.js";
import { ID_BYTES, idAt, viewOf, withChecksum } from "./ids.js";

export interface IndexEntry {
  id: string;
  offset: number;
  crc: number;
}

const SIGNATURE = 0xff744f63;
const FAN_OUT = 8;
const IDS = FAN_OUT + 256 * 4;
const LARGE = 0x80000000;

/** A pack's index, searched as it is stored, because a map of its ids would take several times the memory. */
export class PackIndex {
  readonly count: number;
  private readonly view: DataView;
  private sortedOffsets: Float64Array | undefined;

  private constructor(private readonly bytes: Uint8Array) {
    this.view = viewOf(bytes);
    this.count = this.view.getUint32(IDS - 4);
  }

  /** Undefined unless the bytes are a whole index of version 2. */
  static read(bytes: Uint8Array): PackIndex | undefined {
    if (bytes.length < IDS || viewOf(bytes).getUint32(0) !== SIGNATURE || bytes[7] !== 2) return undefined;
    const index = new PackIndex(bytes);
    return bytes.length >= IDS + index.count * (ID_BYTES + 8) + 2 * ID_BYTES ? index : undefined;
  }

  offsetOf(id: Uint8Array): number | undefined {
    let low = id[0] === 0 ? 0 : this.view.getUint32(FAN_OUT + (id[0]! - 1) * 4);
    let high = this.view.getUint32(FAN_OUT + id[0]! * 4);
    while (low < high) {
      const middle = (low + high) >>> 1;
      let order = 0;
      for (let at = 0; at < ID_BYTES && order === 0; at++) order = this.bytes[IDS + middle * ID_BYTES + at]! - id[at]!;
      if (order === 0) return this.offsetAt(middle);
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    return undefined;
  }

  /** Where the entry at an offset ends. It is undefined for the last one. */
  offsetAfter(offset: number): number | undefined {
    const offsets = this.offsets();
    let [low, high] = [0, offsets.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (offsets[middle]! <= offset) low = middle + 1;
      else high = middle;
    }
    return offsets[low];
  }

  get lastOffset(): number {
    return this.offsets().at(-1) ?? 0;
  }

  /** In the pack's order. */
  entries(): IndexEntry[] {
    return Array.from({ length: this.count }, (_, at) => ({
      id: idAt(this.bytes, IDS + at * ID_BYTES),
      crc: this.view.getUint32(IDS + this.count * ID_BYTES + at * 4),
      offset: this.offsetAt(at),
    })).sort((a, b) => a.offset - b.offset);
  }

  private offsets(): Float64Array {
    return (this.sortedOffsets ??= Float64Array.from({ length: this.count }, (_, at) => this.offsetAt(at)).sort());
  }

  private offsetAt(at: number): number {
    const table = IDS + this.count * (ID_BYTES + 4);
    const offset = this.view.getUint32(table + at * 4);
    return offset < LARGE ? offset : Number(this.view.getBigUint64(table + this.count * 4 + (offset - LARGE) * 8));
  }
}

/** For a pack that was held in memory, and so is too small to need the table of large offsets. */
export function writeIndex(entries: IndexEntry[], packChecksum: string): Uint8Array {
  const sorted = [...entries].sort((a, b) => (a.id < b.id ? -1 : 1));
  const bytes = new Uint8Array(IDS + sorted.length * (ID_BYTES + 8));
  const view = viewOf(bytes);
  view.setUint32(0, SIGNATURE);
  view.setUint32(4, 2);
  for (const [at, { id, crc, offset }] of sorted.entries()) {
    bytes.set(hexToBytes(id), IDS + at * ID_BYTES);
    view.setUint32(IDS + sorted.length * ID_BYTES + at * 4, crc);
    view.setUint32(IDS + sorted.length * (ID_BYTES + 4) + at * 4, offset);
  }
  for (let first = 0, count = 0; first < 256; first++) {
    while (count < sorted.length && bytes[IDS + count * ID_BYTES] === first) count++;
    view.setUint32(FAN_OUT + first * 4, count);
  }
  return withChecksum([bytes, hexToBytes(packChecksum)]);
}
