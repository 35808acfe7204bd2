import type { Skill } from "../../../core/skills/skill-store.js";
import { FIELDS, isPinned, isStarter } from "../../../core/skills/skill.js";
import { tally } from "../../../core/skills/uses.js";
import { folderOf, isWithin } from "../../../core/vault/paths.js";
import type { Finding } from "../../../kernel/finding.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { skillCommits } from "../history/skill-commits.js";
import { versionsIn } from "../history/skill-history.js";
import { recordOf } from "../history/skill-record.js";
import { skillUses } from "../uses.js";
import type { FindingDeps, JudgedSkill } from "./judged-skill.js";
import { overlappingSkills } from "./overlapping.js";
import { unusedSkills } from "./unused.js";
import { MIN_FAILURES, worseSkill } from "./worse.js";

/** What `tidy` shows about skills, whoever wrote them. It reads only, and needs no model. */
export async function skillFindings(deps: FindingDeps, view: VaultView): Promise<Finding[]> {
  const skills = await judgedSkills(deps, view);
  if (skills.length === 0) return [];
  // The curator may already have put the same question, which then waits in review or has been answered.
  const asked = (await deps.learning.visibleKnowledge()).lessons;
  const worse: Finding[] = [];
  for (const judged of skills.filter(({ uses }) => tally(uses).failed >= MIN_FAILURES)) {
    const { name, version } = judged.skill;
    if (asked.some(({ subject, text }) => subject === `rollback ${name}` && text.startsWith(`from ${version} `))) {
      continue;
    }
    const finding = await worseSkill(deps, judged);
    if (finding) worse.push(finding);
  }
  const merges = new Set(asked.flatMap(({ subject, text }) => (subject === "merge" ? text : [])));
  const overlapping = overlappingSkills(deps, skills, (names) => merges.has(names.join(" and ")));
  return [...worse, ...overlapping, ...(await unusedSkills(deps, view, skills))];
}

/** The skills that a finding may name. Archiving one that is private or kept out of git would move it into the open. */
async function judgedSkills(deps: FindingDeps, view: VaultView): Promise<JudgedSkill[]> {
  const { layout } = view;
  const all = await view.skills().all();
  if (all.length === 0) return [];
  await view.followPrivate();
  const [uses, commitsOf] = [await skillUses(deps, view), await skillCommits(deps, layout, all)];
  const active = all.filter(({ state }) => state !== "archived");
  const filesOf = new Map<Skill, string[]>();
  for (const skill of active) filesOf.set(skill, await view.skills().filesOf(skill));
  const pathsOf = (skill: Skill) => [
    skill.path,
    ...filesOf.get(skill)!.map((file) => `${folderOf(skill.path)}/${file}`),
  ];
  const kept = await view.exposure.keptFromRemote(active.flatMap(pathsOf));
  const isHidden = (path: string) => kept.has(path) || view.policy.isPrivate(path);

  const judged: JudgedSkill[] = [];
  for (const skill of active) {
    const commits = commitsOf(skill);
    // Commands reach only the first of two skills with one name.
    const isShadowed = all.find(({ name }) => name.toLowerCase() === skill.name.toLowerCase()) !== skill;
    if (isShadowed || isHidden(skill.path)) continue;
    const record = recordOf(skill, commits, uses.get(skill.name) ?? []);
    // A skill that has no commit yet was added just now.
    if (commits.length === 0) record.lastActive = deps.now().getTime();
    let read: ReturnType<JudgedSkill["versions"]> | undefined;
    const versions = () => (read ??= versionsIn(deps, commits, skill, record.uses));
    if (isStarter(skill) && (await versions()).length === 1) continue;
    const isWanted = isPinned(skill) || skill.metadata.has(FIELDS.schedule);
    const wasRestored = commits.some(({ folder }) => isWithin(folder, layout.archivedSkills));
    const mayArchive = !isWanted && !wasRestored && !pathsOf(skill).some(isHidden);
    judged.push({ ...record, files: filesOf.get(skill)!, versions, mayArchive });
  }
  return judged;
}
