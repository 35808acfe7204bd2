import * as z from "zod";
import type { RecallResult } from "../../../core/recall/schemas.js";
import { askForJson } from "../../../kernel/model/ask-for-json.js";
import { underHeadings } from "../../../kernel/model/material.js";
import type { Model } from "../../../kernel/ports/model.js";
import { fieldOf, itemsOf, jsonIn, numbersOf, textsOf } from "../model/loose-json.js";
import { passageTag } from "../model/passage-tag.js";
import type { Brief } from "./brief.js";
import type { Candidate } from "./candidates.js";
import { JUDGE_PASSAGES } from "./prompts.js";

const MAX_OF_PASSAGE = 900;
const TOKENS = { each: 30, besides: 300 };

const verdict = z.object({
  passage: z.number(),
  point: z.number(),
  stance: z.enum(["supporting", "opposing", "example", "useless"]),
});
export const verdicts = z.object({ passages: z.array(verdict) });
type Verdict = z.infer<typeof verdict>;

const STANCES: [Verdict["stance"], RegExp][] = [
  ["useless", /^(?:useless|irrelevant|unrelated|none|no\b|not\b|neutral|drop|无[用关])/i],
  ["supporting", /^(?:support|for\b|支持)/i],
  ["opposing", /^(?:oppos|against|counter|contradict|反[对驳])/i],
  ["example", /^(?:example|illustrat|例|[实案示举]例)/i],
];

/** The candidates that the model finds useful, best first. Only its numbers and stances are taken from the reply. */
export async function judge(model: Model, brief: Brief, candidates: Candidate[]): Promise<RecallResult[]> {
  if (candidates.length === 0) return [];
  const tags = candidates.map(({ shown, point }, at) =>
    passageTag(shown, at + 1, MAX_OF_PASSAGE, { point: point + 1 }),
  );
  const { passages } = await askForJson(model, {
    tier: "strong",
    system: JUDGE_PASSAGES,
    prompt: underHeadings({ ...brief.parts, Passages: tags }),
    schema: verdicts,
    maxTokens: TOKENS.besides + TOKENS.each * candidates.length,
    read: (reply) => readVerdicts(reply, candidates.length),
  });
  const useful = new Map<number, RecallResult>();
  for (const { passage, point, stance } of passages) {
    if (stance === "useless" || useful.has(passage)) continue;
    const { own, point: foundFor } = candidates[passage - 1]!;
    useful.set(passage, { ...own, point: brief.points[point - 1] === undefined ? foundFor : point - 1, stance });
  }
  return [...useful.values()];
}

/** A list of which nothing can be read is a bad reply. It must not pass for "nothing is useful". */
function readVerdicts(reply: string, count: number): z.infer<typeof verdicts> | undefined {
  const items = itemsOf(jsonIn(reply), "passages");
  const passages = items?.flatMap((item): Verdict[] => {
    const [passage = 0] = numbersOf(fieldOf(item, "passage", "number", "id", "index", "candidate"));
    const [point = 0] = numbersOf(fieldOf(item, "point"));
    const [word = ""] = textsOf(fieldOf(item, "stance", "verdict", "label", "type"));
    const stance = STANCES.find(([, pattern]) => pattern.test(word.trim()))?.[0];
    return stance && Number.isInteger(passage) && passage >= 1 && passage <= count ? [{ passage, point, stance }] : [];
  });
  return passages && (passages.length > 0 || items!.length === 0) ? { passages } : undefined;
}
