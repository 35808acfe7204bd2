import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import * as z from "zod";
import { measureCentres } from "./centre.js";
import { toOnnx } from "./convert/to-onnx.js";
import { pinOf } from "./default-model.js";
import { EmbeddingError } from "./embedding-error.js";
import { type EncoderOptions, loadEncoder } from "./encoder.js";
import { type FetchedModel, ONNX_EXPORTS, PUBLISHED } from "./fetch-model.js";
import { embedMessages } from "./messages.js";
import { MODEL_FILES, type ModelCard } from "./model-card.js";
import type { ModelFiles, ModelHost } from "./model-host.js";
import { PROBES } from "./probes.js";

const MAX_TOKENS = 512;

const poolingConfig = z.object({ pooling_mode_cls_token: z.boolean().optional() });
const lengthConfig = z.object({ max_seq_length: z.number().nullish() });
const promptConfig = z.object({ prompts: z.record(z.string(), z.string()).default({}) });

/** Writes into `folder` the files that running a model needs, and gives its card. */
export async function assemble(host: ModelHost, model: FetchedModel, folder: string): Promise<ModelCard> {
  // The published weights are let go before the model is loaded, so that memory need not hold both.
  const { id, usage, sizes } = await writeFiles(host.files, model, folder);
  return { id, ...usage, centres: await measureCentres(await loadEncoder(host, folder, usage)), sizes };
}

async function writeFiles(files: ModelFiles, { name, paths }: FetchedModel, folder: string) {
  const read = async (file: string) => {
    const bytes = await files.read(paths[file]!);
    const pinned = pinOf(name)?.files[file];
    if (!pinned || bytesToHex(sha256(bytes)) === pinned.sha256) return bytes;
    throw new EmbeddingError(embedMessages.notAsPublished({ file }));
  };
  const json = async (file: string): Promise<unknown> =>
    paths[file] ? JSON.parse(new TextDecoder().decode(await read(file))) : {};
  const sizes: ModelCard["sizes"] = {};
  const write = (file: string, bytes: Uint8Array) => {
    sizes[file] = bytes.length;
    return files.write(`${folder}/${file}`, bytes);
  };

  const missing = Object.keys(pinOf(name)?.files ?? {}).find((file) => !paths[file]);
  if (missing) throw new EmbeddingError(embedMessages.missingFile({ file: missing }));
  for (const file of [MODEL_FILES.tokenizerConfig, MODEL_FILES.tokenizer]) await write(file, await read(file));
  const usage = await usageOf(name, json);
  const exported = ONNX_EXPORTS.find((file) => paths[file]);
  const onnx = exported
    ? await read(exported)
    : toOnnx(await json(PUBLISHED.config), await read(PUBLISHED.weights), usage.maxTokens);
  await write(MODEL_FILES.onnx, onnx);
  const hash = sha256
    .create()
    .update(onnx)
    .update(utf8ToBytes(JSON.stringify([usage, PROBES])));
  return { id: bytesToHex(hash.digest()).slice(0, 16), usage, sizes };
}

async function usageOf(name: string, json: (file: string) => Promise<unknown>): Promise<EncoderOptions> {
  const { prompts } = promptConfig.parse(await json(PUBLISHED.prompts));
  // The E5 family needs these prefixes, but only its README says so.
  const usual = /(^|[-/\\])e5-/i.test(name) ? { query: "query: ", passage: "passage: " } : { query: "", passage: "" };
  return {
    pooling: poolingConfig.parse(await json(PUBLISHED.pooling)).pooling_mode_cls_token ? "first" : "mean",
    prefixes: { query: prompts.query ?? usual.query, passage: prompts.document ?? prompts.passage ?? usual.passage },
    maxTokens: Math.min(MAX_TOKENS, lengthConfig.parse(await json(PUBLISHED.length)).max_seq_length ?? MAX_TOKENS),
  };
}
