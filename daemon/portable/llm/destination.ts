import { NotewellError } from "../../core/errors.js";
import { type Api, type Connection, DEFAULTS } from "../../kernel/model/connection.js";
import type { Variables } from "./host.js";
import { llmMessages } from "./messages.js";
import { OPENAI, type Preset, PRESETS, serviceAt } from "./presets.js";

export interface DestinationOptions {
  api?: Api;
  preset?: string;
  baseUrl?: string;
}

/** A server, and the one variable whose key may be sent to it. */
export interface Destination extends Pick<Preset, "baseUrl" | "variable" | "models"> {
  api: Api;
}

/** Works out where the user wants to connect. If a key could be meant for either of two servers, it asks for more. */
export function destinationOf(
  { api, preset: name, baseUrl: given }: DestinationOptions,
  saved: Connection | undefined,
  env: Variables,
): Destination {
  const savedOpenAi = saved?.api === "openai" ? saved.baseUrl : undefined;
  if (name !== undefined) {
    const preset = Object.hasOwn(PRESETS, name) ? PRESETS[name] : undefined;
    if (!preset || api === "anthropic") {
      throw new NotewellError("invalid", llmMessages.badPreset({ names: Object.keys(PRESETS) }));
    }
    const { variable, models } = preset;
    return { api: "openai", baseUrl: addressOf(given ?? preset.baseUrl, "openai"), variable, models };
  }
  if (api === "openai") {
    // People keep other services' keys in `OPENAI_API_KEY`, and these two are the signs of it.
    const other = [env.OPENAI_BASE_URL?.trim(), savedOpenAi].find(
      (url) => url && !(urlOf(url) && serviceAt(url) === OPENAI),
    );
    if (given === undefined && other) throw new NotewellError("invalid", llmMessages.whichAddress(OPENAI));
    const baseUrl = addressOf(given ?? OPENAI.baseUrl, api);
    return { api, baseUrl, variable: OPENAI.variable, models: serviceAt(baseUrl)?.models };
  }
  if (api === undefined && given !== undefined && savedOpenAi) {
    throw new NotewellError("invalid", llmMessages.whichApi());
  }
  const baseUrl = addressOf(given ?? DEFAULTS.baseUrl, "anthropic");
  return { api: "anthropic", baseUrl, variable: "ANTHROPIC_API_KEY", models: DEFAULTS };
}

/** `URL.canParse` would do this, but iOS 16 lacks it. */
function urlOf(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}

/** Anthropic's SDK adds `/v1/messages` and OpenAI's `/chat/completions`, which people often give as part of the address. */
function addressOf(given: string, api: Api): string {
  const url = urlOf(given);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.search) {
    throw new NotewellError("invalid", llmMessages.badBaseUrl());
  }
  if (api === "anthropic") return url.origin + url.pathname.replace(/(?:\/v1(?:\/messages)?)?\/*$/, "");
  return url.origin + (url.pathname.replace(/(?:\/chat\/completions)?\/*$/, "") || "/v1");
}
