import { detailOf, NotewellError } from "../../../core/errors.js";
import type { Proposal } from "../../../core/gate/proposal.js";
import { withoutFullStop } from "../../../core/i18n.js";
import { redact } from "../../../core/safety/secrets.js";
import { parametersOf } from "../../../core/skills/parameters.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { FIELDS, runsOnlyHere } from "../../../core/skills/skill.js";
import { noteNameOf } from "../../../core/vault/paths.js";
import { type Model, ModelFailure } from "../../../kernel/ports/model.js";
import type { RunReport } from "../../../kernel/run-report.js";
import { requireRunning } from "../../../kernel/stopping.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import type { Input, RawOutput } from "../../api.js";
import { skillAt } from "../history/skill-history.js";
import { versionsOf } from "../history/versions.js";
import { limitsOf } from "../runs/limits.js";
import { neededTools } from "../runs/needed-tools.js";
import { prepareRun, type RunDeps, shownAnswer } from "../runs/run.js";
import { openToolContext } from "../runs/tool-context.js";
import { runToolLoop, startAllowance } from "../runs/tool-loop.js";
import { OVERVIEWS, SKILL_TOOLS, toolsFor } from "../runs/tools.js";
import { compareMessages as messages } from "./messages.js";
import { type PastRequest, recentRequests } from "./requests.js";

type Reply = RawOutput<"skill/compare">;
type Answer = Omit<Reply["comparisons"][number]["answers"][number], "version">;

const DEFAULT_REQUESTS = 3;
/** These only read or propose. Any other tool may act on the world, which a trial must not. */
const HARMLESS_TOOLS = [...SKILL_TOOLS.map(({ name }) => name), ...OVERVIEWS];

/** Replays requests on two versions, by default the last two. It writes nothing, and leaves the judging to the user. */
export async function compareVersions(
  deps: RunDeps,
  view: VaultView,
  input: Input<"skill/compare">,
  report: RunReport,
): Promise<Reply> {
  const { skill, versions, numbered } = await versionsOf(deps, view, input.name);
  const { name } = skill;
  const { to = versions.length, from = to - 1 } = input;
  await view.followPrivate();
  const sides = [from, to].map((version) => ({ version, skill: skillAt(skill, numbered(version), view.policy) }));
  if (from === to) throw new NotewellError("invalid", messages.sameVersion({ version: to }));
  if (sides.some((side) => view.policy.isPrivate(side.skill.path))) {
    throw new NotewellError("forbidden", messages.privateSkill({ name }));
  }
  const comparisons: Reply["comparisons"] = [];
  const reply = (state: Reply["state"]) => ({ name, from, to, state, comparisons, notices: report.notices });
  const work = await deps.learning.openModel(report);
  if (!work) {
    report.addNotice(messages.noModel());
    return reply("no-model");
  }
  if (sides[0]!.skill.version === sides[1]!.skill.version) report.addNotice(messages.sameWording());

  try {
    for (const request of await requestsFor(deps, view, skill, input)) {
      const { source, at: date, conversation, path = conversation } = request;
      const answers = [];
      for (const { version, skill: side } of sides) {
        answers.push({ version, ...(await replay(deps, view, work.model, side, request, report)) });
      }
      comparisons.push({ request: wordsOf(request), source, date, path, answers });
    }
  } catch (error) {
    // The answers so far have been paid for, so an outage or the daily cap does not throw them away.
    if (!(error instanceof ModelFailure) || comparisons.length === 0) throw error;
    report.addNotice(messages.stoppedEarly({ cause: error.detail }));
  }
  return reply("done");
}

async function requestsFor(
  deps: RunDeps,
  view: VaultView,
  skill: Skill,
  input: Input<"skill/compare">,
): Promise<PastRequest[]> {
  const given = input.requests?.map((text): PastRequest => ({ source: "given", text })) ?? [];
  const found = given.length > 0 ? given : await recentRequests(deps, view, skill, input.limit ?? DEFAULT_REQUESTS);
  if (found.length > 0) return found;
  const { name, metadata } = skill;
  const needsNoRequest = metadata.has(FIELDS.request) || (runsOnlyHere(skill) && !metadata.has(FIELDS.needs));
  if (needsNoRequest) return [{ source: "given" }];
  throw new NotewellError("not-found", messages.noRequests({ name }));
}

const wordsOf = ({ text, parameters = {} }: Pick<PastRequest, "text" | "parameters">) =>
  [text, ...Object.entries(parameters).map(([name, value]) => `${name}: ${value}`)].filter(Boolean).join("\n");

async function replay(
  deps: RunDeps,
  view: VaultView,
  model: Model,
  skill: Skill,
  { text, path, conversation, parameters = {} }: PastRequest,
  report: RunReport,
): Promise<Answer> {
  // A version that lacks one of the parameters is told of it in the request, so that both know the same.
  const pick = (isDeclared: boolean) =>
    Object.fromEntries(
      Object.entries(parameters).filter(([name]) => parametersOf(skill).includes(name) === isDeclared),
    );
  const input = { text: wordsOf({ text, parameters: pick(false) }) || undefined, path, parameters: pick(true) };
  const wanted = toolsFor(skill, deps.tools);
  const tools = wanted.filter(({ name }) => HARMLESS_TOOLS.includes(name));
  const withheld = wanted.filter((tool) => !tools.includes(tool)).map(({ name }) => name);
  withheld.push(...neededTools(deps, skill).outsideNames);
  if (withheld.length > 0) report.addNotice(messages.toolsWithheld({ tools: withheld }));
  try {
    const { run } = await prepareRun(deps, view, skill, input);
    // Recall leaves the subject out, so neither version can copy the answer from the conversation.
    const context = await openToolContext(deps, view, { subject: path ?? conversation, canWrite: false }, report);
    const answer = await runToolLoop(model, run, tools, context, startAllowance(limitsOf(skill)));
    return { state: "done", text: shownAnswer(answer.text, skill), proposed: answer.proposals.flatMap(proposedText) };
  } catch (error) {
    requireRunning(deps.stopping);
    // Running out of rounds, or refusing the request, is part of how a version fares.
    const isOwnFault =
      error instanceof ModelFailure
        ? error.kind === "reply"
        : error instanceof NotewellError && error.code === "invalid";
    if (!isOwnFault) throw error;
    return { state: "failed", text: messages.noAnswer({ cause: withoutFullStop(detailOf(error)) }), proposed: [] };
  }
}

function proposedText(proposal: Proposal): Answer["proposed"] {
  if (proposal.kind === "output") return [{ title: redact(proposal.title), text: redact(proposal.text) }];
  if (proposal.kind !== "understanding") return [];
  return [{ title: noteNameOf(proposal.path), text: redact(proposal.sentences.map(({ text }) => text).join("\n")) }];
}
