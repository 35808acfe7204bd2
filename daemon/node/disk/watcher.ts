import { Worker } from "node:worker_threads";
import { causeOf } from "../../core/system-errors.js";
import { SETTINGS_PATH } from "../../core/vault/settings.js";
import { connectRpc } from "../../kernel/rpc.js";
import type { WatchEvents, WatchOrder } from "./folder-watcher.js";
import type { VaultFolder } from "./vault-folder.js";

/** The watcher runs on its own thread, so that it takes in events while the daemon is busy. */
export function watchVault(vault: VaultFolder, workerFile: string, events: WatchEvents): { close(): Promise<unknown> } {
  const order: WatchOrder = { root: vault.root, settingsFiles: [SETTINGS_PATH, vault.appSettingsPath()] };
  // By default, a thread reserves tens of megabytes for new objects.
  const resourceLimits = { maxYoungGenerationSizeMb: 2 };
  const worker = new Worker(workerFile, { workerData: order, execArgv: [], resourceLimits }).on("error", (error) =>
    events.failed(causeOf(error)),
  );
  connectRpc(events, {
    post: (packet) => worker.postMessage(packet),
    listen: (receive) => worker.on("message", receive),
  });
  return { close: () => worker.removeAllListeners("message").terminate() };
}
