import { literalsIn } from "../../../core/gate/literals.js";
import { overturns } from "../../../core/gate/wording.js";
import type { Memory } from "../../../core/memory/memories.js";
import { sentenceOf } from "../wording.js";
import { changesMind, complains } from "./signs.js";
import { tellingTermsOf } from "./subjects.js";

const CLAUSE_END = /[,.;:!?](?:\s|$)|[，。；：！？\n]/;
const REJECTS = /\b(?:not|never|no|don['’]?t|avoid|stop|without|instead of|rather than)\b|不[要用许准能是]|别|禁止/i;
const SENTENCE_END = /[.!?]\s|[。！？\n]/;
/** These voice the correction and are no part of what it asks, as the "no" of "no use pnpm" is not. */
const PROTEST =
  /^\s*no (?=use|we|it|don)|\b(?:told|nope|nah|ugh|forgot|times)\b|不对|不行|错了|怎么又|(?:我|跟你)?说过/gi;
const MIN_SHARE = 0.5;

/** Each telling word, with whether it names what is not wanted. */
function stancesOf(text: string): Map<string, boolean> {
  const stances = new Map<string, boolean>();
  for (const clause of text.replace(/^Never: /i, "Never ").split(CLAUSE_END)) {
    const rejects = REJECTS.exec(clause);
    const [wanted, rejected] = rejects
      ? [clause.slice(0, rejects.index), clause.slice(rejects.index + rejects[0].length)]
      : [clause, ""];
    for (const [words, isRejected] of [
      [wanted, false],
      [rejected, true],
    ] as const) {
      const terms = words.trim() ? tellingTermsOf(words) : [];
      for (const term of terms) if (!stances.has(term)) stances.set(term, isRejected);
    }
  }
  return stances;
}

/** The memory that a correction says over again. A correction that reverses a memory is news, and repeats none. */
export function memoryRepeatedBy(correction: string, given: Memory[]): Memory | undefined {
  // "You used floats again" names what was done, so its words do not show what is wanted.
  const isComplaint = complains(correction);
  if (!isComplaint && changesMind(correction)) return undefined;
  // The point often comes first, and a reason in other words follows it.
  return (
    repeatedIn(correction, isComplaint, given) ?? repeatedIn(correction.split(SENTENCE_END)[0]!, isComplaint, given)
  );
}

function repeatedIn(correction: string, isComplaint: boolean, given: Memory[]): Memory | undefined {
  const said = stancesOf(correction.replace(PROTEST, " "));
  const literals = literalsIn(correction);
  const scored = given.map((memory) => {
    const text = sentenceOf(memory);
    const [held, heldLiterals] = [stancesOf(text), literalsIn(text)];
    const shared = [...said.keys()].filter((term) => held.has(term));
    const isReversal =
      (!isComplaint && shared.some((term) => held.get(term) !== said.get(term))) ||
      (heldLiterals.length > 0 && literals.some((each) => !heldLiterals.includes(each))) ||
      overturns(correction, text);
    const share = shared.length / Math.min(said.size, held.size) || 0;
    // One word is enough only if it is all that the user asks for, as in "no, use pnpm, not npm".
    const asked = [...said].filter(([, isRejected]) => !isRejected);
    const isAllAsked = said.size === 1 || (asked.length === 1 && held.has(asked[0]![0]));
    const isEnough = shared.length >= 2 || isAllAsked || isComplaint;
    return { memory, score: !isReversal && isEnough && share >= MIN_SHARE ? shared.length + share : 0 };
  });
  const [best] = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return best?.memory;
}
