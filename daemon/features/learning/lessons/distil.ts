import * as z from "zod";
import { sentenceBehind } from "../../../core/gate/hedges.js";
import { changeIdOf } from "../../../core/memory/remember.js";
import { redactedExcerpt } from "../../../core/safety/secrets.js";
import { isAlwaysLoaded, type Memory } from "../../../core/memory/memories.js";
import { dangerIn } from "../../../core/safety/screen.js";
import { skillDraft } from "../../../core/skills/write-skill.js";
import { shortHash } from "../../../core/text/hash.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import { verifyTurnQuote } from "../../../core/gate/evidence.js";
import type { Model } from "../../../kernel/ports/model.js";
import {
  type ExistingKnowledge,
  memoriesHoldingIn,
  relatedMemories,
  showDeclined,
  showMemories,
  showSkills,
  withSkillsOf,
} from "./existing-knowledge.js";
import { tagged, underHeadings } from "../../../kernel/model/material.js";
import { askForJson, textOrNull } from "../../../kernel/model/ask-for-json.js";
import { DISTIL, TRIAGE } from "../prompts/conversation.js";
import {
  type DryRun,
  type Evidence,
  evidence,
  patchParts,
  type Proposal,
  proposal as anyProposal,
} from "../../../core/gate/proposal.js";
import { citedTurns, evidenceIn, showChunk, type ConversationChunk, turnsOf } from "./conversation-chunk.js";
import { isException, projectOfLesson, refTo, reversedBy, rivalsOf } from "./lesson-place.js";
import { retraction, type RuleLesson, ruleLessonsOf } from "./rule-lessons.js";
import { assuming } from "./second-opinion.js";

/** Something that one conversation suggests about the user. It stays outside the vault until a second confirms it. */
export const observation = z.object({ text: z.string(), conversation: z.string(), evidence: z.array(evidence) });
type Observation = z.infer<typeof observation>;

export const triaged = z.object({ found: z.string(), worthReading: z.boolean() });
export const distilled = z.object({
  memories: z.array(
    z.object({
      type: z.enum(["fact", "preference"]),
      text: z.string(),
      scope: z.enum(["project", "general"]),
      topic: textOrNull(),
      replaces: textOrNull(),
      evidence: citedTurns,
    }),
  ),
  retractions: z.array(z.object({ lesson: z.string(), reason: z.string().default("") })).catch([]),
  observations: z.array(z.object({ text: z.string(), confirms: textOrNull(), evidence: citedTurns })),
  patches: z.array(z.object({ skill: z.string(), reason: z.string(), ...patchParts.shape, evidence: citedTurns })),
  skills: z.array(skillDraft.extend({ evidence: citedTurns })),
});

/** Items beyond these limits are dropped, because a reply that long has not picked out what matters. */
const MAX = { memories: 10, observations: 3, patches: 3, skills: 1 };
export const REPLY_TOKENS = { triage: 1000, distil: 6000 };

export const lessons = z.object({
  proposals: z.array(anyProposal),
  observations: z.array(observation),
  retractions: z.array(retraction).optional(),
});
export type Distilled = z.infer<typeof lessons>;

export async function isWorthReading(
  model: Model,
  chunk: ConversationChunk,
  known: ExistingKnowledge,
): Promise<boolean> {
  const turns = turnsOf(chunk);
  if (!turns.some(({ role }) => role === "user")) return false;
  const here = withSkillsOf(known, chunk.conversation.repository);
  const prompt = underHeadings({
    "The user's skills": showSkills(here, turns.map(({ text }) => text).join("\n"), "listed"),
    "The conversation": [showChunk(chunk)],
  });
  const answer = await askForJson(model, {
    tier: "cheap",
    system: TRIAGE,
    prompt,
    schema: triaged,
    maxTokens: REPLY_TOKENS.triage,
  });
  return answer.worthReading;
}

/** What a model or an agent is shown of a chunk, and how its answer is read. */
export function distilQuestion(chunk: ConversationChunk, known: ExistingKnowledge, observed: Observation[]) {
  const shown = showChunk(chunk);
  const said = turnsOf(chunk)
    .map(({ text }) => text)
    .join("\n");
  const memories = relatedMemories(known, said, chunk.conversation.repository);
  const here = withSkillsOf(known, chunk.conversation.repository);
  const byRule = ruleLessonsOf(chunk, known);
  const earlier = observed.filter(({ conversation }) => conversation !== chunk.conversation.id);
  const topics = [...new Set(known.memories.flatMap(({ path, project }) => (project ? [] : noteNameOf(path))))].filter(
    (name) => !isAlwaysLoaded(name),
  );
  const prompt = underHeadings({
    "Known memories": showMemories(memories),
    "Known topics": topics.length > 0 ? [topics.slice(0, 100).join(", ")] : [],
    "Known skills": showSkills(here, said, "whole"),
    "Earlier observations": earlier.map(({ text }, at) => tagged("observation", text, { id: `o${at + 1}` })),
    "Lessons that rules noted from this conversation": byRule.map(({ text, state }, at) =>
      tagged("item", redactedExcerpt(text, 400), {
        id: `r${at + 1}`,
        waiting: state === "proposed" ? "yes" : undefined,
      }),
    ),
    Declined: showDeclined(known, shown),
    "The conversation": [shown],
  });
  const read = (answer: z.infer<typeof distilled>) =>
    readAnswer(answer, chunk, here, { shown: memories, earlier, byRule });
  // An answer names memories and observations by their places in these lists.
  return { prompt, read, version: shortHash(...[...memories, ...earlier, ...byRule].map(({ text }) => text)) };
}

