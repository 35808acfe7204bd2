import { NotewellError } from "../../../core/errors.js";
import { withoutAddresses } from "../../../core/safety/without-addresses.js";
import { noteNameOf, type VaultPath } from "../../../core/vault/paths.js";
import { clipped, tagged, underHeadings } from "../../../kernel/model/material.js";
import type { Model } from "../../../kernel/ports/model.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { ToolSession, WriteRequest } from "../../tools/index.js";
import type { SkillsDeps } from "../deps.js";
import { RUN_OUTSIDE, RUN_SECOND_STAGE, SECOND_STAGE_FOLLOWS } from "../prompts.js";
import type { ShownNote } from "../read-note.js";
import type { ProposedWrites, Run } from "./audience.js";
import { runMessages } from "./messages.js";
import type { NeededTools } from "./needed-tools.js";
import type { OutsideCall } from "./outside-audience.js";
import { outsideTools } from "./outside-tools.js";
import { noteSharedBySkill, sharedInstructions, sharedPartOf } from "./shareable.js";
import { showRun } from "./show-run.js";
import { openToolContext, type ToolContextDeps } from "./tool-context.js";
import { type Allowance, converse, runToolLoop } from "./tool-loop.js";
import { MAX_NOTE_CHARACTERS, noteClippingNotice, toolsFor } from "./tools.js";
import { holdOnNote, type TrustDeps } from "./trust.js";

type OutsideRunDeps = ToolContextDeps & TrustDeps & Pick<SkillsDeps, "outside" | "stopping" | "tools">;

interface OutsideRun {
  run: Run;
  needed: NeededTools;
  model: Model;
  allowance: Allowance;
}

/**
 * Runs a skill that reaches outside. The first stage has a way out and nothing private. The second, if the skill names
 * vault tools, is a new conversation that has the vault and no way out. The writes are fixed before it starts.
 */
export async function runOutside(
  deps: OutsideRunDeps,
  view: VaultView,
  stages: OutsideRun,
  report: RunReport,
): Promise<ProposedWrites & { text: string; writes: WriteRequest[] }> {
  const { run, needed, model, allowance } = stages;
  const { skill, note } = run;
  const given = note && sharedPartOf(note);
  if (note && !given && !needed.namesVaultTool) {
    throw new NotewellError("forbidden", runMessages.notShareable({ name: skill.name, path: note.path }));
  }
  if (note && !given) report.addNotice(runMessages.keptForSecondStage({ path: note.path }));
  const named = await noteSharedBySkill(deps, view, run, report);
  const shared = [given, named?.path === given?.path ? undefined : named].flatMap((each) => each ?? []);
  for (const { path } of shared) {
    const hold = await holdOnNote(deps, path);
    if (hold) throw new NotewellError("forbidden", hold);
  }

  const { text, writes, gathered } = await outsideStage(deps, view, stages, shared, report);
  if (!needed.namesVaultTool) return { text, writes, proposals: [] };

  for (const path of gathered) await deps.index.refresh(path);
  await view.followPrivate();
  const context = await openToolContext(deps, view, { subject: note?.path, canWrite: true }, report);
  const readable = gathered.filter((path) => !view.policy.isPrivate(path));
  const handedOver = underHeadings({
    "What the first stage found": [tagged("outside", text)],
    "The sources that it kept, for you to read": readable.map((path) => tagged("outside", path)),
  });
  const prompts = { system: RUN_SECOND_STAGE, prompt: `${showRun(run)}\n\n${handedOver}` };
  const answer = await runToolLoop(
    model,
    { ...run, gathered: readable },
    toolsFor(skill, deps.tools),
    context,
    allowance,
    prompts,
  );
  return { ...answer, text: withoutAddresses(answer.text), writes };
}

async function outsideStage(
  { outside, stopping }: OutsideRunDeps,
  view: VaultView,
  { run, needed, model, allowance }: OutsideRun,
  shared: ShownNote[],
  report: RunReport,
): Promise<{ text: string; writes: WriteRequest[]; gathered: VaultPath[] }> {
  const { skill, parameters, request, event } = run;
  const instructions = sharedInstructions(view, skill);
  if (instructions.leftOut > 0) report.addNotice(runMessages.stepsLeftOut({ count: instructions.leftOut }));
  for (const notice of shared.flatMap((note) => noteClippingNotice(note) ?? [])) report.addNotice(notice);
  const notes = shared.map(({ path, text }) =>
    tagged("note", clipped(text, MAX_NOTE_CHARACTERS), { name: noteNameOf(path) }),
  );
  const prompt = showRun({ ...run, note: undefined }, notes, instructions.text);
  const system = needed.namesVaultTool ? `${RUN_OUTSIDE}\n\n${SECOND_STAGE_FOLLOWS}` : RUN_OUTSIDE;

  const ended = new AbortController();
  const [{ signal }, end] = [ended, () => ended.abort()];
  for (const each of [stopping, allowance.signal]) each.addEventListener("abort", end);
  const opened = outside.open(signal);
  // A model can mend a call that a tool refused, but not a server that hangs or has died.
  const outages = new Set<unknown>();
  const session: ToolSession = {
    close: () => opened.close(),
    read: (tool, input) =>
      opened.read(tool, input).catch((error: unknown) => {
        if (error instanceof NotewellError && error.code === "unavailable") outages.add(error);
        throw error;
      }),
  };
  const isFatal = (error: unknown) => outages.has(error);
  const call: OutsideCall = { skill, parameters, request, event, session, signal, report, writes: [], gathered: [] };
  try {
    const tools = outsideTools(needed, call, isFatal);
    const text = await converse(model, { system, prompt, tools, isFatal }, allowance);
    return { text, writes: structuredClone(call.writes), gathered: [...new Set(call.gathered)] };
  } finally {
    for (const each of [stopping, allowance.signal]) each.removeEventListener("abort", end);
    await opened.close();
    end();
  }
}
