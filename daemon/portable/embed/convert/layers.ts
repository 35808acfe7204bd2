import { ELEMENT, type OnnxGraph } from "./onnx-graph.js";
import type { Weight } from "./safetensors.js";

/** Rounds a matrix to whole numbers within ±`range`, with one scale for each row. */
function quantise(matrix: Weight, range: number): { steps: Int8Array; scales: Float32Array } {
  const [rows = 0, width = 0] = matrix.shape;
  const steps = new Int8Array(rows * width);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const start = row * width;
    const values = matrix.values(start, start + width);
    let largest = 0;
    for (let i = 0; i < width; i++) largest = Math.max(largest, Math.abs(values[i]!));
    const scale = largest / range || 1;
    scales[row] = scale;
    for (let i = 0; i < width; i++) steps[start + i] = Math.round(values[i]! / scale);
  }
  return { steps, scales };
}

export function lookUp(graph: OnnxGraph, table: Weight, ids: string): string {
  const [rows = 0] = table.shape;
  const { steps, scales } = quantise(table, 127);
  const found = graph.op("Cast", [graph.op("Gather", [graph.constant(steps, table.shape), ids])], {
    to: ELEMENT.float,
  });
  return graph.op("Mul", [found, graph.op("Gather", [graph.constant(scales, [rows, 1]), ids])]);
}

/** Weights use seven bits and not eight, because processors without VNNI add two products in 16 bits, and a full range overflows there. */
const WEIGHT_RANGE = 63;

/** Multiplies by a weight matrix in whole numbers. */
export function linear(graph: OnnxGraph, input: string, weight: Weight): string {
  const [outputs = 0, inputs = 0] = weight.shape;
  const { steps, scales } = quantise(weight, WEIGHT_RANGE);
  const transposed = new Int8Array(steps.length);
  for (let row = 0; row < outputs; row++) {
    for (let column = 0; column < inputs; column++) transposed[column * outputs + row] = steps[row * inputs + column]!;
  }
  // The runtime picks one scale for a whole text, so a single huge token would flatten all the others.
  // Bringing each token to the same peak first gives each its own scale.
  const largest = graph.op("ReduceMax", [graph.op("Abs", [input]), graph.integers([-1])]);
  const peak = graph.op("Max", [largest, graph.constant(Float32Array.of(1e-12))]);
  const matrix = [graph.constant(transposed, [inputs, outputs]), graph.constant(scales)];
  return graph.op("Mul", [graph.op("DynamicQuantizeMatMul", [graph.op("Div", [input, peak]), ...matrix]), peak]);
}

/** Rows `from` to `to` of a matrix: one of several projections that were trained as one. */
export function rowsOf({ shape: [, width = 0], values }: Weight, from: number, to: number): Weight {
  const offset = from * width;
  return {
    shape: [to - from, width],
    values: (start = 0, end = (to - from) * width) => values(offset + start, offset + end),
  };
}

export function normalise(graph: OnnxGraph, input: string, epsilon: number, ...gainAndBias: Weight[]): string {
  const constants = gainAndBias.map((weight) => graph.constant(weight.values()));
  return graph.op("LayerNormalization", [input, ...constants], { axis: -1, epsilon: { float: epsilon } });
}

/** 0, 1, 2 and so on, one number for each token. */
export function positions(graph: OnnxGraph): string {
  const length = graph.op("Gather", [graph.op("Shape", [graph.tokenIds]), graph.integers([1], [])]);
  return graph.op("Range", [graph.integers([0], []), length, graph.integers([1], [])]);
}
