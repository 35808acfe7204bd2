import type { DisplayText } from "../../../core/i18n.js";
import type { BuiltInHistory } from "../../../portable/git/history/index.js";
import type { BuiltInHost } from "../../../portable/git/host.js";
import type { Send } from "../../../portable/send.js";
import type { SyncPlatform } from "../platform.js";

export interface BuiltInSyncOptions {
  send: Send;
  /** The token for a remote's address, if the user has given one. */
  tokenFor(address: string): string | undefined | Promise<string | undefined>;
  /** False while no sync should begin unasked, as when the app is in the background. */
  mayRun?: (() => boolean) | undefined;
  /** Why this device does not sync. If it is set, the network is never used. */
  offReason?: DisplayText | undefined;
}

// UNFINISHED
export declare function builtInSync(
  host: BuiltInHost,
  history: BuiltInHistory,
  options: BuiltInSyncOptions,
): SyncPlatform;
