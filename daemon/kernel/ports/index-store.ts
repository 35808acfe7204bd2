import type { SegmentFile } from "../../core/index/segment.js";

/**
 * Keeps the index's segments between runs. A segment is written once and never changed, and any set of segments is a
 * valid index, so processes can share a store with no lock. Any call may throw, and any bytes may be wrong, because the
 * index checks all that it reads.
 */
export interface IndexStore {
  /** The most bytes of notes that one segment may hold. Building one takes about five times that in memory. */
  readonly maxSegmentSize: number;
  /** The names of the segments that were written whole. */
  list(): Promise<string[]>;
  open(name: string): Promise<SegmentFile>;
  write(name: string, bytes: Uint8Array): Promise<void>;
  remove(name: string): Promise<void>;
}
