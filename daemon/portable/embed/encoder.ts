import { Tokenizer } from "@huggingface/tokenizers";
import type { Tensor } from "onnxruntime-web/wasm";
import { normalised } from "../../core/recall/vectors.js";
import type { TextRole } from "../../kernel/ports/embedder.js";
import { MODEL_FILES, type ModelCard } from "./model-card.js";
import { type ModelHost, readJson } from "./model-host.js";

export type Encoder = (text: string, role: TextRole) => Promise<Float32Array>;
export type EncoderOptions = Pick<ModelCard, "pooling" | "prefixes" | "maxTokens">;

export async function loadEncoder(host: ModelHost, folder: string, options: EncoderOptions): Promise<Encoder> {
  const json = (file: string) => readJson(host, `${folder}/${file}`);
  const tokenizer = new Tokenizer(await json(MODEL_FILES.tokenizer), await json(MODEL_FILES.tokenizerConfig));
  const session = await host.runtime.openSession(`${folder}/${MODEL_FILES.onnx}`);

  // Each run takes one text, so no time is spent on padding and a vector never depends on the rest of a batch.
  return async (text, role) => {
    const all = tokenizer.encode(options.prefixes[role] + text).ids;
    const ids = all.length > options.maxTokens ? [...all.slice(0, options.maxTokens - 1), all.at(-1)!] : all;
    const inputs: Record<string, number[]> = { input_ids: ids, attention_mask: ids.map(() => 1) };
    const feeds = session.inputNames.map((name) => {
      const values = BigInt64Array.from(inputs[name] ?? ids.map(() => 0), BigInt);
      return [name, new host.runtime.Tensor("int64", values, [1, ids.length])] as const;
    });
    const outputs = await session.run(Object.fromEntries(feeds));
    return pooled((outputs.sentence_embedding ?? outputs[session.outputNames[0]!])!, options);
  };
}

function pooled(output: Tensor, { pooling }: EncoderOptions): Float32Array {
  const values = output.data as Float32Array;
  const vector = new Float32Array(output.dims.at(-1)!);
  const end = pooling === "first" ? vector.length : values.length;
  for (let i = 0; i < end; i++) vector[i % vector.length]! += values[i]!;
  return normalised(vector);
}
