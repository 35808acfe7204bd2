import type { Feature } from "../../kernel/feature.js";
import type { SKILL_OPERATIONS } from "./api.js";
import { archiveSkillsChange, skillChange } from "./changes.js";
import type { SkillsDeps } from "./deps.js";
import { feedbackCommand } from "./feedback.js";
import { skillHooks } from "./hooks.js";
import { skillOperations } from "./operations.js";
import { readNote } from "./read-note.js";
import { neededTools } from "./runs/needed-tools.js";
import { SKILL_TOOLS } from "./runs/tools.js";
import { holdOnSkill, holdsOn } from "./runs/trust.js";
import { unsubmittedWrites } from "./runs/unsubmitted.js";
import { scheduledRuns } from "./schedule.js";
import type { SkillsService } from "./service.js";
import { countUse, skillUses } from "./uses.js";

export { OUTSIDE_RUN, type OutsideCall } from "./runs/outside-audience.js";
export { SKILL_RUN } from "./runs/audience.js";
export type { Occasion, SkillsService } from "./service.js";

/** An unattended run is kept until the owner has trusted its skill, and `status` says so meanwhile. */
async function waitsForTrust(deps: SkillsDeps, name: string, key: string): Promise<boolean> {
  const view = deps.openView();
  const skill = await view.skills().find(name);
  const isOutside = skill && neededTools(deps, skill).outsideNames.length > 0;
  const hold = isOutside && (await holdOnSkill(deps, view, skill, false));
  const subject = `${key}, waiting`;
  if (hold) deps.warnings.set(subject, hold);
  else deps.warnings.clear(subject);
  return Boolean(hold);
}

/** Skills: learning one on request, running them, their feedback, their schedules and their versions. */
export function skillsFeature(deps: SkillsDeps) {
  const { openView, writes } = deps;
  const service: SkillsService = {
    uses: async () => skillUses(deps, openView()),
    findings: async () => (await import("./findings/findings.js")).skillFindings(deps, openView()),
    countUse: async (skill, agent) => countUse(deps, openView(), skill, { agent }),
    countFeedback: async (input, agent) =>
      writes.submit(skillChange, { asked: await feedbackCommand(openView(), input, agent), agent }),
    readNote: (view, given) => readNote(deps, view, given),
    holdsOn: (skill) => holdsOn(deps, openView(), skill),
    runUnattended: async (occasion, key, ...delivery) => {
      if (await waitsForTrust(deps, occasion.name, key)) return "waiting";
      if (await deps.runWithoutModel(occasion, key)) return "ended";
      return (await import("./runs/saved-runs.js")).runUnattended(deps, openView(), occasion, key, ...delivery);
    },
  };
  const feature: Feature<typeof SKILL_OPERATIONS> = {
    operations: skillOperations(deps),
    changes: [skillChange, archiveSkillsChange],
    tools: SKILL_TOOLS,
    jobs: [scheduledRuns(deps, service), unsubmittedWrites(deps)],
  };
  return { ...feature, service, forLearning: skillHooks(deps, service) };
}
