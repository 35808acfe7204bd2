import * as z from "zod";
import { type Connection, isOnThisMachine } from "../../kernel/model/connection.js";
import type { ModelNetwork } from "./host.js";
import { type Listing, readListing, rootOf, validEntries } from "./server-lists.js";

const engineModel = z.object({
  id: z.string(),
  owned_by: z.enum(["llamacpp", "vllm", "sglang", "koboldcpp"]),
  aliases: z.array(z.string()).catch([]),
});
/** Ollama lists its cloud's models too, and some gateways imitate its list, but neither has weights on disk. */
const ollamaModel = z.object({
  name: z.string(),
  digest: z.string().regex(/^[\da-f]{64}$/),
  size: z.number().min(1e6),
  details: z.object({ format: z.enum(["gguf", "safetensors"]) }),
  remote_host: z.literal("").optional(),
});
const lmStudioModel = z.object({
  id: z.string(),
  compatibility_type: z.enum(["gguf", "mlx"]),
  quantization: z.string().min(1),
});

/** Where each kind of server lists its models, and whether that list shows it to run a model itself. */
const LISTS: Record<string, (list: Listing, model: string) => boolean> = {
  "/v1/models": ({ data }, model) => {
    const own = validEntries(engineModel, data);
    // With one model loaded, llama.cpp answers to any name.
    const isOnly = own[0]?.owned_by === "llamacpp" && (data as unknown[]).length === 1;
    return isOnly || own.some(({ id, aliases }) => [id, ...aliases].includes(model));
  },
  "/api/tags": ({ models }, model) =>
    validEntries(ollamaModel, models).some(({ name }) => [model, `${model}:latest`].includes(name)),
  "/api/v0/models": ({ data }, model) => validEntries(lmStudioModel, data).some(({ id }) => id === model),
};

/**
 * Which of these models the server says that it runs itself. An address on this machine is not enough, since a gateway
 * there passes calls on to a paid service. Undefined if the server cannot say now.
 */
export async function findLocalModels(
  { api, baseUrl, key }: Connection,
  models: string[],
  network: ModelNetwork,
): Promise<string[] | undefined> {
  if (!isOnThisMachine(baseUrl)) return [];
  const local = new Set<string>();
  for (const [path, runs] of Object.entries(LISTS)) {
    if (local.size === models.length) break;
    const list = await readListing((api === "openai" ? rootOf(baseUrl) : baseUrl) + path, key, network);
    if (!list) return undefined;
    for (const model of models) if (runs(list, model)) local.add(model);
  }
  return models.filter((model) => local.has(model));
}
