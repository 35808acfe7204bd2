import { expect, test } from "vitest";
import { GateError } from "../../../daemon/core/gate/context.js";
import { verifyTurnQuote } from "../../../daemon/core/gate/evidence.js";
import { checkEvidence } from "../../../daemon/core/gate/memories.js";
import { PAIRS } from "./pairs.js";

const FAITHFUL = PAIRS.filter(({ label }) => label === "faithful");
const CARELESS = PAIRS.filter(({ label }) => label !== "faithful");

/** The memories that meet this fate, if the second model gives this opinion on them all. */
function ending(fate, pairs, secondOpinion) {
  const fateOf = ({ conversation, block, quote, text }) => {
    try {
      const citations = [verifyTurnQuote(conversation, block, quote)];
      return checkEvidence(text, { type: "fact", by: "model", secondOpinion }, citations).doubt ? "review" : "written";
    } catch (error) {
      if (error instanceof GateError) return "refused";
      throw error;
    }
  };
  return pairs.filter((pair) => fateOf(pair) === fate).map(({ text }) => text);
}

test("a faithful paraphrase that the second model confirms is never refused, and nine in ten are written", () => {
  expect(ending("refused", FAITHFUL, "yes")).toEqual([]);
  expect(ending("written", FAITHFUL, "yes").length).toBeGreaterThanOrEqual(0.9 * FAITHFUL.length);
});

test("nothing is written that the second model denies, doubts or does not answer", () => {
  expect(["no", "unsure", "none"].flatMap((opinion) => ending("written", PAIRS, opinion))).toEqual([]);
});

test.each([
  ["no second model", undefined, 0.1],
  ["a second model that agrees with everything", "yes", 0.2],
])("with %s, code alone holds back most careless memories", (_, opinion, share) => {
  expect(ending("written", CARELESS, opinion).length).toBeLessThanOrEqual(share * CARELESS.length);
});
