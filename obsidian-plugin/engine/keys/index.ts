import { detailOf, NotewellError } from "../../../daemon/core/errors.js";
import type { SpendingLedger } from "../../../daemon/kernel/ports/model.js";
import type { Models } from "../../../daemon/kernel/ports/models.js";
import type { State } from "../../../daemon/kernel/ports/state.js";
import { httpAddressOf, requireHttpAddress, requireSendable } from "../../../daemon/portable/git/transport/address.js";
import { sendNetwork } from "../../../daemon/portable/llm/send-network.js";
import { stateLedger } from "../../../daemon/portable/llm/state-ledger.js";
import type { DeviceApi } from "../device-api.js";
import type { RuntimeDeps } from "../runtime.js";
import { keyMessages } from "./messages.js";
import { modelSetup } from "./model-setup.js";
import { PluginModels } from "./plugin-models.js";
import { type DeviceHome, Secrets } from "./secrets.js";

/** Spending is kept in a ledger, or in the device's state. `saveState` resolves once that would survive a crash. */
type Spending = { ledger: SpendingLedger } | { deviceState: State; saveState?: () => Promise<void> };

export interface PluginKeys {
  api: Omit<DeviceApi, "conversationFolders" | "watchConversations">;
  models: Models;
  /** The token for a remote's address, if the user gave one for its server. */
  tokenFor: (address: string) => string | undefined;
  /** Every token, by its server's origin. */
  tokens: () => Record<string, string>;
}

function originToSave(address: string, token: string | undefined): string {
  try {
    const parsed = requireHttpAddress(address);
    if (token) requireSendable(parsed, token);
    return parsed.origin;
  } catch (error) {
    throw new NotewellError("invalid", keyMessages.tokenNotSaved({ cause: detailOf(error) }));
  }
}

/** The model's key and the sync tokens of the plugin, on a computer or a phone. Model calls go through Obsidian. */
export async function pluginKeys(
  { host }: Pick<RuntimeDeps, "host">,
  parts: Spending & { deviceHome?: DeviceHome; now?: () => Date },
): Promise<PluginKeys> {
  const secrets = await Secrets.load(host, parts.deviceHome);
  const network = sendNetwork((request) => host.send(request));
  const ledger = "ledger" in parts ? parts.ledger : stateLedger(parts.deviceState, parts.saveState);
  const models = new PluginModels({ network, store: secrets }, ledger, parts.now);
  const tokenFor = (address: string) => secrets.tokens[httpAddressOf(address)?.origin ?? ""];

  const api: PluginKeys["api"] = {
    ...modelSetup(secrets, network, models),
    async setSyncToken(address, typed) {
      const token = typed?.trim() || undefined;
      await secrets.setToken(originToSave(address, token), token);
    },
    hasSyncToken: (address) => Promise.resolve(tokenFor(address) !== undefined),
    async shareKeysWithDaemon() {
      if (!(await secrets.share())) throw new NotewellError("unavailable", keyMessages.noDaemonHere());
    },
  };
  return { api, models, tokenFor, tokens: () => secrets.tokens };
}
