import * as z from "zod";
import { linear, lookUp, normalise, positions, rowsOf } from "./layers.js";
import { OnnxGraph } from "./onnx-graph.js";
import type { Weights } from "./safetensors.js";

export const bertConfig = z.object({
  model_type: z.literal("bert"),
  num_hidden_layers: z.number(),
  num_attention_heads: z.number(),
  hidden_act: z.literal("gelu"),
  layer_norm_eps: z.number(),
  position_embedding_type: z.literal("absolute").optional(),
});

/** The graph takes one unpadded text at a time, so it needs no padding mask. */
export function bert(config: z.infer<typeof bertConfig>, weights: Weights): Uint8Array {
  const graph = new OnnxGraph();
  const add = (left: string, right: string) => graph.op("Add", [left, right]);
  const norm = (input: string, name: string) =>
    normalise(graph, input, config.layer_norm_eps, weights(`${name}.weight`), weights(`${name}.bias`));
  const dense = (input: string, name: string) =>
    add(linear(graph, input, weights(`${name}.weight`)), graph.constant(weights(`${name}.bias`).values()));

  const words = lookUp(graph, weights("embeddings.word_embeddings.weight"), graph.tokenIds);
  const places = lookUp(graph, weights("embeddings.position_embeddings.weight"), positions(graph));
  const firstSegment = graph.constant(rowsOf(weights("embeddings.token_type_embeddings.weight"), 0, 1).values());
  let state = norm(add(add(words, places), firstSegment), "embeddings.LayerNorm");
  for (let i = 0; i < config.num_hidden_layers; i++) {
    const layer = `encoder.layer.${i}`;
    const projections = ["query", "key", "value"].map((part) => dense(state, `${layer}.attention.self.${part}`));
    const attended = graph.op("MultiHeadAttention", projections, { num_heads: config.num_attention_heads });
    state = norm(add(state, dense(attended, `${layer}.attention.output.dense`)), `${layer}.attention.output.LayerNorm`);
    const widened = graph.op("Gelu", [dense(state, `${layer}.intermediate.dense`)]);
    state = norm(add(state, dense(widened, `${layer}.output.dense`)), `${layer}.output.LayerNorm`);
  }
  return graph.encode(state);
}
