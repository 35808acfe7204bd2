import { normalised, sumOf } from "../../core/recall/vectors.js";
import { hasCjk } from "../../core/text/script.js";
import type { Encoder } from "./encoder.js";
import { PROBES } from "./probes.js";

const MAX_QUERY_PROBE_LENGTH = 45;

/**
 * The directions that a model gives to all English and to all Chinese text, at right angles to each other. One model
 * gives unrelated texts a cosine of 0.0 and another 0.7; with these taken out both give about 0, so recall can tell
 * when nothing fits, and a passage is no closer for being in the query's language.
 */
export async function measureCentres(encode: Encoder): Promise<number[][]> {
  const centres: number[][] = [];
  for (const isChinese of [false, true]) {
    const vectors = [];
    for (const text of PROBES.filter((probe) => hasCjk(probe) === isChinese)) {
      vectors.push(await encode(text, text.length < MAX_QUERY_PROBE_LENGTH ? "query" : "passage"));
    }
    centres.push([...centred(sumOf(vectors), centres)]);
  }
  return centres;
}

export function centred(vector: Float32Array, centres: number[][]): Float32Array {
  let rest = vector;
  for (const centre of centres) {
    const along = rest.reduce((sum, value, i) => sum + value * centre[i]!, 0);
    rest = rest.map((value, i) => value - along * centre[i]!);
  }
  return normalised(rest);
}
