import { detailOf, NotewellError } from "../../core/errors.js";
import { requireUnattended } from "../../core/skills/saved-run.js";
import type { Skill } from "../../core/skills/skill-store.js";
import { toolsOf } from "../../core/skills/skill.js";
import { BUILT_IN_AGENTS } from "../../core/skills/uses.js";
import { requireRunning } from "../../kernel/stopping.js";
import type { Occasion } from "../skills/index.js";
import { styleNoteChange } from "./changes.js";
import type { GuardianDeps } from "./deps.js";
import { withGitHub } from "./github/github.js";
import { guardianMessages } from "./messages.js";
import { Records } from "./records.js";
import { daysOf, styleOptionsOf, targetOf } from "./settings.js";
import { checkPulls } from "./style/check-pulls.js";
import { labelsOf } from "./triage/labels.js";
import { Triage } from "./triage/triage.js";

/**
 * Settles an unattended run that needs no model: every style check, and a triage with no issue to sort. It gives false
 * for any other run, which includes a skill that its owner has given more tools.
 */
export async function settleWithoutModel(deps: GuardianDeps, occasion: Occasion, key: string): Promise<boolean> {
  const view = deps.openView();
  const skill = await view.skills().find(occasion.name);
  const tools = skill && toolsOf(skill).sort().join(" ");
  if (!skill || (tools !== "check_pull_requests" && tools !== "sort_issues unsorted_issues")) return false;
  try {
    requireUnattended(skill, view.settings);
    if (tools === "check_pull_requests") await checkStyle(deps, skill, occasion);
    else if (await hasUnsorted(deps, skill)) return false;
    deps.warnings.clearSaved(key);
    return true;
  } catch (error) {
    requireRunning(deps.stopping);
    // An ordinary run knows how to try a triage again. The next poll makes up for a style check.
    if (tools !== "check_pull_requests") return false;
    deps.warnings.save(key, guardianMessages.pollFailed({ cause: detailOf(error) }));
    return true;
  }
}

const hasUnsorted = (deps: GuardianDeps, skill: Skill) =>
  withGitHub(deps.outside, targetOf(skill), async (github) => {
    const triage = await new Triage(github, new Records(deps), labelsOf(skill)).load(deps.now(), daysOf(skill));
    return !triage.isEmpty;
  });

/** If the daemon dies before the writes are submitted, the next poll finds the same comments still wanted. */
async function checkStyle(deps: GuardianDeps, skill: Skill, occasion: Occasion): Promise<void> {
  const { outside, skills, now } = deps;
  const { text, writes } = await withGitHub(deps.outside, targetOf(skill), (github) =>
    checkPulls(github, new Records(deps), styleOptionsOf(skill, github.target.server, outside), now()),
  );
  if (!text) return;
  // A tool that is off would otherwise leave a note at every poll.
  for (const found of writes.map(({ tool }) => outside.find(tool))) {
    if ("problem" in found) throw new NotewellError("forbidden", found.problem);
  }
  const { paths } = await deps.writes.submit(styleNoteChange, { ...occasion, state: "done", text });
  if (writes.length > 0 && paths[0]) await outside.submit(writes, { skill: skill.name, note: paths[0], asRun: skill });
  await skills.countUse(skill, BUILT_IN_AGENTS.run);
}
