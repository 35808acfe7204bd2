import type { Release } from "../../../daemon/kernel/ports/locks.js";
import { pluginKeys } from "../keys/index.js";
import type { OpenVault, Runtime, RuntimeDeps } from "../runtime.js";
import { appMessages } from "./messages.js";
import { rejecting } from "./no-computer.js";
import { openVault } from "./open-vault.js";
import { openForSearch } from "./search-only.js";
import { deviceRecords } from "./this-device.js";

export interface AppRuntime extends Runtime {
  /** Opens the vault in a way that writes nothing to it, and that needs no repository. */
  openForSearch(): Promise<OpenVault>;
}

/** Keeps out an engine from before the plugin was reloaded. The lock ends with its worker. */
function claim(name: string): Promise<Release | undefined> {
  return new Promise((resolve) => {
    const unlocked = () => resolve(() => Promise.resolve());
    // An app that has no Web Locks has one window, and so one engine.
    if (!globalThis.navigator?.locks) return unlocked();
    const held: Promise<unknown> = navigator.locks
      .request(name, { ifAvailable: true }, (lock) =>
        lock ? new Promise<void>((end) => resolve(async () => void (end(), await held))) : resolve(undefined),
      )
      .catch(unlocked);
  });
}

/** The engine on Obsidian's API alone. */
export async function appRuntime(deps: RuntimeDeps): Promise<AppRuntime> {
  const records = await deviceRecords(deps.host);
  const { deviceState } = records;
  const keys = await pluginKeys(deps, {
    deviceState,
    saveState: () => deviceState.save(),
    ...(deps.now && { now: deps.now }),
  });
  return {
    isComputer: false,
    device: {
      ...keys.api,
      conversationFolders: () => Promise.resolve([]),
      watchConversations: rejecting(appMessages.transcriptsNeedComputer),
    },
    impliedChoices: () => Promise.resolve(undefined),
    hasDaemon: async () => !deps.options.isPhone && (await deps.host.hasDaemon()),
    claim: () => claim(deps.options.cache),
    open: (choices) => openVault(deps, { ...records, keys }, choices),
    openForSearch: () => openForSearch(deps),
  };
}
