import * as z from "zod";
import type { Filing } from "../../../core/capture/capture.js";
import { topicAmong } from "../../../core/capture/topic-names.js";
import { bodyOf } from "../../../core/recall/query.js";
import type { RecallResult } from "../../../core/recall/schemas.js";
import { redactedExcerpt } from "../../../core/safety/secrets.js";
import { shortHash } from "../../../core/text/hash.js";
import { cleanText } from "../../../core/text/lines.js";
import { noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import { askForJson, textOrNull } from "../../../kernel/model/ask-for-json.js";
import type { Model } from "../../../kernel/ports/model.js";
import { clipped, tagged, underHeadings } from "../../../kernel/model/material.js";
import { SORT_THOUGHT } from "../prompts/notes.js";
import type { ProposalOf } from "../../../core/gate/proposal.js";
import { keyWords, overlap, appearsIn } from "../../../core/gate/wording.js";

export interface Thought {
  path: VaultPath;
  text: string;
}

export const sorted = z.object({
  facts: z.array(z.string()),
  opinions: z.array(z.string()),
  topic: textOrNull(),
  related: z.array(z.number()),
});
const MAX_QUOTES = 8;
const MAX_RELATED = 3;

export function filingOf({ path, text }: Thought, { topic, mentions, newBooks }: Filing): ProposalOf<"filing"> {
  return {
    kind: "filing",
    by: "rule",
    reason: "",
    evidence: [],
    path,
    base: shortHash(text),
    topic,
    mentions,
    newBooks,
    facts: [],
    opinions: [],
  };
}

/** Adds to what the rules found. A model that cannot even quote the thought is not trusted with its topic or links. */
export async function sortThought(
  model: Model,
  thought: Thought,
  filing: Filing,
  topics: string[],
  nearby: RecallResult[],
): Promise<ProposalOf<"filing">> {
  const words = bodyOf(cleanText(thought.text));
  const prompt = underHeadings({
    "Known topics": topics.length > 0 ? [topics.join(", ")] : [],
    "Notes that may be related": nearby.map(({ path, text }, at) =>
      tagged("note", redactedExcerpt(text, 300), { number: at + 1, name: noteNameOf(path) }),
    ),
    "The thought": [tagged("thought", clipped(words, 8000))],
  });
  const answer = await askForJson(model, {
    tier: "cheap",
    system: SORT_THOUGHT,
    prompt,
    schema: sorted,
    maxTokens: 2000,
  });
  const quotes = [...answer.facts, ...answer.opinions];
  const isSound =
    quotes.length > 0 &&
    quotes.every((quote) => appearsIn(quote, words) && keyWords(quote).size > 1) &&
    new Set(quotes).size === quotes.length;
  if (!isSound) return filingOf(thought, filing);
  const named = answer.topic?.trim() ?? "";
  const topic = topicAmong(topics, named) ?? (named.length <= 40 && overlap(named, words) >= 0.5 ? named : undefined);
  const related = answer.related.slice(0, MAX_RELATED).flatMap((number) => nearby[number - 1]?.path ?? []);
  return {
    ...filingOf(thought, {
      ...filing,
      topic: filing.topic ?? topic,
      mentions: [...new Set([...filing.mentions, ...related])],
    }),
    by: "model",
    facts: answer.facts.slice(0, MAX_QUOTES),
    opinions: answer.opinions.slice(0, MAX_QUOTES),
  };
}
