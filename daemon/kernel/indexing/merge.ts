import { IndexedNote } from "../../core/index/indexed-note.js";
import { SegmentBuilder } from "../../core/index/segment-builder.js";
import type { Segment } from "../../core/index/segment.js";
import type { Layout } from "../../core/vault/layout.js";
import { Pace } from "../pace.js";
import { ROW_BYTES } from "./batches.js";

/** This many segments of about one size become one. A note is thus indexed again only a few times in its life. */
const FAN_IN = 4;
const SMALLEST_TIER_BYTES = 16 * 1024;

export interface Merge {
  segments: Segment[];
  /** The bytes of their current files. */
  size: number;
}

function sizesOf({ files, columns }: Segment): { current: number; removed: number } {
  const sizes = { current: 0, removed: 0 };
  files.forEach((file, row) => (sizes[file ? "current" : "removed"] += ROW_BYTES + columns.sizes[row]!));
  return sizes;
}

/**
 * Chooses the next segments to rebuild as one, smallest first. Every save makes a segment and every query reads them
 * all, so they are kept few. A segment that is mostly removed files is rebuilt by itself, to free the disk.
 */
export function nextMerge(segments: Segment[], maxSize: number): Merge | undefined {
  const sized = segments
    .flatMap((segment) => (segment.isDamaged ? [] : { segment, ...sizesOf(segment) }))
    .sort((a, b) => a.current - b.current);
  const tierOf = (size: number) => Math.max(0, Math.floor(Math.log(size / SMALLEST_TIER_BYTES) / Math.log(FAN_IN)));
  for (const [at, { segment, current, removed }] of sized.entries()) {
    const peers = sized.slice(at).filter((other) => tierOf(other.current) === tierOf(current));
    let room = maxSize;
    const fitting = peers.filter((peer) => (room -= peer.current) >= 0);
    if (fitting.length >= FAN_IN) {
      return {
        segments: fitting.map((peer) => peer.segment),
        size: fitting.reduce((sum, each) => sum + each.current, 0),
      };
    }
    if (current <= maxSize && removed > current + SMALLEST_TIER_BYTES) return { segments: [segment], size: current };
  }
  return undefined;
}

/** Builds one segment from the notes that the others store. It gives nothing if it is cancelled. */
export async function buildMerged({ segments, size }: Merge, layout: Layout, isCancelled: () => boolean) {
  const [builder, pace] = [new SegmentBuilder(layout, size), new Pace()];
  // The lists are read as they change, so a file that is removed before its turn is left out.
  for (const { files } of segments) {
    for (const file of files) {
      if (isCancelled()) return undefined;
      if (file) await pace.run(builder.add(file, file instanceof IndexedNote ? await file.readStored() : undefined));
      if (pace.isDue) await pace.pause();
    }
  }
  return pace.run(builder.finish());
}
