import type { VaultPath } from "../../../daemon/core/vault/paths.js";
import { Indexer } from "../../../daemon/kernel/indexing/indexer.js";
import type { NoteSource } from "../../../daemon/kernel/ports/note-source.js";
import type { Watcher, WatchEvents } from "../../../daemon/kernel/ports/watcher.js";
import type { RuntimeDeps } from "../runtime.js";
import { ObsidianNoteSource } from "./note-source.js";
import { SegmentDatabase } from "./segment-database.js";
import type { VaultConfig } from "./vault-config.js";

/** The index in IndexedDB, kept equal to the vault by Obsidian's events. */
export class AppIndex {
  readonly indexer: Indexer;
  private watching: WatchEvents | undefined;
  private indexedVersion: number;

  constructor(
    { host, options }: RuntimeDeps,
    private readonly config: VaultConfig,
    followPrivateFiles: NonNullable<NoteSource["followPrivateFiles"]>,
  ) {
    this.indexedVersion = config.version;
    const source = new ObsidianNoteSource(host, config, followPrivateFiles);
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
    return { ready: Promise.resolve(), close: () => Promise.resolve((this.watching = undefined)) };
  }

  private changed(path: VaultPath): void {
    if (this.watching) this.watching.changed(path);
    else void this.indexer.refresh(path);
  }
}
