import { createStore, delMany, getMany, keys, set, setMany, type UseStore } from "idb-keyval";
import QuickLRU from "quick-lru";
import type { SegmentFile } from "../../../daemon/core/index/segment.js";
import { MEGABYTE } from "../../../daemon/core/limits.js";
import type { IndexStore } from "../../../daemon/kernel/ports/index-store.js";

const PAGE_BYTES = 16 * 1024;
const PAGES_PER_WRITE = 256;
/** A phone ends an app that takes too much memory, and may end it at any time, so its segments are smaller. */
const SIZES = {
  phone: { segment: 8 * MEGABYTE, cache: 24 * MEGABYTE },
  computer: { segment: 32 * MEGABYTE, cache: 64 * MEGABYTE },
};
/** The cache would lose all its pages to one read of this many, such as a large note or the columns. */
const MAX_CACHED_READ_PAGES = 32;

type Page = Promise<Uint8Array | undefined>;

const pageKey = (name: string, page: number) => `${name}/${page}`;
const segmentOf = (key: string) => key.split("/")[0]!;

/**
 * Keeps segments in the app's IndexedDB, which no sync copies to another device. A segment is stored as numbered pages.
 * Its bare name is written last, and marks it as whole.
 */
export class SegmentDatabase implements IndexStore {
  readonly maxSegmentSize: number;
  /** A read from IndexedDB is slow, and one draft is searched again and again as it is written. */
  private readonly cache: QuickLRU<string, Page>;
  private batch: { keys: string[]; pages: Promise<(Uint8Array | undefined)[]> } | undefined;
  private opened: UseStore | undefined;

  constructor(
    private readonly name: string,
    isPhone: boolean,
  ) {
    const sizes = isPhone ? SIZES.phone : SIZES.computer;
    this.maxSegmentSize = sizes.segment;
    // This cache holds up to twice its `maxSize`.
    this.cache = new QuickLRU({ maxSize: sizes.cache / PAGE_BYTES / 2 });
  }

  /** Also deletes the pages that an interrupted write left behind. */
  async list(): Promise<string[]> {
    const all = await this.use((store) => keys<string>(store));
    const names = new Set(all.filter((key) => key === segmentOf(key)));
    const orphans = all.filter((key) => !names.has(segmentOf(key)));
    if (orphans.length > 0) await this.use((store) => delMany(orphans, store));
    return [...names];
  }

  open(name: string): Promise<SegmentFile> {
    return Promise.resolve({ read: (start, length) => this.read(name, start, length), close: () => undefined });
  }

  async write(name: string, bytes: Uint8Array): Promise<void> {
    let pages: [string, Uint8Array][] = [];
    for (let start = 0; start < bytes.length; start += PAGE_BYTES) {
      pages.push([pageKey(name, start / PAGE_BYTES), bytes.slice(start, start + PAGE_BYTES)]);
      if (pages.length < PAGES_PER_WRITE && start + PAGE_BYTES < bytes.length) continue;
      await this.use((store) => setMany(pages, store));
      pages = [];
    }
    await this.use((store) => set(name, true, store));
  }

  remove(name: string): Promise<void> {
    // "0" is the character after "/", so the range holds the name and its pages.
    const pages = IDBKeyRange.bound(`${name}/`, `${name}0`, false, true) as unknown as IDBValidKey;
    return this.use((store) => delMany([name, pages], store));
  }

  private async read(name: string, start: number, length: number): Promise<Uint8Array> {
    const first = Math.floor(start / PAGE_BYTES);
    const count = Math.ceil((start + length) / PAGE_BYTES) - first;
    const pages = Array.from({ length: count }, (_, at) => this.page(pageKey(name, first + at), count));
    const bytes = new Uint8Array(length);
    for (const [at, page] of (await Promise.all(pages)).entries()) {
      if (!page) throw new Error("a page is missing");
      const offset = (first + at) * PAGE_BYTES - start;
      bytes.set(page.subarray(Math.max(0, -offset), length - offset), Math.max(0, offset));
    }
    return bytes;
  }

  private page(key: string, pagesInRead: number): Page {
    const page = this.cache.get(key) ?? this.load(key);
    if (pagesInRead <= MAX_CACHED_READ_PAGES && !this.cache.has(key)) this.cache.set(key, page);
    return page;
  }

  /** The pages that a query asks for together are read in one transaction, which costs far more than a page. */
  private load(key: string): Page {
    if (!this.batch) {
      const wanted: string[] = [];
      const pages = Promise.resolve().then(() => {
        this.batch = undefined;
        return this.use((store) => getMany<Uint8Array | undefined>(wanted, store));
      });
      this.batch = { keys: wanted, pages };
    }
    const at = this.batch.keys.push(key) - 1;
    return this.batch.pages.then((pages) => pages[at]);
  }

  /** An iPhone closes the database while the app is hidden, and does not always say so. So it is opened again once. */
  private async use<T>(work: (store: UseStore) => Promise<T>): Promise<T> {
    const store = (this.opened ??= createStore(this.name, "index"));
    try {
      return await work(store);
    } catch {
      if (this.opened === store) this.opened = createStore(this.name, "index");
      return work(this.opened);
    }
  }
}
