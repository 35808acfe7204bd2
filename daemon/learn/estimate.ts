import { STRETCH_LENGTH } from "./stretch.js";
import type { Tier } from "./model.js";

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
}

const CHARACTERS_A_TOKEN = 3.5;
/** A guess, since it depends on what the user talks about. */
const SHARE_WORTH_READING = 0.3;
const USUAL_TOKENS = { cheap: { prompt: 600, reply: 100 }, strong: { prompt: 3000, reply: 1200 } };

export const costOf = ({ input, output }: Price, inTokens: number, outTokens: number) =>
  (input * inTokens + output * outTokens) / 1e6;

/** About what it costs to learn from this much of one conversation, measured as a model is shown it. */
export function estimateFor(length: number, prices: Record<Tier, Price>): number {
  const stretches = Math.ceil(length / STRETCH_LENGTH);
  const reading = (tier: Tier) =>
    costOf(
      prices[tier],
      length / CHARACTERS_A_TOKEN + stretches * USUAL_TOKENS[tier].prompt,
      stretches * USUAL_TOKENS[tier].reply,
    );
  return reading("cheap") + SHARE_WORTH_READING * reading("strong");
}
