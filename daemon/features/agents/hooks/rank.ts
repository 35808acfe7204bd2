import { isOwnWord } from "../../../core/memory/entry.js";
import type { Memory } from "../../../core/memory/memories.js";
import { sentenceOf } from "../wording.js";
import { firmnessOf, tellsOfError } from "./signs.js";
import { tellingTermsOf } from "./subjects.js";

const WORTH = { repeat: 3, rule: 1, firmness: 0.25, solvedError: 0.5, distinct: 2, ownWord: -1, newest: 0.2 };
/** A conversation yields a few lessons. Where one day yields far more, they are a list, and each matters less. */
const USUAL_PER_DAY = 8;
const MAX_LIST_PENALTY = 1.25;

export const isRule = (memory: Memory) => firmnessOf(sentenceOf(memory)) > 0;

/**
 * Orders memories by what an agent would lose without them. Wording alone misses many rules, so it also counts whether
 * a memory is one of a kind or one of a long list. Age only breaks near ties.
 */
export function byImportance(memories: Memory[], repeatsOf: (memory: Memory) => number): Memory[] {
  const terms = memories.map(({ text }) => tellingTermsOf(text));
  const [holders, perDay] = [tally(terms.flat()), tally(memories.flatMap(({ date }) => date ?? []))];
  const worthOf = (memory: Memory, at: number) => {
    const firmness = firmnessOf(sentenceOf(memory));
    const distinct = terms[at]!.reduce((sum, term) => sum + holders.get(term)! ** -0.5, 0) / terms[at]!.length || 0;
    const listed = Math.log2(Math.max(1, (perDay.get(memory.date ?? "") ?? 0) / USUAL_PER_DAY)) / 2;
    return (
      WORTH.repeat * repeatsOf(memory) +
      (firmness > 0 ? WORTH.rule + WORTH.firmness * firmness : WORTH.solvedError * Number(tellsOfError(memory.text))) +
      WORTH.distinct * distinct +
      WORTH.ownWord * Number(isOwnWord(memory.origin)) +
      (WORTH.newest * at) / memories.length -
      Math.min(MAX_LIST_PENALTY, listed)
    );
  };
  return memories
    .map((memory, at) => ({ memory, worth: worthOf(memory, at) }))
    .sort((a, b) => b.worth - a.worth)
    .map(({ memory }) => memory);
}

function tally(items: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}
