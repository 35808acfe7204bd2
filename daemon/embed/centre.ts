import { normalised } from "../core/recall/vectors.js";
import type { Encoder } from "./encoder.js";
import { PROBES } from "./probes.js";

/**
 * What all of a model's vectors have in common. One model gives unrelated texts a cosine of 0.0 and another 0.7;
 * with this taken out, both give about 0, and recall can tell when nothing fits.
 */
export async function measureCentre(encode: Encoder): Promise<number[]> {
  const vectors = [];
  for (const text of PROBES) vectors.push(await encode(text, text.length < 45 ? "query" : "passage"));
  return [...vectors.reduce((sum, vector) => sum.map((value, i) => value + vector[i]!))].map(
    (sum) => sum / PROBES.length,
  );
}

export function centred(vector: Float32Array, centre: number[]): Float32Array {
  return normalised(vector.map((value, i) => value - centre[i]!));
}
