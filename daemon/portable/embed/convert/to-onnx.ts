import * as z from "zod";
import { EmbeddingError } from "../embedding-error.js";
import { embedMessages } from "../messages.js";
import { bert, bertConfig } from "./bert.js";
import { modernBert, modernBertConfig } from "./modernbert.js";
import { readSafetensors } from "./safetensors.js";

const encoderConfig = z.discriminatedUnion("model_type", [bertConfig, modernBertConfig]);

/** Turns published weights into a small ONNX model, so that a model needs no export and the user no Python. */
export function toOnnx(config: unknown, safetensors: Uint8Array, maxTokens: number): Uint8Array {
  const parsed = encoderConfig.safeParse(config);
  if (!parsed.success) throw new EmbeddingError(embedMessages.unsupportedModel());
  const weights = readSafetensors(safetensors);
  return parsed.data.model_type === "bert" ? bert(parsed.data, weights) : modernBert(parsed.data, weights, maxTokens);
}
