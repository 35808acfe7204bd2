import type { NodeHost } from "../../../node/adapters.js";
import { addNotice } from "../../../node/disk/notices.js";
import { recentArrivals } from "../../../node/git/sync/recent-arrivals.js";
import type { SyncPlatform } from "../platform.js";
import { GitSyncer } from "../portable/git-syncer.js";
import { staleSaveGuard } from "../portable/stale-saves.js";
import { gitClone } from "./git-clone.js";

export function syncPlatform({ vault, device, repository }: NodeHost): SyncPlatform {
  return {
    openSyncer: async (deps) =>
      new GitSyncer({
        ...deps,
        clone: gitClone(vault, device, await repository.open()),
        deviceId: () => device.id,
        settings: vault.settingsFile,
      }),
    staleSaveGuard: staleSaveGuard(
      async () => recentArrivals(await repository.open()),
      (path, reason) => addNotice(vault, path, reason),
    ),
  };
}
