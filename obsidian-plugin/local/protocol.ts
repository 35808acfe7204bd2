import type { DailyFormat } from "../../daemon/core/notes/daily-notes.js";
import type { RecallRequest } from "../../daemon/core/recall/schemas.js";
import type { Progress } from "../../daemon/core/schemas.js";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import type { Output } from "../../daemon/features/api.js";

export interface IndexOptions {
  /** The name of the IndexedDB database. */
  cache: string;
  isPhone: boolean;
}

export interface ListedFile {
  path: VaultPath;
  size: number;
  modifiedMs: number;
  /** True if Obsidian's settings exclude it. */
  isExcluded: boolean;
}

/** What the worker does for the main thread. */
export interface EngineApi {
  /** Brings the index up to date, and gives the number of notes left out. `folder` is Notewell's own folder. */
  sweep(options: IndexOptions, folder: string, dailyFormats: DailyFormat[]): Promise<number>;
  recall(request: RecallRequest): Promise<Output<"recall">>;
}

/** What the main thread does for the worker, which cannot reach Obsidian's API. */
export interface VaultApi {
  /** Gives one page of the vault's files, and an empty page after the last. A `start` of 0 begins a new listing. */
  list(start: number): ListedFile[];
  /** Reads notes when the app is next idle. A note that cannot be read gives undefined. */
  read(paths: VaultPath[], progress: Progress | undefined): Promise<(string | undefined)[]>;
  /** Reads the names of daily notes with Obsidian's own copy of Moment.js. */
  dailyDates(paths: VaultPath[], formats: DailyFormat[]): (string | undefined)[];
}
