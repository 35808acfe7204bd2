import * as z from "zod";
import { noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import type { Model } from "../../../kernel/ports/model.js";
import { clipped, tagged } from "../../../kernel/model/material.js";
import { askForJson } from "../../../kernel/model/ask-for-json.js";
import { SUM_UP } from "../prompts/notes.js";
import type { DryRun, Proposal } from "../../../core/gate/proposal.js";

export interface Topic {
  /** A long-term memory note, or the index note of a topic. */
  path: VaultPath;
  /** The sentences of its current summary. */
  understanding: string[];
  entries: { path: VaultPath; block?: string | undefined; date: string; text: string; isOutside?: boolean }[];
}

export const summed = z.object({
  sentences: z.array(
    z.object({ text: z.string(), evidence: z.array(z.object({ entry: z.number(), quote: z.string() })) }),
  ),
});
const MAX_ENTRIES = 40;
/** In characters. The articles of a topic share one allowance. */
const ROOM = { thought: 800, article: 16_000, allArticles: 48_000 };

export async function sumUp(model: Model, topic: Topic, dryRun: DryRun): Promise<Proposal | undefined> {
  const entries = topic.entries.toSorted((a, b) => a.date.localeCompare(b.date)).slice(-MAX_ENTRIES);
  const read = (answer: z.infer<typeof summed>): Proposal[] => {
    const sentences = answer.sentences.map(({ text, evidence }) => ({
      text,
      evidence: evidence.map(({ entry, quote }) => ({
        path: entries[entry - 1]?.path ?? "",
        block: entries[entry - 1]?.block,
        quote,
      })),
    }));
    const basis = { by: "model" as const, reason: "", evidence: [] };
    const notes = topic.entries.flatMap(({ path, block }) => (block ? [] : path));
    const summary = {
      path: topic.path,
      base: topic.understanding,
      sentences,
      ...(notes.length > 0 && { read: notes }),
    };
    return sentences.length === 0 ? [] : [{ kind: "understanding", ...basis, ...summary }];
  };
  const share = Math.min(ROOM.article, ROOM.allArticles / entries.filter(({ isOutside }) => isOutside).length);
  const shown = entries.map(({ path, text, date, isOutside }, at) =>
    tagged("entry", clipped(text, isOutside ? Math.floor(share) : ROOM.thought), {
      number: at + 1,
      date,
      article: isOutside ? noteNameOf(path) : undefined,
    }),
  );
  const answer = await askForJson(model, {
    tier: "strong",
    system: SUM_UP,
    prompt: `# Topic: ${noteNameOf(topic.path)}\n${shown.join("\n")}`,
    schema: summed,
    maxTokens: 3000,
    faultsIn: (first) => dryRun(read(first)),
  });
  return read(answer)[0];
}
