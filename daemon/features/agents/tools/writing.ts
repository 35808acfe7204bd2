import { NotewellError } from "../../../core/errors.js";
import { READS_AS_WISH } from "../../../core/gate/memories.js";
import type { Evidence, Proposal } from "../../../core/gate/proposal.js";
import { english } from "../../../core/i18n.js";
import { changeIdOf, memoryIdOf } from "../../../core/memory/remember.js";
import { holdsIn } from "../../../core/projects/project.js";
import { dangerIn } from "../../../core/safety/screen.js";
import { skillDraft } from "../../../core/skills/write-skill.js";
import { excerpt } from "../../../core/text/script.js";
import type { NoteIndex } from "../../../kernel/ports/note-index.js";
import type { WriteQueue } from "../../../kernel/writes/write-queue.js";
import type { LearningService } from "../../learning/index.js";
import type { SkillsService } from "../../skills/index.js";
import { captureChange, filingFor } from "../../vault/index.js";
import type { ToolInput } from "../api.js";
import type { ScopedCaller } from "./caller.js";
import { placeFor } from "./placing.js";
import { visibleSkill } from "./reading.js";
import { findVerifiedQuote, hedgesOnQuote, type QuoteDeps, supportsClaim } from "./verified-quote.js";

export type WritingDeps = QuoteDeps & {
  index: NoteIndex;
  writes: WriteQueue;
  learning: Pick<LearningService, "propose" | "dryRun" | "visibleKnowledge" | "isExcluded">;
  skills: Pick<SkillsService, "countFeedback">;
};

type WithoutEvidence<Kind> = Omit<Extract<Proposal, { kind: Kind }>, "by" | "agent" | "evidence">;
type Suggestion = WithoutEvidence<"memory"> | WithoutEvidence<"skill"> | WithoutEvidence<"patch">;

