import type { DisplayText } from "../../core/i18n.js";
import type { VaultPath } from "../../core/vault/paths.js";

export interface WatchEvents {
  /** Something at or below the path may have changed. An event is only a hint, so the receiver checks the disk. */
  changed(path: VaultPath): void;
  failed(problem: DisplayText): void;
}

export interface Watcher {
  /** Changes from before this resolves may not be reported. */
  ready: Promise<unknown>;
  /** True if every change since the engine was made is reported or indexed, even before `ready`. */
  missesNothing?: boolean;
  close(): Promise<void>;
}
