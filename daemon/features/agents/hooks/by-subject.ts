import type { Memory } from "../../../core/memory/memories.js";
import { hasCjk } from "../../../core/text/script.js";
import { sentenceOf } from "../wording.js";
import { asksGeneralKnowledge, firmnessOf, tellsOfError } from "./signs.js";
import { isSubject, subjectsOf } from "./subjects.js";

/** What more memories than this share does not single out any of them. */
const MAX_HOLDERS = 4;
/** A pair of Chinese characters is often no word at all, so it counts least. */
const WEIGHT = { subject: 1, word: 0.7, pair: 0.4 };
/** A rule applies to any task on its subject, while a fact must match more closely. */
const BAR = { rule: 1, fact: 1.4, generalQuestion: 2.1 };
/** A longer prompt touches subjects in passing, so it must share more. */
const SHORT_PROMPT = 4;

const known = new WeakMap<Memory, Set<string>>();
const subjectsIn = (memory: Memory) =>
  known.get(memory) ?? known.set(memory, subjectsOf(sentenceOf(memory))).get(memory)!;

/** The memories on the prompt's subject, each with its strength, where 1 is the threshold. It needs no index or model. */
export function matchBySubject(prompt: string, memories: Memory[]): Map<Memory, number> {
  const asked = [...subjectsOf(prompt)];
  const scores = new Map<Memory, number>();
  for (const unit of asked) {
    const holders = memories.filter((memory) => subjectsIn(memory).has(unit));
    const weight = weightOf(unit) * Math.min(1, MAX_HOLDERS / holders.length);
    for (const memory of holders) scores.set(memory, (scores.get(memory) ?? 0) + weight);
  }
  const length = asked.reduce((sum, unit) => sum + weightOf(unit), 0);
  const stretch = Math.sqrt(Math.max(1, length / SHORT_PROMPT));
  const barFor = (text: string) => {
    if (asksGeneralKnowledge(prompt)) return BAR.generalQuestion;
    return firmnessOf(text) > 0 && !tellsOfError(text) ? BAR.rule : BAR.fact;
  };
  const strengths = [...scores].map(
    ([memory, score]) => [memory, score / stretch / barFor(sentenceOf(memory))] as const,
  );
  return new Map(strengths.filter(([, strength]) => strength >= 1));
}

const weightOf = (unit: string) => WEIGHT[isSubject(unit) ? "subject" : hasCjk(unit) ? "pair" : "word"];
