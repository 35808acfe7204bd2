import { isCurated } from "../../core/gate/curation.js";
import type { Skill } from "../../core/skills/skill-store.js";
import { FIELDS } from "../../core/skills/skill.js";
import type { Use } from "../../core/skills/uses.js";
import { fileNameOf } from "../../core/vault/paths.js";
import type { SkillHooks } from "../learning/index.js";
import { skillChange } from "./changes.js";
import { curateSkills, needsVersions, type SkillRecord } from "./curate-skills.js";
import type { SkillsDeps } from "./deps.js";
import { feedbackCommand, improveSkill } from "./feedback.js";
import { type SkillCommit, skillCommits } from "./history/skill-commits.js";
import type { HistoryDeps } from "./history/skill-files.js";
import { skillHistory, versionsIn } from "./history/skill-history.js";
import { foldersOf, skillMoves } from "./history/skill-moves.js";
import { type CountDeps, countEvents, skillUses } from "./uses.js";

export function skillHooks(deps: HistoryDeps & CountDeps & Pick<SkillsDeps, "learning" | "openView">): SkillHooks {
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
    applyFeedback: async ({ skill, outcome, text, version, date }, file, report, once) => {
      const view = openView();
      const feedback = await feedbackCommand(view, { name: skill, outcome, comment: text || undefined });
      await once(() => improveSkill(deps, view, feedback, report));
      const at = (date && date < now() ? date : now()).toISOString();
      const event = { ...feedback.event, version: version ?? feedback.event.version, at };
      await writes.submit(skillChange, { asked: { ...feedback, event }, errand: file });
    },
  };
}

const latest = (times: (string | undefined)[]) => Math.max(...times.map((time) => Date.parse(time ?? "") || 0));

function recordOf(skill: Skill, commits: SkillCommit[], uses: Use[]): SkillRecord {
  // An undo or a restore counts as activity, so that a skill which the user brought back is not archived again the next day.
  const edits = commits.flatMap(({ commit }) => (commit.subject?.startsWith("age ") ? [] : commit.date));
  const lastActive = latest([skill.metadata.get(FIELDS.created), ...uses.map(({ at }) => at), ...edits]);
  return { skill, uses, versions: [], lastActive };
}

/** The last version may be an edit that is not committed yet, which is activity too. */
async function withVersions(deps: HistoryDeps, record: SkillRecord, commits: SkillCommit[]): Promise<SkillRecord> {
  const versions = await versionsIn(deps, commits, record.skill, record.uses);
  return { ...record, versions, lastActive: Math.max(record.lastActive, latest([versions.at(-1)?.date])) };
}