export async function distil(
  model: Model,
  chunk: ConversationChunk,
  known: ExistingKnowledge,
  observed: Observation[],
  dryRun: DryRun,
): Promise<Distilled> {
  const { prompt, read } = distilQuestion(chunk, known, observed);
  return read(
    await askForJson(model, {
      tier: "strong",
      system: DISTIL,
      prompt,
      schema: distilled,
      maxTokens: REPLY_TOKENS.distil,
      // Wording is left to the second opinion, so that a paraphrase does not cost another reading.
      faultsIn: (answer) => dryRun(assuming("yes", read(answer).proposals)),
    }),
  );
}

function readAnswer(
  answer: z.infer<typeof distilled>,
  chunk: ConversationChunk,
  known: ExistingKnowledge,
  { shown, earlier, byRule }: { shown: Memory[]; earlier: Observation[]; byRule: RuleLesson[] },
): Distilled {
  const { conversation } = chunk;
  const { repository } = conversation;
  const basis = (cited: z.infer<typeof citedTurns>, reason = "") => ({
    by: "model" as const,
    reason,
    evidence: evidenceIn(chunk, cited),
  });
  const numbered = <T>(list: T[], id: string | null | undefined) => list[Number(id?.replace(/^[mor]/, "")) - 1];
  const retractions = answer.retractions.flatMap(({ lesson, reason }) => {
    // A lesson that is a memory already is in both lists, and a model may name it by either id.
    const id = lesson.startsWith("m") ? numbered(shown, lesson)?.id : undefined;
    const change = lesson.startsWith("m") ? id && changeIdOf(id) : numbered(byRule, lesson)?.change;
    return change ? { change, reason } : [];
  });
  const isRetracted = ({ id = "" }: Memory) => retractions.some(({ change }) => change === changeIdOf(id));
  const proposals: Proposal[] = answer.memories.slice(0, MAX.memories).map(({ type, text, scope, ...memory }) => {
    const grounds = basis(memory.evidence);
    const said = grounds.evidence.map((cited) => sentenceAround(chunk, text, cited)).join("\n");
    const named = numbered(shown, memory.replaces);
    // An update to a memory that holds everywhere need not say again that it does.
    const staysGeneral = named && !named.project && scope === "general" && !isException(named, repository, said);
    const project = staysGeneral ? undefined : projectOfLesson(conversation, scope, said);
    const old = named ?? reversedBy(text, rivalsOf(project, memoriesHoldingIn(known, repository)));
    const topic = (type === "fact" && !project ? memory.topic : undefined) ?? undefined;
    const replaces = old && !isRetracted(old) && !isException(old, project, said) ? refTo(old) : undefined;
    return { kind: "memory", type, text, project, topic, replaces, ...grounds };
  });
  const observations: Observation[] = [];
  for (const { text, confirms, evidence: cited } of answer.observations.slice(0, MAX.observations)) {
    const [first, now] = [numbered(earlier, confirms), basis(cited.slice(0, 2))];
    const isUsers =
      now.evidence.length > 0 &&
      now.evidence.every(({ block, quote }) => verifyTurnQuote(conversation, block, quote)?.isUsers);
    if (first) {
      proposals.push({ kind: "memory", type: "profile", text, ...now, evidence: [...first.evidence, ...now.evidence] });
    } else if (isUsers && text.length <= 200 && !dangerIn(text)) {
      observations.push({ text, conversation: conversation.id, evidence: now.evidence });
    }
  }
  for (const { skill: name, reason, edits, pitfalls, evidence: cited } of answer.patches.slice(0, MAX.patches)) {
    const base = known.skills.find((skill) => skill.name === name)?.version ?? "";
    proposals.push({ kind: "patch", name, base, edits, pitfalls, ...basis(cited, reason) });
  }
  for (const { evidence: cited, ...draft } of answer.skills.slice(0, MAX.skills)) {
    proposals.push({ kind: "skill", draft, ...basis(cited) });
  }
  return { proposals, observations, retractions };
}

/** The user's whole sentence, since "in this repo" or "I" often stands just outside the quote. */
function sentenceAround({ conversation }: ConversationChunk, claim: string, { block, quote }: Evidence): string {
  const turn = conversation.turns.find(({ id }) => id === block);
  return turn?.role === "user" ? `${quote}\n${sentenceBehind(claim, { quote, context: turn.text }).own}` : "";
}
