import type { DailyFormat } from "../../core/notes/daily-notes.js";
import type { VaultPath } from "../../core/vault/paths.js";

/** How the vault names its daily notes. */
export interface DailyNotes {
  /** The formats that are set now. It does not throw. */
  formats(): DailyFormat[];
  /** For each path, in order, the day that it names as YYYY-MM-DD, if it names one. */
  datesOf(paths: VaultPath[], formats: DailyFormat[]): Promise<(string | undefined)[]>;
}
