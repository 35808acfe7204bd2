import type { Edit } from "../../../daemon/core/changes/overlay.js";
import type { DailyFormat } from "../../../daemon/core/notes/daily-notes.js";
import type { VaultPath } from "../../../daemon/core/vault/paths.js";
import type { Listing } from "../../../daemon/portable/storage.js";

/** `id` stays with a file or folder that Obsidian renames, for as long as the app is open. */
export type ListedFile = [path: VaultPath, size: number, modifiedMs: number, id: number];

export interface FilePage {
  files: ListedFile[];
  /** Pass it to `listMore`. It is absent on the last page. */
  rest?: number;
}

export interface Stats {
  isFolder: boolean;
  size: number;
  modifiedMs: number;
  /** True if Obsidian's own list has it under exactly this name. */
  isListed: boolean;
}

/** The vault through Obsidian's API, which only the main thread can reach. */
export interface VaultApi {
  /** The visible files at or below a path, from Obsidian's own list. It touches no file. */
  list(scope: VaultPath): FilePage;
  listMore(rest: number): FilePage;
  /** Whether that list has a file under exactly this name. */
  isListed(path: VaultPath): boolean;
  /** The visible folders, each with its id. */
  folders(): [path: VaultPath, id: number][];
  /** Reads notes when the app is next idle. A note that cannot be read gives undefined. */
  read(paths: VaultPath[]): Promise<(string | undefined)[]>;
  /** Reads the names of daily notes with Obsidian's own copy of Moment.js. */
  dailyDates(paths: VaultPath[], formats: DailyFormat[]): (string | undefined)[];

  /** This and the calls below reach hidden files too. */
  stat(path: string): Promise<Stats | undefined>;
  /** Undefined if there is no such file. */
  readFile(path: string): Promise<Uint8Array | undefined>;
  /** A missing folder is empty. */
  listFolder(folder: string): Promise<Listing>;
  makeFolder(folder: string): Promise<void>;
  /** A kill can leave the file cut short. */
  writeFile(path: string, bytes: Uint8Array, mode: "replace" | "append"): Promise<void>;
  /** It fails if `to` exists. */
  renameFile(from: string, to: string): Promise<void>;
  removeFile(path: string): Promise<void>;
  /** Makes an edit to a file that was just seen to hold `before`. It gives false if an editor has saved since. */
  editFile(edit: Edit): Promise<boolean>;

  /** The app's local storage for this vault, which no sync copies. */
  loadLocal(key: string): unknown;
  saveLocal(key: string, value: unknown): void;
  /** `location` names the vault's folder in each way that the app does. `usesObsidianSync` is absent if it does not tell. */
  surroundings(): { location: string; usesObsidianSync: boolean | undefined };
}
