import { SignTable } from "./sign-table.js";
import { signsOf } from "./signs.js";

/** A unit vector in a quarter of the space: `steps[i] * scale` is its i-th value. */
export interface PackedVector {
  steps: Int8Array;
  scale: number;
}

export function pack(vector: Float32Array): PackedVector {
  const scale = Math.fround(vector.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) / 127) || 1;
  return { steps: Int8Array.from(vector, (value) => Math.round(value / scale)), scale };
}

export const unpack = ({ steps, scale }: PackedVector) => new Float32Array(steps).map((step) => step * scale);

/** The cosine of a packed vector with a unit vector. */
export const cosineOf = ({ steps, scale }: PackedVector, query: Float32Array) =>
  dot(query, steps, 0, steps.length) * scale;

export function sumOf(vectors: Float32Array[]): Float32Array {
  return vectors.reduce((sum, vector) => sum.map((value, i) => value + vector[i]!));
}

export function normalised(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

/** A vector inside a longer array. Making a view of it would cost nearly as much as comparing it. */
export interface StoredVector extends PackedVector {
  start: number;
}

/** Gives the vector at a place in a store, or nothing if that is not this passage's. It is valid until the next call. */
export type ReadVector = (hash: number, place: number) => StoredVector | undefined;

const IN_MEMORY = -1;

/** Passage embeddings by passage hash. Of a stored vector only the signs stay in memory, and the rest is read on demand. */
export class VectorIndex {
  /** The vectors that no store holds. */
  readonly unsaved = new Map<number, PackedVector>();
  private table: SignTable;

  constructor(
    readonly dimensions: number,
    private readonly read: ReadVector = () => undefined,
  ) {
    this.table = new SignTable(dimensions);
  }

  get size(): number {
    return this.table.size;
  }

  has(hash: number): boolean {
    return this.table.placeOf(hash) !== undefined;
  }

  set(hash: number, vector: PackedVector): void {
    this.unsaved.set(hash, vector);
    this.table.set(hash, vector.steps, IN_MEMORY);
  }

  /** Replaces the stored vectors with those of the table, which the store may go on adding to. */
  useTable(table: SignTable): void {
    this.table = table;
    for (const [hash, { steps }] of this.unsaved) table.set(hash, steps, IN_MEMORY);
  }

  keepOnly(hashes: ReadonlySet<number>): void {
    this.table.keepOnly(hashes);
    for (const hash of this.unsaved.keys()) if (!hashes.has(hash)) this.unsaved.delete(hash);
  }

  /**
   * Yields hashes by Hamming distance from the query's signs. The order is rough, but costs far less than comparing the
   * vectors.
   */
  nearestFirst(query: Float32Array): Generator<number> {
    return this.table.nearestFirst(signsOf(query));
  }

  /** The cosine with a unit vector, or 0 if the passage is not embedded yet. */
  similarity(hash: number, query: Float32Array): number {
    const vector = this.stored(hash);
    return vector ? dot(query, vector.steps, vector.start, this.dimensions) * vector.scale : 0;
  }

  /** A copy, for comparing with many queries. */
  vectorOf(hash: number): PackedVector | undefined {
    const vector = this.stored(hash);
    return vector && { steps: vector.steps.slice(vector.start, vector.start + this.dimensions), scale: vector.scale };
  }

  private stored(hash: number): StoredVector | undefined {
    const place = this.table.placeOf(hash);
    if (place === undefined) return undefined;
    return place === IN_MEMORY ? { ...this.unsaved.get(hash)!, start: 0 } : this.read(hash, place);
  }
}

function dot(query: Float32Array, steps: Int8Array, start: number, length: number): number {
  // Two sums, so that each addition need not wait for the one before it.
  let even = 0;
  let odd = 0;
  let i = 0;
  for (; i + 3 < length; i += 4) {
    const at = (start + i) | 0;
    even = even + query[i]! * steps[at]! + query[i + 2]! * steps[at + 2]!;
    odd = odd + query[i + 1]! * steps[at + 1]! + query[i + 3]! * steps[at + 3]!;
  }
  for (; i < length; i++) {
    if (i % 2 === 0) even += query[i]! * steps[start + i]!;
    else odd += query[i]! * steps[start + i]!;
  }
  return even + odd;
}
