import * as z from "zod";
import type { Connection } from "../../kernel/model/connection.js";
import type { ModelNetwork } from "./host.js";

const TIMEOUT_MS = 3000;

type Server = Pick<Connection, "baseUrl" | "key">;

export const validEntries = <T>(schema: z.ZodType<T>, list: unknown): T[] =>
  Array.isArray(list) ? list.flatMap((each) => schema.safeParse(each).data ?? []) : [];

const listing = z.record(z.string(), z.unknown()).catch({});
export type Listing = z.infer<typeof listing>;

/** The pages that a kind of server has of its own are beside `/v1`, not under it. */
export const rootOf = (baseUrl: string) => baseUrl.replace(/\/v1$/, "");

/** What the server answers at this address. Undefined if it cannot say now. */
export async function readListing(url: string, key: string, network: ModelNetwork): Promise<Listing | undefined> {
  const headers = { authorization: `Bearer ${key}` };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const reply = await network.request(url, { method: "GET", headers, signal }).catch(() => undefined);
  // llama.cpp answers 503 while it loads its model.
  if (!reply || reply.status === 503) return undefined;
  try {
    return listing.parse(JSON.parse(reply.text));
  } catch {
    return {};
  }
}

/** The names of the chat models that a server with OpenAI's protocol offers. */
export async function listModels({ baseUrl, key }: Server, network: ModelNetwork): Promise<string[]> {
  const list = await readListing(`${baseUrl}/models`, key, network);
  const names = validEntries(z.object({ id: z.string().min(1) }), list?.data).map(({ id }) => id);
  return names.filter((name) => !/embed/i.test(name));
}

const size = z.number().int().positive();
const lmStudio = z.object({ id: z.string(), loaded_context_length: size });
const vllm = z.object({ id: z.string(), max_model_len: size });
const ollama = z.object({ name: z.string(), context_length: size });
const llamaCpp = z.object({ n_ctx: size });

/** Where each kind of server gives the window that it runs a model with, which is often less than the model allows. */
const WINDOWS: Record<string, (list: Listing, model: string) => number | undefined> = {
  "/props": (props) => llamaCpp.safeParse(props.default_generation_settings).data?.n_ctx,
  "/api/ps": ({ models }, model) =>
    validEntries(ollama, models).find(({ name }) => [model, `${model}:latest`].includes(name))?.context_length,
  "/api/v0/models": ({ data }, model) =>
    validEntries(lmStudio, data).find(({ id }) => id === model)?.loaded_context_length,
  "/v1/models": ({ data }, model) => validEntries(vllm, data).find(({ id }) => id === model)?.max_model_len,
};

/** Asks a server on the user's own network for its models' windows. Ollama and LM Studio know only a loaded model's. */
export async function withWindows(connection: Connection, network: ModelNetwork): Promise<Connection> {
  const { api, baseUrl, key, cheap, strong } = connection;
  if (api !== "openai" || !network.isNearby(baseUrl)) return connection;
  const found = new Map<string, number>();
  for (const [path, windowIn] of Object.entries(WINDOWS)) {
    const list =
      found.has(cheap) && found.has(strong) ? undefined : await readListing(rootOf(baseUrl) + path, key, network);
    if (!list) break;
    for (const model of [cheap, strong]) {
      const window = windowIn(list, model);
      if (window) found.set(model, window);
    }
  }
  if (found.size === 0) return connection;
  return { ...connection, windows: { ...connection.windows, ...Object.fromEntries(found) } };
}
