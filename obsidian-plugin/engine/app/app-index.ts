import type { VaultPath } from "../../../daemon/core/vault/paths.js";
import { Indexer } from "../../../daemon/kernel/indexing/indexer.js";
import type { Watcher, WatchEvents } from "../../../daemon/kernel/ports/watcher.js";
import { within } from "../../../daemon/kernel/within.js";
import type { RuntimeDeps } from "../runtime.js";
import { ObsidianNoteSource, type Privacy } from "./note-source.js";
import { SegmentDatabase } from "./segment-database.js";
import type { VaultConfig } from "./vault-config.js";

/** Background work waits this long once the index is open, so that the first recall has the worker to itself. */
const HEAD_START_MS = 1000;
/** A hidden file that changes alone, such as Obsidian's list of excluded files, is noticed this soon. */
const CONFIG_CHECK_MS = 60_000;

/** The index in IndexedDB, kept equal to the vault by Obsidian's events. */
export class AppIndex {
  readonly indexer: Indexer;
  private watching: WatchEvents | undefined;
  private indexedVersion: number;

  constructor(
    { host, options }: RuntimeDeps,
    private readonly config: VaultConfig,
    privacy: Privacy = {},
  ) {
    this.indexedVersion = config.version;
    const source = new ObsidianNoteSource(host, config, privacy);
    this.indexer = new Indexer(source, new SegmentDatabase(options.cache, options.isPhone), undefined, {
      formats: () => config.dailyFormats,
      datesOf: (paths, formats) => host.dailyDates(paths, formats),
    });
    source.isStrict = true;
  }

  async filesChanged(paths: VaultPath[]): Promise<void> {
    for (const path of paths) this.changed(path);
    await this.config.reread();
    this.followConfig();
  }

  /** Other settings can change which files are searched, and how. */
  followConfig(): void {
    if (this.indexedVersion === this.config.version) return;
    this.indexedVersion = this.config.version;
    this.changed("");
  }

  watch(events: WatchEvents): Watcher {
    this.watching = events;
    const closed = new AbortController();
    const timer = setInterval(() => void this.filesChanged([]), CONFIG_CHECK_MS);
    const pause = () =>
      within(HEAD_START_MS, new Promise((resolve) => closed.signal.addEventListener("abort", resolve)));
    return {
      ready: this.indexer.settled().then(() => closed.signal.aborted || pause()),
      missesNothing: true,
      close: () => {
        this.watching = undefined;
        clearInterval(timer);
        return Promise.resolve(closed.abort());
      },
    };
  }

  private changed(path: VaultPath): void {
    if (this.watching) this.watching.changed(path);
    else void this.indexer.refresh(path);
  }
}
