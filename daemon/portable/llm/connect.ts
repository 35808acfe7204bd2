import { NotewellError } from "../../core/errors.js";
import type { Message } from "../../core/i18n.js";
import { type Connection, connection, isOnThisMachine } from "../../kernel/model/connection.js";
import { AMPLE_WINDOW, windowOf } from "../../kernel/model/window.js";
import { type Destination, destinationOf, type DestinationOptions } from "./destination.js";
import type { ModelHost, ModelNetwork, Variables } from "./host.js";
import { llmMessages } from "./messages.js";
import { OPENAI } from "./presets.js";
import {
  type AskForPrice,
  localPriceNotices,
  type PriceOptions,
  unknownPriceNotices,
  withPrices,
} from "./price-setup.js";
import { listModels, withWindows } from "./server-lists.js";

export interface ConnectOptions extends DestinationOptions, PriceOptions {
  /** Sets both the cheap and the strong model. */
  model?: string;
  cheap?: string;
  strong?: string;
  dailyCap?: number;
  window?: number;
}

export type Connected = Pick<Connection, "api" | "baseUrl" | "cheap" | "strong" | "dailyCap"> & { notices: Message[] };

export interface KeySource {
  /** Asked if no variable holds the server's key. */
  ask: (server: string) => Promise<string | undefined> | string | undefined;
  /** The variables to take a key from, and the file that the user is told it is saved in. */
  variables?: { env: Variables; file: string };
}

const MAX_NAMES_SHOWN = 20;

/** Saves the settings and calls no model. A saved key stays with its address, and is never carried over to another. */
export async function connect(
  { network, store }: ModelHost,
  options: ConnectOptions,
  keys: KeySource,
  askForPrice?: AskForPrice,
): Promise<Connected> {
  const saved = store.read();
  const given = Object.keys(options).filter((name) => options[name as keyof ConnectOptions] !== undefined);
  const isTuning = saved && given.length > 0 && !given.some((name) => ["api", "preset", "baseUrl"].includes(name));
  const { base, notices } = isTuning
    ? { base: saved, notices: [] }
    : await newConnection(network, options, saved, keys);
  const chosen = connection.parse({
    ...base,
    cheap: options.cheap || options.model || base.cheap,
    strong: options.strong || options.model || base.strong,
    dailyCap: options.dailyCap ?? base.dailyCap,
    ...(options.window && { window: options.window, windows: undefined }),
  });
  const keepsModels = isTuning && chosen.cheap === saved.cheap && chosen.strong === saved.strong;
  const priced = await withPrices(chosen, options, network, keepsModels ? undefined : askForPrice);
  const next = await withWindows(priced, network);
  await store.save(next);
  const { api, baseUrl, cheap, strong, dailyCap } = next;
  if (baseUrl.startsWith("http:") && !isOnThisMachine(baseUrl)) notices.push(llmMessages.notEncrypted());
  notices.push(...unknownPriceNotices(next), ...localPriceNotices(next));
  for (const model of new Set([cheap, strong])) {
    const window = windowOf(next, model);
    if (window < AMPLE_WINDOW) notices.push(llmMessages.smallWindow({ model, window }));
  }
  return { api, baseUrl, cheap, strong, dailyCap, notices };
}

/** Takes a key afresh. Models and prices are kept only if the server is the same. */
async function newConnection(
  network: ModelNetwork,
  options: ConnectOptions,
  saved: Connection | undefined,
  keys: KeySource,
): Promise<{ base: Connection; notices: Message[] }> {
  const { env = {}, file = "" } = keys.variables ?? {};
  const destination = destinationOf(options, saved, env);
  const { api, baseUrl, variable } = destination;
  const key = await keyFor(destination, env, keys.ask);
  const notices = variable && env[variable]?.trim() ? [llmMessages.keySaved({ variable, file })] : [];
  if (saved?.baseUrl === baseUrl && saved.api === api) return { base: { ...saved, key, windows: undefined }, notices };
  const named = options.model || options.strong || options.cheap;
  let models = destination.models ?? (named ? { cheap: named, strong: named } : undefined);
  if (!models) {
    const [only, ...others] = await listModels({ baseUrl, key }, network);
    if (only && others.length > 0) {
      const names = [only, ...others].slice(0, MAX_NAMES_SHOWN);
      throw new NotewellError("invalid", llmMessages.whichModel({ baseUrl, names }));
    }
    if (!only && options.preset) throw new NotewellError("invalid", llmMessages.noModels({ baseUrl }));
    if (!only) notices.push(llmMessages.guessedModels());
    models = only ? { cheap: only, strong: only } : OPENAI.models;
  }
  const { cheap, strong } = models;
  return { base: connection.parse({ api, key, baseUrl, cheap, strong, dailyCap: saved?.dailyCap }), notices };
}

async function keyFor({ baseUrl, variable }: Destination, env: Variables, ask: KeySource["ask"]): Promise<string> {
  if (!variable) return "none";
  const key = env[variable]?.trim() || (await ask(baseUrl))?.trim() || (isOnThisMachine(baseUrl) ? "none" : undefined);
  if (!key) throw new NotewellError("invalid", llmMessages.noKey({ variable }));
  if (/[^!-~]/.test(key)) throw new NotewellError("invalid", llmMessages.badKey());
  return key;
}
