import type { Skill } from "../../../core/skills/skill-store.js";
import { FIELDS } from "../../../core/skills/skill.js";
import type { Use } from "../../../core/skills/uses.js";
import type { SkillRecord } from "../curate-skills.js";
import type { SkillCommit } from "./skill-commits.js";
import type { HistoryDeps } from "./skill-files.js";
import { versionsIn } from "./skill-history.js";

const latest = (times: (string | undefined)[]) => Math.max(...times.map((time) => Date.parse(time ?? "") || 0));

/** A skill's record without its versions, which are slow to read. */
export function recordOf(skill: Skill, commits: SkillCommit[], uses: Use[]): SkillRecord {
  // An undo or a restore counts as activity, so that a skill which the user brought back is not archived again the next day.
  const edits = commits.flatMap(({ commit }) => (commit.subject?.startsWith("age ") ? [] : commit.date));
  const lastActive = latest([skill.metadata.get(FIELDS.created), ...uses.map(({ at }) => at), ...edits]);
  return { skill, uses, versions: [], lastActive };
}

/** The last version may be an edit that is not committed yet, which is activity too. */
export async function withVersions(deps: HistoryDeps, record: SkillRecord, commits: SkillCommit[]) {
  const versions = await versionsIn(deps, commits, record.skill, record.uses);
  return { ...record, versions, lastActive: Math.max(record.lastActive, latest([versions.at(-1)?.date])) };
}
