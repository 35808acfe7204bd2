import { bandsByDistance, signWordsFor, writeSigns } from "./signs.js";

/** One row for each vector. The arrays may be longer than the rows in use. */
export interface SignColumns {
  /** A removed row holds NaN, which equals no hash. */
  hashes: Float64Array;
  /** Where the store keeps the whole vector. */
  places: Int32Array;
  signs: Int32Array;
}

/** Room that is never written takes no memory, so a table starts with plenty and seldom has to be copied. */
export function columnsFor(rows: number, dimensions: number): SignColumns {
  const room = Math.ceil(1.5 * rows) + 256;
  return {
    hashes: new Float64Array(room),
    places: new Int32Array(room),
    signs: new Int32Array(room * signWordsFor(dimensions)),
  };
}

/** What a rough search needs of each vector, by passage hash. It takes under 70 bytes a row at 384 dimensions. */
export class SignTable {
  size = 0;
  /** A hash table with linear probing, of row numbers plus one. A `Map` would take several times the memory. */
  private slots = new Int32Array(0);

  constructor(
    readonly dimensions: number,
    public columns = columnsFor(0, dimensions),
    /** This includes removed rows. */
    public rowCount = 0,
  ) {
    this.fillSlots();
  }

  placeOf(hash: number): number | undefined {
    const row = this.rowOf(hash);
    return row < 0 ? undefined : this.columns.places[row];
  }

  set(hash: number, steps: Int8Array, place: number): void {
    if (this.rowCount === this.columns.hashes.length) this.reserve(this.rowCount + 1);
    const slot = this.slotOf(hash);
    if (this.slots[slot] === 0) {
      this.slots[slot] = ++this.rowCount;
      this.size++;
    }
    const row = this.slots[slot]! - 1;
    this.columns.hashes[row] = hash;
    this.columns.places[row] = place;
    writeSigns(steps, this.columns.signs, row * signWordsFor(this.dimensions));
  }

  /** Makes room for this many rows in all. */
  reserve(rows: number): void {
    const { columns, rowCount, dimensions } = this;
    if (rows <= columns.hashes.length) return;
    this.columns = columnsFor(rows, dimensions);
    this.columns.hashes.set(columns.hashes.subarray(0, rowCount));
    this.columns.places.set(columns.places.subarray(0, rowCount));
    this.columns.signs.set(columns.signs.subarray(0, rowCount * signWordsFor(dimensions)));
    this.fillSlots();
  }

  delete(hash: number): void {
    const row = this.rowOf(hash);
    if (row < 0) return;
    this.columns.hashes[row] = NaN;
    this.size--;
  }

  keepOnly(hashes: ReadonlySet<number>): void {
    for (const hash of this.columns.hashes.subarray(0, this.rowCount)) if (!hashes.has(hash)) this.delete(hash);
  }

  *nearestFirst(query: Int32Array): Generator<number> {
    for (const rows of bandsByDistance(this.columns.signs, this.rowCount, query)) {
      for (const row of rows) if (!Number.isNaN(this.columns.hashes[row])) yield this.columns.hashes[row]!;
    }
  }

  private rowOf(hash: number): number {
    return this.slots[this.slotOf(hash)]! - 1;
  }

  /** The slot that holds the hash, or else the empty one where it belongs. */
  private slotOf(hash: number): number {
    const { slots } = this;
    const { hashes } = this.columns;
    let slot = this.firstSlotOf(hash);
    while (slots[slot] !== 0 && hashes[slots[slot]! - 1] !== hash) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }

  private firstSlotOf(hash: number): number {
    return Math.imul(hash ^ (hash / 2 ** 32), 0x9e3779b1) >>> (Math.clz32(this.slots.length) + 1);
  }

  private fillSlots(): void {
    const { hashes } = this.columns;
    const slots = (this.slots = new Int32Array(2 ** Math.ceil(Math.log2(1.25 * hashes.length))));
    this.size = 0;
    for (let row = 0; row < this.rowCount; row++) {
      if (Number.isNaN(hashes[row])) continue;
      let slot = this.firstSlotOf(hashes[row]!);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = row + 1;
      this.size++;
    }
  }
}
