import * as z from "zod";
import { linear, lookUp, normalise, positions, rowsOf } from "./layers.js";
import { OnnxGraph } from "./onnx-graph.js";
import type { Weights } from "./safetensors.js";

export const modernBertConfig = z.object({
  model_type: z.literal("modernbert"),
  hidden_size: z.number(),
  intermediate_size: z.number(),
  num_hidden_layers: z.number(),
  num_attention_heads: z.number(),
  hidden_activation: z.enum(["silu", "gelu"]),
  norm_eps: z.number(),
  global_attn_every_n_layers: z.number(),
  local_attention: z.number(),
  global_rope_theta: z.number(),
  local_rope_theta: z.number(),
  attention_bias: z.literal(false),
  mlp_bias: z.literal(false),
  norm_bias: z.literal(false),
});
type Config = z.infer<typeof modernBertConfig>;

/** The graph takes one unpadded text at a time, so it needs no padding mask. */
export function modernBert(config: Config, weights: Weights, maxTokens: number): Uint8Array {
  const graph = new OnnxGraph();
  const { hidden_size: width, intermediate_size: inner } = config;
  const norm = (input: string, name: string) => normalise(graph, input, config.norm_eps, weights(`${name}.weight`));
  const global = { rotate: rotation(graph, config, config.global_rope_theta, maxTokens), mask: [] };
  const local = {
    rotate: rotation(graph, config, config.local_rope_theta, maxTokens),
    // The mask is the operator's sixth input; an empty name skips an optional one.
    mask: ["", "", windowMask(graph, config.local_attention / 2)],
  };

  let state = norm(lookUp(graph, weights("embeddings.tok_embeddings.weight"), graph.tokenIds), "embeddings.norm");
  for (let i = 0; i < config.num_hidden_layers; i++) {
    const layer = `layers.${i}`;
    const { rotate, mask } = i % config.global_attn_every_n_layers === 0 ? global : local;
    const attending = i === 0 ? state : norm(state, `${layer}.attn_norm`);
    const joined = weights(`${layer}.attn.Wqkv.weight`);
    const project = (part: number) => linear(graph, attending, rowsOf(joined, part * width, (part + 1) * width));
    const attended = graph.op("MultiHeadAttention", [rotate(project(0)), rotate(project(1)), project(2), ...mask], {
      num_heads: config.num_attention_heads,
    });
    state = graph.op("Add", [state, linear(graph, attended, weights(`${layer}.attn.Wo.weight`))]);

    const widening = norm(state, `${layer}.mlp_norm`);
    const gated = weights(`${layer}.mlp.Wi.weight`);
    const signal = linear(graph, widening, rowsOf(gated, 0, inner));
    const active =
      config.hidden_activation === "silu"
        ? graph.op("QuickGelu", [signal], { alpha: { float: 1 } })
        : graph.op("Gelu", [signal]);
    const passed = graph.op("Mul", [active, linear(graph, widening, rowsOf(gated, inner, 2 * inner))]);
    state = graph.op("Add", [state, linear(graph, passed, weights(`${layer}.mlp.Wo.weight`))]);
  }
  return graph.encode(norm(state, "final_norm"));
}

function rotation(graph: OnnxGraph, config: Config, theta: number, maxTokens: number): (input: string) => string {
  const pairs = config.hidden_size / config.num_attention_heads / 2;
  const angle = (cell: number) => Math.floor(cell / pairs) / theta ** ((cell % pairs) / pairs);
  const tables = [Math.cos, Math.sin].map((wave) =>
    graph.constant(
      Float32Array.from({ length: maxTokens * pairs }, (_, cell) => wave(angle(cell))),
      [maxTokens, pairs],
    ),
  );
  const firstPosition = graph.integers([0]);
  return (input) => graph.op("RotaryEmbedding", [input, firstPosition, ...tables]);
}

/** Added to attention scores, it hides the tokens further than `reach` away. */
function windowMask(graph: OnnxGraph, reach: number): string {
  const all = positions(graph);
  const across = graph.op("Reshape", [all, graph.integers([1, 1, 1, -1])]);
  const down = graph.op("Reshape", [all, graph.integers([1, 1, -1, 1])]);
  const far = graph.op("Greater", [graph.op("Abs", [graph.op("Sub", [across, down])]), graph.integers([reach])]);
  return graph.op("Where", [far, graph.constant(Float32Array.of(-1e4)), graph.constant(Float32Array.of(0))]);
}
