import { NotewellError } from "../../../core/errors.js";
import { type DisplayText, type Message, sentences } from "../../../core/i18n.js";
import { fieldsOf, parsedOr } from "../../../core/json-fields.js";
import { referencesIn } from "../../../core/notes/references.js";
import { inertMarkdown } from "../../../core/safety/inert-markdown.js";
import { dangerIn, withoutInvisible } from "../../../core/safety/screen.js";
import { redact } from "../../../core/safety/secrets.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { FIELDS, isAgentMade, isStarter, toolsOf } from "../../../core/skills/skill.js";
import { BUILT_IN_AGENTS } from "../../../core/skills/uses.js";
import { clippingNotice } from "../../../kernel/model/material.js";
import { type Model, ModelFailure } from "../../../kernel/ports/model.js";
import type { RunReport } from "../../../kernel/run-report.js";
import { requireRunning } from "../../../kernel/stopping.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { Input, RawOutput } from "../../api.js";
import { captureChange, filingFor } from "../../vault/index.js";
import type { SkillsDeps } from "../deps.js";
import type { HistoryDeps } from "../history/skill-files.js";
import { skillAt } from "../history/skill-history.js";
import { versionsOf } from "../history/versions.js";
import { readNote, type ReadNoteDeps } from "../read-note.js";
import type { Delivery } from "../service.js";
import { type CountDeps, countUse } from "../uses.js";
import type { ProposedWrites, Run } from "./audience.js";
import { keepRequest } from "./kept-requests.js";
import { withSectionLeftEmpty } from "./left-empty.js";
import { limitsOf } from "./limits.js";
import { runMessages } from "./messages.js";
import { type NeededTools, neededTools } from "./needed-tools.js";
import { flagsFor, parameterValues } from "./parameter-values.js";
import { MAX_PAYLOAD_CHARACTERS } from "./show-run.js";
import { openToolContext, type ToolContextDeps } from "./tool-context.js";
import { runToolLoop, runToPaste, startAllowance } from "./tool-loop.js";
import { noteClippingNotice, toolsFor } from "./tools.js";
import { holdOnSkill, type TrustDeps } from "./trust.js";
import type { AskedWrites } from "./unsubmitted.js";

export type RunDeps = ToolContextDeps &
  CountDeps &
  HistoryDeps &
  TrustDeps &
  Pick<SkillsDeps, "outside" | "state" | "stopping" | "tools">;
export type RunInput = Input<"skill/run"> & Partial<Delivery>;
/** `asked` is set if the run asks for outward writes, which its caller must submit. */
export type RunResult = Pick<RawOutput<"skill/run">, "state" | "text"> & { asked: AskedWrites | undefined };

/** Runs a skill with the model. With no model, or for a private skill, it returns a prompt to paste into a chat. */
export async function runSkill(deps: RunDeps, view: VaultView, input: RunInput, report: RunReport): Promise<RunResult> {
  const { index, learning } = deps;
  const { skill, change } = await versionToRun(deps, view, input);
  const { run, thought } = await prepareRun(deps, view, skill, input);
  const { note, payload } = run;
  await view.followPrivate();
  const isPrivate = view.policy.isPrivate(skill.path);
  const work = isPrivate ? undefined : await learning.openModel(report);
  const needed = neededTools(deps, skill);
  const isOutside = needed.outsideNames.length > 0;
  if (isOutside) requireOutsideReady(skill, needed, isPrivate, work !== undefined);
  const hold = isOutside && (await holdOnSkill(deps, view, skill, true));
  if (hold) throw new NotewellError("forbidden", hold);
  for (const problem of needed.absent) report.addNotice(runMessages.goesWithoutTool({ problem }));
  const flags = flagsFor(run.unfilled);
  // In other people's skills, double braces may belong to a template and not be a parameter.
  if (flags && work && (isAgentMade(skill) || isStarter(skill))) {
    throw new NotewellError("invalid", runMessages.needsParameters({ name: skill.name, flags }));
  }
  if (flags) report.addNotice(runMessages.notFilledIn({ flags }));

  // The answer about a note that is kept out of git can be shown, but must not be written down. A run that
  // reaches outside may have to save a note.
  const isReadOnly =
    note !== undefined && !input.save && !isOutside && (await view.exposure.keptFromRemote([note.path])).size > 0;
  const canWrite = !isReadOnly && Boolean(work ?? input.save);
  const context = await openToolContext(deps, view, { subject: note?.path, canWrite }, report);
  context.notify(note && noteClippingNotice(note));
  context.notify(payload && clippingNotice(runMessages.webhookPayload(), payload, MAX_PAYLOAD_CHARACTERS));
  const limits = limitsOf(skill, input);
  const tools = toolsFor(skill, deps.tools);
  const continueWithoutModel = (error: unknown): undefined => {
    if (!(error instanceof ModelFailure)) throw error;
    requireRunning(deps.stopping);
    report.addNotice(runMessages.filedWithoutModel({ cause: error.detail }));
  };
  const onFailure = thought
    ? continueWithoutModel
    : rewordModelFailure(isOutside ? runMessages.outsideFailed : runMessages.modelFailed);
  const answerWith = async (model: Model) => {
    const allowance = startAllowance(limits);
    if (!isOutside) return { ...(await runToolLoop(model, run, tools, context, allowance)), writes: [] };
    return (await import("./outside-run.js")).runOutside(deps, view, { run, needed, model, allowance }, report);
  };
  const answer = work && (await answerWith(work.model).catch(onFailure));

  await countUse(deps, view, skill, { agent: BUILT_IN_AGENTS.run, change });
  // A thought becomes a note, which the user may later make private, so no copy of it is kept.
  if (!isPrivate && thought === undefined && payload === undefined) {
    keepRequest(deps, skill.name, { text: input.text, path: note?.path, parameters: input.parameters });
  }
  if (isReadOnly && answer?.proposals.length) report.addNotice(runMessages.readOnly({ path: note.path }));
  for (const proposal of isReadOnly ? [] : (answer?.proposals ?? [])) {
    await learning.propose({ ...proposal, needsApproval: input.review }, report);
  }
  // The user's words are kept even if the model failed or never called `capture`.
  const captured =
    thought && (await captureThought(deps, { ...answer?.capture, text: thought, agent: payload && "webhook" }, report));
  const asked = answer?.writes.length
    ? { requests: answer.writes, skill: { path: skill.path, text: skill.text } }
    : undefined;
  const reply = (state: "done" | "no-model", text: DisplayText) => ({ state, text, asked });
  if (answer) {
    const text = shownAnswer(answer.text, skill);
    const resolver = await index.resolver();
    const invented = referencesIn(text).links.filter((link) => resolver.resolve(link, "") === undefined);
    if (invented.length > 0) report.addNotice(runMessages.inventedLinks({ links: [...new Set(invented)] }));
    return reply("done", text);
  }
  if (captured) return reply("done", captured);
  const prompt = await runToPaste(run, tools, context);
  report.addNotice(isPrivate ? runMessages.privateSkill() : runMessages.noModel());
  return reply("no-model", prompt);
}

