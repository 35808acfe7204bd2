import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import type { InferenceSession } from "onnxruntime-node";
import { normalised } from "../../core/recall/vectors.js";
import type { TextRole } from "../../kernel/ports/embedder.js";
import { EmbeddingError } from "./embedding-error.js";
import { embedMessages } from "./messages.js";
import { MODEL_FILES, type ModelCard } from "./model-card.js";

const MAX_THREADS = 4;

export type Encoder = (text: string, role: TextRole) => Promise<Float32Array>;
export type EncoderOptions = Pick<ModelCard, "pooling" | "prefixes" | "maxTokens">;

export async function loadRuntime() {
  try {
    return (await import("onnxruntime-node")).default;
  } catch {
    throw new EmbeddingError(embedMessages.noRuntime({ platform: process.platform, arch: process.arch }));
  }
}

export async function loadEncoder(folder: string, options: EncoderOptions): Promise<Encoder> {
  const runtime = await loadRuntime();
  const json = async (file: string) => JSON.parse(await readFile(join(folder, file), "utf8")) as object;
  const tokenizer = new Tokenizer(await json(MODEL_FILES.tokenizer), await json(MODEL_FILES.tokenizerConfig));
  const session = await runtime.InferenceSession.create(join(folder, MODEL_FILES.onnx), {
    intraOpNumThreads: Math.min(MAX_THREADS, availableParallelism()),
    logSeverityLevel: 3,
    // A thread that spins while it waits takes a core from the daemon. On a busy machine, it doubles the time of a run.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  });

  // Each run takes one text, so no time is spent on padding and a vector never depends on the rest of a batch.
  return async (text, role) => {
    const all = tokenizer.encode(options.prefixes[role] + text).ids;
    const ids = all.length > options.maxTokens ? [...all.slice(0, options.maxTokens - 1), all.at(-1)!] : all;
    const inputs: Record<string, number[]> = { input_ids: ids, attention_mask: ids.map(() => 1) };
    const feeds = session.inputNames.map((name) => {
      const values = BigInt64Array.from(inputs[name] ?? ids.map(() => 0), BigInt);
      return [name, new runtime.Tensor("int64", values, [1, ids.length])] as const;
    });
    const outputs = await session.run(Object.fromEntries(feeds));
    return pooled((outputs.sentence_embedding ?? outputs[session.outputNames[0]!])!, options);
  };
}

function pooled(output: InferenceSession.OnnxValueMapType[string], { pooling }: EncoderOptions): Float32Array {
  const values = output.data as Float32Array;
  const vector = new Float32Array(output.dims.at(-1)!);
  const end = pooling === "first" ? vector.length : values.length;
  for (let i = 0; i < end; i++) vector[i % vector.length]! += values[i]!;
  return normalised(vector);
}
