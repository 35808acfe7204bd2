import PQueue from "p-queue";
import type { DisplayText } from "../../core/i18n.js";
import { Catalog } from "../../core/index/catalog.js";
import { bytesOf } from "../../core/index/records.js";
import { fileInMemory, Segment } from "../../core/index/segment.js";
import { MEGABYTE } from "../../core/limits.js";
import { causeOf } from "../../core/system-errors.js";
import type { Layout } from "../../core/vault/layout.js";
import type { VaultPath } from "../../core/vault/paths.js";
import { Pace } from "../pace.js";
import type { IndexStore } from "../ports/index-store.js";
import { buildMerged, type Merge, nextMerge } from "./merge.js";
import { indexMessages } from "./messages.js";

/** A smaller segment stays in memory until `save`, so that typing does not write a file for each of the editor's saves. */
const SAVED_AT_ONCE_BYTES = MEGABYTE / 2;
/** A merge up to this size is finished before closing, so that segments do not pile up where no daemon ever runs. */
export const SHORT_MERGE_BYTES = 8 * MEGABYTE;

/**
 * A catalog together with the store that holds its segments.
 *
 * The store has no list of current segments and no record of deletions. A later segment's row replaces an earlier one's,
 * and the first scan then compares every row with the vault. So whatever a crash or another process leaves there, the
 * worst result is that some files are indexed again.
 */
export class StoredIndex {
  readonly catalog: Catalog;
  /** Why the last write failed. The segment then answers from memory. */
  saveFailure: DisplayText | undefined;
  /** Queries and changes to the catalog take turns here. */
  private readonly turns = new PQueue({ concurrency: 1 });
  private readonly writes = new PQueue({ concurrency: 1 });
  private readonly unsaved = new Map<Segment, Uint32Array>();
  private lastNumber = 0;
  private merging: Promise<void> | undefined;
  private isClosing = false;

  private constructor(
    private readonly store: IndexStore,
    layout: Layout,
  ) {
    this.catalog = new Catalog(layout);
  }

  /** Segments that are damaged, or of another format, are deleted. */
  static async open(store: IndexStore, layout: Layout): Promise<StoredIndex> {
    const [index, pace] = [new StoredIndex(store, layout), new Pace()];
    const openSegment = async (name: string) => {
      const file = await store.open(name).catch(() => undefined);
      return file && Segment.open(name, file, layout.folder).catch(() => file.close());
    };
    // A phone's storage is slow to answer, so all the segments are asked for at once.
    const names = (await store.list().catch(() => [])).sort();
    for (const [name, opening] of new Map(names.map((each) => [each, openSegment(each)]))) {
      const segment = await opening;
      if (segment) index.catalog.add(segment);
      else await store.remove(name).catch(() => undefined);
      index.lastNumber = Math.max(index.lastNumber, parseInt(name, 10) || 0);
      if (pace.isDue) await pace.pause();
    }
    return index;
  }

  /** The catalog does not change until `use` has finished. */
  read<T>(use: (catalog: Catalog) => Promise<T>): Promise<T> {
    return this.turns.add(() => use(this.catalog));
  }

  /** Adds a built segment, and gives the paths that are new or whose text has changed. */
  add(words: Uint32Array): Promise<VaultPath[]> {
    return this.addSegment(words, ({ files }) =>
      files.flatMap((file) =>
        file && this.catalog.files.get(file.path)?.contentHash !== file.contentHash ? file.path : [],
      ),
    );
  }

  remove(paths: VaultPath[]): Promise<void> {
    return this.change(() => this.catalog.remove(paths));
  }

  /** Merges segments in the background, if there are any that need it. */
  startMerging(maxSize: number): void {
    // A merge fails if it meets damage, which the next scan repairs.
    this.merging ??= this.mergeAll(Math.min(maxSize, this.store.maxSegmentSize))
      .catch(() => undefined)
      .finally(() => (this.merging = undefined));
  }

  async save(): Promise<void> {
    await Promise.all([...this.unsaved.keys()].map((segment) => this.write(segment)));
  }

  async close(): Promise<void> {
    this.isClosing = true;
    // Saving comes first, in case the process is killed while it waits for the merge.
    await this.save();
    await this.merging;
    await this.save();
    await this.writes.onIdle();
    await this.turns.add(() => this.catalog.segments.forEach(({ file }) => file.close()));
  }

  private async mergeAll(maxSize: number): Promise<void> {
    const { segments, layout } = this.catalog;
    for (let merge: Merge | undefined; !this.isClosing && (merge = nextMerge(segments, maxSize));) {
      const isLong = merge.size > SHORT_MERGE_BYTES;
      const words = await buildMerged(merge, layout, () => this.isClosing && isLong);
      if (!words) return;
      const sources = new Set<unknown>(merge.segments);
      await this.addSegment(words, (segment) => {
        // A file that was changed or deleted during the merge must not get its old row back.
        for (const file of segment.files) {
          if (file && !sources.has(this.catalog.files.get(file.path)?.segment)) segment.remove(file.row);
        }
      });
    }
  }

  /** `beforeAdding` sees the catalog exactly as it is when the segment goes in. */
  private async addSegment<T>(words: Uint32Array, beforeAdding: (segment: Segment) => T): Promise<T> {
    // Names sort by age. The random part keeps two processes from choosing the same one.
    const name = `${String(++this.lastNumber).padStart(10, "0")}-${Math.random().toString(36).slice(2, 10)}`;
    const segment = await Segment.open(name, fileInMemory(words), this.catalog.layout.folder);
    const result = await this.change(() => {
      const seen = beforeAdding(segment);
      this.catalog.add(segment);
      this.unsaved.set(segment, words);
      if (words.byteLength >= SAVED_AT_ONCE_BYTES) void this.write(segment);
      return seen;
    });
    // Waiting keeps a slow disk from filling the memory with segments.
    await this.writes.onIdle();
    return result;
  }

  private change<T>(apply: () => T): Promise<T> {
    return this.turns.add(() => {
      const result = apply();
      for (const segment of this.catalog.takeEmptySegments()) void this.discard(segment);
      return result;
    });
  }

  private write(segment: Segment): Promise<void> {
    return this.writes.add(async () => {
      const words = this.unsaved.get(segment);
      if (!words) return;
      try {
        await this.store.write(segment.name, bytesOf(words));
        segment.file = await this.store.open(segment.name);
        this.unsaved.delete(segment);
        if (this.unsaved.size === 0 || words.byteLength >= SAVED_AT_ONCE_BYTES) this.saveFailure = undefined;
      } catch (error) {
        this.saveFailure = indexMessages.cannotSave({ cause: causeOf(error) });
      }
    });
  }

  private discard(segment: Segment): Promise<void> {
    return this.writes.add(async () => {
      segment.file.close();
      // If this fails, the next start finds the segment empty again.
      if (!this.unsaved.delete(segment)) await this.store.remove(segment.name).catch(() => undefined);
    });
  }
}
