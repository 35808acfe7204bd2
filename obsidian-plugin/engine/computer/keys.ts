import type { Device } from "../../../daemon/node/disk/device.js";
import { VaultFolder } from "../../../daemon/node/disk/vault-folder.js";
import { lendTokens, shareTokens } from "../../../daemon/node/git/sync/tokens.js";
import { disconnectModel, saveConnection, savedConnection } from "../../../daemon/node/llm/connect.js";
import { deviceLedger } from "../../../daemon/node/llm/ledger.js";
import { type PluginKeys, pluginKeys } from "../keys/index.js";
import type { RuntimeDeps } from "../runtime.js";

/** Spending goes into the daemon's ledger, so one daily cap holds for both. */
export async function computerKeys(deps: RuntimeDeps, device: Device): Promise<PluginKeys> {
  const keys = await pluginKeys(deps, {
    ledger: deviceLedger(device),
    deviceHome: {
      readConnection: () => savedConnection(device),
      saveConnection: (next) => (next ? saveConnection(device, next) : void disconnectModel(device)),
      saveTokens: (tokens) => shareTokens(device, new VaultFolder(deps.options.root!).root, tokens),
    },
  });
  lendTokens(device, keys.tokens);
  return keys;
}
