import type { DisplayText } from "../../core/i18n.js";
import type { FileAndReason, Progress } from "../../core/schemas.js";

/** Gives each indexed note the age that history says it has. It never holds up indexing. */
export interface NoteDates {
  readonly progress: Progress | undefined;
  /** Resolves once the notes that are indexed now have their ages. It does not throw. */
  update(): Promise<void>;
  /** Waits at most `ms`. If some dates may still be wrong, it says why. */
  waitForDates(ms: number): Promise<DisplayText | undefined>;
  warnings(): FileAndReason[];
  save(): Promise<void>;
  halt(): void;
  close(): Promise<void>;
}
