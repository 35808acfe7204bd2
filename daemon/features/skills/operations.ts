import { dangerIn } from "../../core/safety/screen.js";
import { describeSkill } from "../../core/skills/describe.js";
import { lintSkill } from "../../core/skills/lint.js";
import { originPathOf } from "../../core/skills/origin.js";
import type { Use } from "../../core/skills/uses.js";
import type { Skill, SkillStore } from "../../core/skills/skill-store.js";
import { parametersOf } from "../../core/skills/parameters.js";
import { requireRepository } from "../../kernel/ports/history.js";
import type { Implementation } from "../../kernel/feature.js";
import { RunReport } from "../../kernel/run-report.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { Input } from "../api.js";
import type { SKILL_OPERATIONS } from "./api.js";
import { skillChange } from "./changes.js";
import type { SkillsDeps } from "./deps.js";
import { giveFeedback } from "./feedback.js";
import { listVersions } from "./history/list-versions.js";
import type { HistoryDeps } from "./history/skill-files.js";
import { diffVersions, revertToVersion } from "./history/versions.js";
import { learnSkill } from "./learn-skill.js";
import { toolFindings } from "./runs/needed-tools.js";
import { scheduleFindings, setSchedule } from "./schedule.js";
import { skillUses } from "./uses.js";

export function skillOperations(deps: SkillsDeps): Implementation<typeof SKILL_OPERATIONS> {
  const { history, openView, writes } = deps;
  const withView =
    <In, Out>(operation: (deps: SkillsDeps, view: VaultView, input: In, report: RunReport) => Promise<Out>) =>
    async (input: In) => {
      await requireRepository(history);
      return operation(deps, openView(), input, new RunReport(true));
    };
  const submit = (command: "pin" | "unpin" | "archive" | "restore", name: string) =>
    writes.submit(skillChange, { asked: { command, name } });
  return {
    "skill/list": withView(list),
    "skill/show": withView(show),
    "skill/lint": withView((_, view, { name }) => lint(deps, view.skills(), name)),
    "skill/history": withView(listVersions),
    "skill/diff": withView(diffVersions),
    "skill/learn": withView(learnSkill),
    "skill/run": withView(async (...args) => (await import("./runs/saved-runs.js")).runOnRequest(...args)),
    "skill/compare": withView(async (...args) => (await import("./compare/compare.js")).compareVersions(...args)),
    "skill/schedule": withView(setSchedule),
    "skill/feedback": withView(giveFeedback),
    "skill/revert": withView(revertToVersion),
    "skill/pin": withView((_, __, { name, off }) => submit(off ? "unpin" : "pin", name)),
    "skill/archive": withView((_, __, { name }) => submit("archive", name)),
    "skill/restore": withView((_, __, { name }) => submit("restore", name)),
  };
}

async function list(deps: HistoryDeps, view: VaultView) {
  const uses = await skillUses(deps, view);
  const skills = [];
  for (const skill of await view.skills().all()) skills.push(await described(view, skill, uses));
  return { skills };
}

const described = async (view: VaultView, skill: Skill, uses: Map<string, Use[]>) => ({
  ...describeSkill(skill, uses),
  ...((await view.overlay().bytes(originPathOf(skill.path))) && { isAdded: true }),
});

async function show(deps: SkillsDeps, view: VaultView, { name }: Input<"skill/show">) {
  const skill = await view.skills().named(name);
  const findings = await findingsOf(deps, view.skills(), skill);
  const summary = await described(view, skill, await skillUses(deps, view));
  return { ...summary, text: skill.text, parameters: parametersOf(skill), findings };
}

const findingsOf = async (deps: SkillsDeps, store: SkillStore, skill: Skill) => [
  ...lintSkill(skill.name, skill.text, await store.filesOf(skill), dangerIn),
  ...scheduleFindings(skill),
  ...toolFindings(deps, skill),
];

async function lint(deps: SkillsDeps, store: SkillStore, name: string | undefined) {
  const chosen =
    name === undefined ? (await store.all()).filter(({ state }) => state !== "archived") : [await store.named(name)];
  const skills = [];
  for (const skill of chosen) skills.push({ name: skill.name, findings: await findingsOf(deps, store, skill) });
  return { ok: skills.every(({ findings }) => findings.every(({ level }) => level !== "error")), skills };
}