const ASKS_TO_FORGET =
  /(?<!(?:n't|not|never) )\bforget\b|\bno longer\b|\b(?:remove|delete|drop)\b.*\bmemor|(?<![别要])忘[掉记了]|删[掉除].*记忆|不再/i;

function requireLearnable({ learning }: WritingDeps, { folder, named }: ScopedCaller): void {
  if ([folder, named].some((each) => learning.isExcluded(each))) {
    throw new NotewellError("forbidden", "The user has excluded this project from learning. Nothing was kept.");
  }
}

function requireHarmless(text: string): void {
  const danger = dangerIn(text);
  if (danger) throw new NotewellError("conflict", `Nothing was written: ${english(danger)}.`);
}

/**
 * The proposal cites the user's words if a conversation supports it. Otherwise it is marked as the agent's own word,
 * which must not be a way to keep what the user said only in passing.
 */
async function propose(
  deps: WritingDeps,
  caller: ScopedCaller,
  suggest: (evidence: Evidence | undefined) => Suggestion | Promise<Suggestion>,
  claim: string,
  quote: string | undefined,
  isGeneral = false,
): Promise<string> {
  const { agent } = caller;
  requireLearnable(deps, caller);
  const evidence = await findVerifiedQuote(deps, caller, claim, quote, isGeneral);
  const suggestion = await suggest(evidence);
  const isSupported = evidence && (suggestion.kind !== "memory" || supportsClaim(evidence, claim));
  const grounded: Proposal | false | undefined = isSupported && {
    ...suggestion,
    by: "model",
    agent,
    evidence: [evidence],
  };
  const isGrounded = grounded && (await deps.learning.dryRun([grounded])).length === 0;
  if (isGrounded) return submit(deps, caller, grounded, "It cites the user's words.");

  const hedges = evidence && suggestion.kind === "memory" ? await hedgesOnQuote(caller, evidence, claim) : [];
  // Words that only resemble the memory may be about something else, so their hedge sends it to review.
  const certain = isSupported && hedges.find(({ isCertain }) => isCertain);
  if (certain) throw new NotewellError("conflict", `Nothing was written: ${english(certain.reason)}.`);
  return submit(
    deps,
    caller,
    { ...suggestion, ...(hedges.length > 0 && { isDoubtful: true }), by: "agent", agent, evidence: [] },
    "It is marked as your own word: no conversation that Notewell may cite has the user saying just that.",
  );
}

async function submit(
  { learning }: WritingDeps,
  { report }: ScopedCaller,
  proposal: Proposal,
  grounds = "",
): Promise<string> {
  const verdict = await learning.propose(proposal, report);
  if (!verdict) return "That is known already, so nothing changed.";
  const { state, change = "" } = verdict;
  const [summary, reason] = [english(verdict.summary), english(verdict.reason ?? "")];
  if (state === "refused") throw new NotewellError("conflict", `Nothing was written: ${reason}.`);
  if (state === "review") {
    return `"${summary}" waits for the user's yes, as proposal ${change}. ${reason} They decide with \`notewell review\`.`;
  }
  const done = state === "waiting" ? "kept, to land once git is free" : `Committed as ${change}`;
  return `"${summary}": ${done}${proposal.kind === "memory" ? `; the memory's id is ${memoryIdOf(change)}` : ""}. ${grounds}`.trim();
}

async function memoryWithId({ learning }: WritingDeps, { project }: ScopedCaller, id: string) {
  const { memories, superseded } = await learning.visibleKnowledge();
  const memory = [...memories, ...superseded].find((each) => each.id && changeIdOf(each.id) === changeIdOf(id.trim()));
  if (memory && holdsIn(memory.project, project)) return memory;
  if (memory) {
    throw new NotewellError("forbidden", `${memory.id} belongs to another project. Give that as \`project\`.`);
  }
  throw new NotewellError(
    "not-found",
    `No memory has the id "${excerpt(id, 40)}". recall shows it after the ^ that ends an entry.`,
  );
}

export async function remember(deps: WritingDeps, caller: ScopedCaller, input: ToolInput<"remember">): Promise<string> {
  const { text, quote, replaces } = input;
  const old = replaces === undefined ? undefined : await memoryWithId(deps, caller, replaces);
  const type = READS_AS_WISH.test(text) ? "preference" : "fact";
  const reason = `${caller.agent} asked for it to be remembered.`;
  const suggest = async (evidence: Evidence | undefined): Promise<Suggestion> => ({
    ...{ kind: "memory", type, text, reason, replaces: old && { id: old.id, text: old.text } },
    ...(await placeFor(caller, input, old, evidence && supportsClaim(evidence, text) ? evidence : undefined)),
  });
  return propose(deps, caller, suggest, text, quote, input.everywhere);
}

export async function forget(
  deps: WritingDeps,
  caller: ScopedCaller,
  { id, quote }: ToolInput<"forget">,
): Promise<string> {
  const { agent } = caller;
  const memory = await memoryWithId(deps, caller, id);
  const said = await findVerifiedQuote(deps, caller, memory.text, quote);
  const evidence = said && ASKS_TO_FORGET.test(said.quote) ? [said] : [];
  return submit(deps, caller, {
    kind: "forget",
    id: memory.id!,
    by: "agent",
    agent,
    reason: `${agent} asked for it to be forgotten.`,
    evidence,
  });
}

export async function capture(
  deps: WritingDeps,
  caller: ScopedCaller,
  { text, topic }: ToolInput<"capture">,
): Promise<string> {
  const { agent } = caller;
  requireLearnable(deps, caller);
  requireHarmless(text);
  const filing = await filingFor(deps.index, text, topic, caller.view.settings);
  const { message, change } = await deps.writes.submit(captureChange, { text, filing, agent });
  return `${english(message).replace(" (a #tag names one)", "")} The change is ${change}.`;
}

export function createSkill(
  deps: WritingDeps,
  caller: ScopedCaller,
  { quote, everywhere, ...parts }: ToolInput<"create_skill">,
): Promise<string> {
  const { title = parts.name, pitfalls = [], tools = [], platforms = [], scripts = [] } = parts;
  const draft = skillDraft.parse({ ...parts, title, pitfalls, tools, platforms, scripts });
  const scope = { project: caller.isWorkingThere ? caller.project : undefined, isGeneral: everywhere };
  const reason = `${caller.agent} wrote it.`;
  const suggest = (): Suggestion => ({ kind: "skill", draft, reason, ...scope });
  return propose(deps, caller, suggest, draft.description, quote, everywhere);
}

export async function patchSkill(
  deps: WritingDeps,
  caller: ScopedCaller,
  input: ToolInput<"patch_skill">,
): Promise<string> {
  const { reason, edits = [], pitfalls = [], quote } = input;
  if (edits.length + pitfalls.length === 0) throw new NotewellError("invalid", "Give at least one edit or pitfall.");
  const { name, version } = await visibleSkill(caller, input.name);
  return propose(deps, caller, () => ({ kind: "patch", name, base: version, edits, pitfalls, reason }), reason, quote);
}

export async function giveFeedback(
  deps: WritingDeps,
  caller: ScopedCaller,
  { name, outcome, comment, quote }: ToolInput<"skill_feedback">,
): Promise<string> {
  const { agent } = caller;
  await visibleSkill(caller, name);
  if (comment) {
    requireLearnable(deps, caller);
    requireHarmless(comment);
  }
  const { message } = await deps.skills.countFeedback({ name, outcome, comment }, agent);
  if (!comment || outcome === "worked") return english(message);
  const patched = await patchSkill(deps, caller, { name, reason: comment, pitfalls: [comment], quote }).catch(
    (error: unknown) => {
      // The feedback is already counted, so a refused pitfall does not make the call fail.
      if (error instanceof NotewellError) return error.message;
      throw error;
    },
  );
  return `${english(message)} ${patched}`;
}