export const shownAnswer = (text: string, skill: Skill) =>
  withSectionLeftEmpty(inertMarkdown(withoutInvisible(redact(text)), "links"), skill);

/** `change` is set if the version is not the current one. */
async function versionToRun(deps: HistoryDeps, view: VaultView, { name, at }: RunInput) {
  if (at === undefined) return { skill: await view.skills().named(name) };
  const { skill, versions, numbered } = await versionsOf(deps, view, name);
  const version = numbered(at);
  await view.followPrivate();
  return at === versions.length ? { skill } : { skill: skillAt(skill, version, view.policy), change: version.change };
}

/** Checks the input against the skill. `thought` is what the run must capture, if the skill has that tool. */
export async function prepareRun(deps: ReadNoteDeps, view: VaultView, skill: Skill, input: Omit<RunInput, "name">) {
  const { payload } = input;
  const { name, metadata } = skill;
  const note = input.path === undefined ? undefined : await readNote(deps, view, input.path);
  const request = input.text ?? (note ? undefined : metadata.get(FIELDS.request));
  const given = input.parameters ?? {};
  const needs = metadata.get(FIELDS.needs);
  if (needs && !(request ?? note ?? payload ?? Object.values(given)[0])) {
    throw new NotewellError("invalid", runMessages.needsInput({ name, needs }));
  }
  const event = payload === undefined ? undefined : parsedOr(payload.trim(), undefined);
  const values = parameterValues(skill, { given, request, event, mapped: input.mapped ?? {} });
  const thought = toolsOf(skill).includes("capture") ? (input.text ?? thoughtIn(payload)) : undefined;
  const hasThought = thought !== undefined;
  const run: Run = { skill, ...values, request, hasThought, needsApproval: input.review, payload, event, note };
  return { run, thought };
}

/** A prompt to paste could not call the tools, so such a run is refused before anything is spent. */
function requireOutsideReady({ name }: Skill, { problems }: NeededTools, isPrivate: boolean, hasModel: boolean): void {
  const lacks = [
    ...(problems.length > 0 ? [runMessages.lacksTools({ name }), ...problems] : []),
    ...(hasModel ? [] : [isPrivate ? runMessages.outsideIsPrivate({ name }) : runMessages.outsideNeedsModel({ name })]),
  ];
  if (lacks.length > 0) throw new NotewellError("conflict", sentences(...lacks));
}

/** An error handler that says what a model's failure has cost the user. Other errors pass through. */
export const rewordModelFailure =
  (reword: (params: { cause: DisplayText }) => Message) =>
  (error: unknown): never => {
    throw error instanceof ModelFailure ? new ModelFailure(error.kind, reword({ cause: error.detail })) : error;
  };

/** A webhook's body is the thought, or JSON with it as `text`. Only what would run in Obsidian is escaped. */
export function thoughtIn(payload = ""): string | undefined {
  const { text } = fieldsOf(parsedOr(payload.trim(), undefined));
  const words = (typeof text === "string" ? text : payload).replace(/[\0\p{Cs}]/gu, "\uFFFD");
  return words.trim() === "" ? undefined : dangerIn(words) ? inertMarkdown(words) : words;
}

/** Files a thought, under the topic and with the links that the model chose, if it chose any. */
export async function captureThought(
  { index, writes }: Pick<SkillsDeps, "index" | "writes">,
  {
    text,
    agent,
    topic,
    mentions = [],
  }: { text: string; agent: string | undefined } & Partial<NonNullable<ProposedWrites["capture"]>>,
  report: RunReport,
): Promise<DisplayText> {
  const found = await filingFor(index, text, topic);
  const filing = { ...found, mentions: [...new Set([...found.mentions, ...mentions])] };
  const reply = await writes.submit(captureChange, { text, filing, agent });
  report.addChange(reply);
  return reply.message;
}
