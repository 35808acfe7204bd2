import * as z from "zod";
import type { Evidence, Proposal, SecondOpinion } from "../../../core/gate/proposal.js";
import { overlap } from "../../../core/gate/wording.js";
import type { Memory } from "../../../core/memory/memories.js";
import { unescaped } from "../../../core/safety/inert-markdown.js";
import { redactedExcerpt } from "../../../core/safety/secrets.js";
import { askForJson, textOrNull } from "../../../kernel/model/ask-for-json.js";
import { clipped, tagged, underHeadings } from "../../../kernel/model/material.js";
import { type Model, ModelFailure } from "../../../kernel/ports/model.js";
import { CHECK } from "../prompts/check.js";
import type { ConversationChunk } from "./conversation-chunk.js";
import { best, type ExistingKnowledge, memoriesHoldingIn } from "./existing-knowledge.js";
import { refTo, rivalsOf } from "./lesson-place.js";
import { readChecks } from "./read-checks.js";
import { type Retraction, ruleLessonsOf } from "./rule-lessons.js";

export const checked = z.object({
  checks: z
    .array(
      z.object({ item: z.number(), why: z.string(), verdict: z.enum(["yes", "no", "unsure"]), replaces: textOrNull() }),
    )
    .min(1),
});

const SHOWN = { cited: 6000, nearby: 500, turnsAfter: 3 };
const MAX = { claims: 10, rivals: 3, replyTokens: 1500 };
/** An older memory is shown only if the claim has this share of its key words. */
const MIN_RIVAL_OVERLAP = 0.4;

interface Claim {
  text: string;
  evidence: Evidence[];
  rivals: Memory[];
}

/** The cited turns and those around them. The last turns are shown too, since that is where a guess meets the truth. */
function showTurns({ conversation, end }: ConversationChunk, claims: Claim[]): string[] {
  const blocks = claims.flatMap(({ evidence }) => evidence.map(({ block }) => block));
  const cited = conversation.turns.flatMap(({ id }, at) => (blocks.includes(id) ? at : []));
  return conversation.turns.slice(0, end).flatMap(({ role, text }, at) => {
    const isNearby = at >= end - 2 || cited.some((place) => at >= place - 1 && at <= place + SHOWN.turnsAfter);
    const limit = cited.includes(at) ? SHOWN.cited : SHOWN.nearby;
    return isNearby ? tagged("turn", clipped(text, limit), { number: at + 1, speaker: role }) : [];
  });
}

/** Asks about all claims in one call. A claim has no answer if the call fails or the reply says nothing clear of it. */
async function askAbout(model: Model, chunk: ConversationChunk, claims: Claim[], mayWait = false) {
  if (claims.length === 0) return [];
  const older = [...new Set(claims.flatMap(({ rivals }) => rivals))];
  const idOf = (memory: Memory) => `m${older.indexOf(memory) + 1}`;
  const prompt = underHeadings({
    "The conversation": showTurns(chunk, claims),
    "Older memories": older.map((old) =>
      tagged("memory", redactedExcerpt(unescaped(old.text), 400), { id: idOf(old) }),
    ),
    "The statements": claims.map(({ text, evidence }, at) => {
      const lines = [`Statement: ${text}`, ...evidence.map(({ quote }) => `Quote: ${quote}`)];
      return tagged("item", clipped(lines.join("\n"), 2000), { number: at + 1 });
    }),
  });
  const question = { system: CHECK, prompt, schema: checked, maxTokens: MAX.replyTokens };
  const read = (reply: string) => ({ checks: readChecks(reply, claims.length) });
  const { checks } = await askForJson(model, { tier: "cheap", ...question, read }).catch((error: unknown) => {
    if (!(error instanceof ModelFailure) || (mayWait && error.kind !== "reply")) throw error;
    return { checks: [] };
  });
  return claims.map(({ rivals }, at) => {
    const check = checks.find(({ item }) => item === at + 1);
    return check && { ...check, replaced: rivals.find((old) => idOf(old) === check.replaces) };
  });
}

const isChecked = (proposal: Proposal): proposal is Extract<Proposal, { kind: "memory" }> =>
  proposal.kind === "memory" && proposal.type !== "profile";

export const isUnanswered = (proposal: Proposal) => isChecked(proposal) && proposal.secondOpinion === "none";

/** The proposals, with the same opinion on each memory. */
export const assuming = (secondOpinion: SecondOpinion, proposals: Proposal[]): Proposal[] =>
  proposals.map((proposal) => (isChecked(proposal) ? { ...proposal, secondOpinion } : proposal));

/**
 * Has the cheap model, which has not seen the first reading, judge whether the quotes say what each memory says. It also
 * names an older memory that the first reading overlooked. With `mayWait`, an outage or the cap is thrown, so that the
 * work stays queued.
 */
export async function withSecondOpinions(
  model: Model,
  chunk: ConversationChunk,
  known: ExistingKnowledge,
  proposals: Proposal[],
  mayWait: boolean,
): Promise<Proposal[]> {
  const holding = memoriesHoldingIn(known, chunk.conversation.repository);
  const memories = proposals.filter(isChecked);
  const claims = memories.map(({ text, evidence, project, replaces }) => {
    const candidates = replaces ? [] : rivalsOf(project, holding);
    const rivals = best(candidates, MAX.rivals, (old) => overlap(old.text, text) - MIN_RIVAL_OVERLAP);
    return { text, evidence, rivals };
  });
  const answers = await askAbout(model, chunk, claims, mayWait);
  return proposals.map((proposal) => {
    if (!isChecked(proposal)) return proposal;
    const { verdict = "none", replaced } = answers[memories.indexOf(proposal)] ?? {};
    const replaces = proposal.replaces ?? (verdict === "yes" && replaced ? refTo(replaced) : undefined);
    return { ...proposal, secondOpinion: verdict, replaces };
  });
}

/** Screening found nothing where a rule found a lesson. If a closer look agrees with the screening, the lesson goes. */
export async function vetoes(model: Model, chunk: ConversationChunk, known: ExistingKnowledge): Promise<Retraction[]> {
  const lessons = ruleLessonsOf(chunk, known).slice(0, MAX.claims);
  const { path } = chunk.conversation;
  const claims = lessons.map(({ text, block, quote = text }) => ({
    text,
    evidence: [{ path, block, quote }],
    rivals: [],
  }));
  const answers = await askAbout(model, chunk, claims);
  return lessons.flatMap(({ change }, at) =>
    answers[at]?.verdict === "no" ? { change, reason: answers[at].why } : [],
  );
}
