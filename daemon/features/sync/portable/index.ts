import type { BuiltInHistory } from "../../../portable/git/history/index.js";
import type { BuiltInHost } from "../../../portable/git/host.js";
import type { SyncPlatform } from "../platform.js";
import { builtInClone, type BuiltInSyncOptions } from "./built-in-clone.js";
import { builtInArrivals } from "./built-in-files.js";
import { GitSyncer } from "./git-syncer.js";
import { addNotice } from "./record.js";
import { staleSaveGuard } from "./stale-saves.js";

export { UNKNOWN_DEVICE } from "../runner.js";
export type { BuiltInSyncOptions } from "./built-in-clone.js";

/** Sync with no git program, over HTTPS. */
export function builtInSync(host: BuiltInHost, history: BuiltInHistory, options: BuiltInSyncOptions): SyncPlatform {
  const arrivals = builtInArrivals(host);
  const clone = builtInClone(host, history, arrivals, options);
  const { deviceId, settings } = host;
  return {
    openSyncer: (deps) => Promise.resolve(new GitSyncer({ ...deps, clone, deviceId, settings })),
    staleSaveGuard: staleSaveGuard(
      () => Promise.resolve(arrivals),
      (path, reason) => addNotice(clone.record, { path, reason }, host.now()),
    ),
  };
}
