import * as z from "zod";
import { isCatchAll, type Memory } from "../../../core/memory/memories.js";
import { redactedExcerpt } from "../../../core/safety/secrets.js";
import { shortHash } from "../../../core/text/hash.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import { alikePairs } from "../../../core/gate/alike-pairs.js";
import { literalsIn } from "../../../core/gate/literals.js";
import { askForJson } from "../../../kernel/model/ask-for-json.js";
import type { Model } from "../../../kernel/ports/model.js";
import { tagged } from "../../../kernel/model/material.js";
import { FIND_CONTRADICTIONS } from "../prompts/notes.js";
import type { Proposal } from "../../../core/gate/proposal.js";
import { comparable, isNegated, keyWords, overturns, appearsIn } from "../../../core/gate/wording.js";

interface Pair {
  key: string;
  older: Memory;
  newer: Memory;
  /** How similar the two are, ignoring numbers and negation. */
  likeness: number;
}

const LIKENESS = { worthAsking: 0.3, sameClaim: 0.8 };
const MAX_COMPARED = 2000;
export const MAX_ASKED = 30;
const POLARITY = /\b(?:not|no|never|don['’]t|doesn['’]t|avoid)\b|不要|[不没别勿]|\d+(?:[.:]\d+)*/gi;

/** Memories on the same subject, the most alike first. Two projects may well differ, so they are not compared, even in one note. */
export function similarPairs(memories: Memory[]): Pair[] {
  const claims = memories.toSorted((a, b) => (a.date ?? "").localeCompare(b.date ?? "")).slice(-MAX_COMPARED);
  // Each word carries its scope, so that memories in different scopes share none.
  const words = claims.map(({ path, under, text, project }) => {
    const scope = `${project?.name ?? (isCatchAll(path) ? "" : path)}\n${under}`;
    return new Set([...keyWords(text.replace(POLARITY, " "))].map((word) => `${scope}\n${word}`));
  });
  return alikePairs(words, LIKENESS.worthAsking)
    .map(({ first, second, likeness }) => {
      const [older, newer] = [claims[first]!, claims[second]!];
      return { key: shortHash(older.text, newer.text), older, newer, likeness };
    })
    .sort((a, b) => b.likeness - a.likeness);
}

/** Finds the contradictions that need no model: the same claim reversed, negated, or with one number changed. */
export function isPlainContradiction({ older, newer, likeness }: Pair): boolean {
  if (overturns(newer.text, older.text)) return true;
  if (likeness < LIKENESS.sameClaim) return false;
  const [was, is] = [literalsIn(older.text), literalsIn(newer.text)];
  const [dropped, added] = [was.filter((each) => !is.includes(each)), is.filter((each) => !was.includes(each))];
  return isNegated(older.text) === isNegated(newer.text)
    ? dropped.length === 1 && added.length === 1
    : dropped.length + added.length === 0;
}

export const found = z.object({
  contradictions: z.array(z.object({ pair: z.number(), first: z.string(), second: z.string() })),
});

export async function contradictionsAmong(model: Model, pairs: Pair[]): Promise<Pair[]> {
  const prompt = pairs
    .map(({ older, newer }, at) =>
      tagged("pair", `first: ${redactedExcerpt(older.text, 400)}\nsecond: ${redactedExcerpt(newer.text, 400)}`, {
        number: at + 1,
      }),
    )
    .join("\n");
  const { contradictions } = await askForJson(model, {
    tier: "cheap",
    system: FIND_CONTRADICTIONS,
    prompt,
    schema: found,
    maxTokens: 2000,
  });
  return pairs.filter(({ older, newer }, at) =>
    contradictions.some(
      ({ pair, first, second }) =>
        pair === at + 1 &&
        appearsIn(first, older.text) &&
        appearsIn(second, newer.text) &&
        comparable(first) !== comparable(second),
    ),
  );
}

export function contradictionProposal({ older, newer }: Pair): Proposal {
  const side = ({ text, date, path }: Memory) =>
    `"${redactedExcerpt(text, 200)}" (${noteNameOf(path)}${date ? `, ${date}` : ""})`;
  const reason = `Older: ${side(older)}. Newer: ${side(newer)}.`;
  return {
    kind: "contradiction",
    by: "curator",
    reason,
    evidence: [],
    older: { id: older.id, text: older.text },
    newer: { id: newer.id, text: newer.text },
  };
}
