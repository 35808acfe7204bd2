import { NotewellError } from "../../../daemon/core/errors.js";
import { type Connection, DEFAULTS, withoutKey } from "../../../daemon/kernel/model/connection.js";
import type { Models } from "../../../daemon/kernel/ports/models.js";
import { connect } from "../../../daemon/portable/llm/connect.js";
import type { DestinationOptions } from "../../../daemon/portable/llm/destination.js";
import type { ModelNetwork } from "../../../daemon/portable/llm/host.js";
import { OPENAI, PRESETS } from "../../../daemon/portable/llm/presets.js";
import type { ModelChoice, ModelSetup } from "../device-api.js";
import { keyMessages } from "./messages.js";
import { inPluginWords, rethrowInPluginWords } from "./plugin-models.js";
import type { Secrets } from "./secrets.js";

const LABELS: Record<string, string> = {
  deepseek: "DeepSeek",
  qwen: "Qwen",
  kimi: "Kimi",
  glm: "GLM",
  openrouter: "OpenRouter",
  ollama: "Ollama",
  "lm-studio": "LM Studio",
};

const modelPresets: ModelSetup["modelPresets"] = () => [
  { name: "anthropic", label: "Anthropic", baseUrl: DEFAULTS.baseUrl, needsKey: true },
  { name: "openai", label: "OpenAI", baseUrl: OPENAI.baseUrl, needsKey: true },
  ...Object.entries(PRESETS).map(([name, { baseUrl, variable }]) => ({
    name,
    label: LABELS[name] ?? name,
    baseUrl,
    needsKey: variable !== undefined,
  })),
];

/** A field that was left empty counts as not given. */
const given = (text: string | undefined) => text?.trim() || undefined;

function serverOf(choice: ModelChoice, saved: Connection | undefined): DestinationOptions {
  const { api } = choice;
  const [preset, baseUrl, key] = [choice.preset, choice.baseUrl, choice.key].map(given);
  if (preset === "anthropic") return { api: preset, baseUrl };
  if (preset === "openai" || (!preset && api === "openai")) {
    return { api: "openai", baseUrl: baseUrl ?? OPENAI.baseUrl };
  }
  if (!preset && !api && !baseUrl) return key ? { api: saved?.api, baseUrl: saved?.baseUrl } : {};
  // The preset of a server that people run themselves would drop the key.
  const local = key ? modelPresets().find(({ name, needsKey }) => name === preset && !needsKey) : undefined;
  return local ? { api: "openai", baseUrl: baseUrl ?? local.baseUrl } : { api, preset, baseUrl };
}

export function modelSetup(secrets: Secrets, network: ModelNetwork, models: Models): ModelSetup {
  return {
    modelPresets,

    connectedModel: () =>
      Promise.resolve().then(() => {
        const saved = secrets.read();
        return saved && { ...withoutKey(saved), keptBy: secrets.keptBy };
      }),

    async connectModel(choice) {
      const { dailyCap } = choice;
      if (dailyCap !== undefined && !(Number.isFinite(dailyCap) && dailyCap >= 0)) {
        throw new NotewellError("invalid", keyMessages.badCap());
      }
      const saved = secrets.read();
      // The settings never show the saved key, so an empty field keeps it, but only for the same address.
      const ask = (server: string) =>
        given(choice.key) ?? (server === saved?.baseUrl ? saved.key : network.isNearby(server) ? "none" : undefined);
      const options = { ...serverOf(choice, saved), model: given(choice.model), dailyCap };
      const { notices } = await connect({ network, store: secrets }, options, { ask }).catch(rethrowInPluginWords);
      return notices.map(inPluginWords);
    },

    async testModel() {
      const opened = await models.open();
      if (!opened) throw new NotewellError("unavailable", keyMessages.noModel());
      await opened.model.ask({ tier: "cheap", system: "Answer in one word.", messages: ["Say OK."], maxTokens: 16 });
    },

    disconnectModel: () => secrets.disconnect(),
  };
}
