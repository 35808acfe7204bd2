import type { DailyFormat } from "../../../daemon/core/notes/daily-notes.js";
import type { VaultPath } from "../../../daemon/core/vault/paths.js";

export interface ListedFile {
  path: VaultPath;
  size: number;
  modifiedMs: number;
  /** True if Obsidian's settings exclude it. */
  isExcluded: boolean;
}

/** The vault through Obsidian's API, which only the main thread can reach. */
export interface VaultApi {
  /** Gives one page of the vault's files, and an empty page after the last. A `start` of 0 begins a new listing. */
  list(start: number): ListedFile[];
  /** Reads notes when the app is next idle. A note that cannot be read gives undefined. */
  read(paths: VaultPath[]): Promise<(string | undefined)[]>;
  /** Reads the names of daily notes with Obsidian's own copy of Moment.js. */
  dailyDates(paths: VaultPath[], formats: DailyFormat[]): (string | undefined)[];
}
