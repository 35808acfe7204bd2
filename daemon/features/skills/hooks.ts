import { isCurated } from "../../core/gate/curation.js";
import { fileNameOf } from "../../core/vault/paths.js";
import type { SkillHooks } from "../learning/index.js";
import { skillChange } from "./changes.js";
import { curateSkills, needsVersions, type SkillRecord } from "./curate-skills.js";
import type { SkillsDeps } from "./deps.js";
import { feedbackCommand, improveSkill } from "./feedback.js";
import { skillCommits } from "./history/skill-commits.js";
import type { HistoryDeps } from "./history/skill-files.js";
import { skillHistory } from "./history/skill-history.js";
import { foldersOf, skillMoves } from "./history/skill-moves.js";
import { recordOf, withVersions } from "./history/skill-record.js";
import { skillMessages } from "./messages.js";
import type { SkillsService } from "./service.js";
import { type CountDeps, countEvents, skillUses } from "./uses.js";

export function skillHooks(
  deps: HistoryDeps & CountDeps & Pick<SkillsDeps, "learning" | "openView">,
  service: Pick<SkillsService, "findings">,
): SkillHooks {
  const { now, openView, writes } = deps;
  return {
    namesOf: async (skill) => foldersOf(await skillMoves(deps, openView().layout, [skill]), skill).map(fileNameOf),
    isHandEdited: async (skill) => {
      const versions = await skillHistory(deps, openView().layout, skill, []);
      return versions.slice(1).some(({ actor }) => actor !== "notewell");
    },
    uses: async () => skillUses(deps, openView()),
    countEvents: async (events) => countEvents(deps, openView(), events),
    curate: async (skills) => {
      const view = openView();
      const { layout, settings } = view;
      const uses = await skillUses(deps, view);
      const curated = skills.filter(isCurated);
      if (curated.length === 0) return [];
      const commitsOf = await skillCommits(deps, layout, skills);
      const records: SkillRecord[] = [];
      for (const skill of curated) {
        const record = recordOf(skill, commitsOf(skill), uses.get(skill.name) ?? []);
        records.push(
          needsVersions(record, now(), settings) ? await withVersions(deps, record, commitsOf(skill)) : record,
        );
      }
      return curateSkills(records, now(), settings);
    },
    tidyNotice: async () => ((await service.findings()).length > 0 ? skillMessages.seeTidy() : undefined),
    applyFeedback: async ({ skill, outcome, text, version, date, sent }, file, report, once) => {
      const view = openView();
      const feedback = await feedbackCommand(view, { name: skill, outcome, comment: text || undefined });
      await once(() => improveSkill(deps, view, feedback, report));
      const at = (date && date < now() ? date : now()).toISOString();
      const event = { ...feedback.event, version: version ?? feedback.event.version, at };
      await writes.submit(skillChange, { asked: { ...feedback, event, firstTriedAt: sent }, errand: file });
    },
  };
}
