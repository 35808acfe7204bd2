import { FIELDS } from "../../core/skills/skill.js";
import type { Feature } from "../../kernel/feature.js";
import type { Occasion } from "../skills/index.js";
import { type GUARDIAN_OPERATIONS, type Job, JOBS } from "./api.js";
import { installChange, styleNoteChange } from "./changes.js";
import type { GuardianDeps } from "./deps.js";
import { withGitHub } from "./github/github.js";
import { fullName, parseRepository } from "./github/repository.js";
import { installedSkill } from "./install.js";
import { DEFAULT_SERVER } from "./settings.js";
import { checkComment, COMMENT_CHECK } from "./style/look-at-pull.js";
import { guardianTools } from "./tools.js";
import { labelsOf } from "./triage/labels.js";
import { checkLabels, LABEL_CHECK } from "./triage/triage.js";
import { settleWithoutModel } from "./without-model.js";

/** The repository guardian: its skills, and the tools through which they triage, check and report on GitHub. */
export function guardianFeature(deps: GuardianDeps) {
  const { outside, openView, readTemplate, writes } = deps;
  outside.addCheck(LABEL_CHECK, checkLabels);
  outside.addCheck(COMMENT_CHECK, checkComment);

  const install = installChange(readTemplate);
  const feature: Feature<typeof GUARDIAN_OPERATIONS> = {
    changes: [install, styleNoteChange],
    tools: guardianTools(deps),
    operations: {
      "guardian/install": async ({ verify, ...input }) => {
        const target = { ...parseRepository(input.repository), server: input.server ?? DEFAULT_SERVER };
        const repository = fullName(target);
        const account = verify ? await withGitHub(outside, target, (github) => github.verify()) : undefined;
        const reply = await writes.submit(install, { ...input, repository });
        const all = await openView().skills().all();
        const skillFor = (job: Job) => installedSkill(all, readTemplate, repository, job)!;
        const shown = (job: Job) => ({
          name: skillFor(job).name,
          schedule: skillFor(job).metadata.get(FIELDS.schedule),
        });
        const holds = [];
        for (const job of JOBS) holds.push(...(await deps.skills.holdsOn(skillFor(job))));
        return {
          ...reply,
          holds,
          account,
          skills: {
            triage: shown("triage"),
            style: shown("style"),
            report: shown("report"),
            history: shown("history"),
          },
          conventions: skillFor("triage").metadata.get(FIELDS.sharedNote),
          labels: [...new Set(Object.values(labelsOf(skillFor("triage"))))],
        };
      },
    },
  };
  return { ...feature, runWithoutModel: (occasion: Occasion, key: string) => settleWithoutModel(deps, occasion, key) };
}
