import { DAY_MS } from "../../../core/notes/dates.js";
import type { PrivacyPolicy } from "../../../core/privacy/policy.js";
import { skillSubject } from "../../../core/skills/commands.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { contentIdOf, readSkillFile } from "../../../core/skills/skill.js";
import { isFromConversation, type Use } from "../../../core/skills/uses.js";
import { decode } from "../../../core/text/encodings.js";
import type { Layout } from "../../../core/vault/layout.js";
import { fileNameOf, folderOf, type VaultPath } from "../../../core/vault/paths.js";
import type { Commit } from "../../../kernel/ports/history.js";
import type { Version } from "../curate-skills.js";
import type { SkillFiles } from "../platform.js";
import { type SkillCommit, skillCommits } from "./skill-commits.js";
import { changesBetween, currentFiles, folderAt, type HistoryDeps } from "./skill-files.js";

export interface PastVersion
  extends Version, Pick<Commit, "date" | "actor" | "summary" | "reason" | "evidence" | "quote"> {
  /** The hash of the instructions alone. Each use records it. */
  hash: string;
  change?: string;
  files: SkillFiles;
  /** Where the skill was when this version was made. */
  folder: VaultPath;
  /** True if an undo brought this state back. */
  isUndo?: boolean;
}

/** Each state of a skill's folder, oldest first. Moving or pinning it makes no new version. */
export async function skillHistory(
  deps: HistoryDeps,
  layout: Layout,
  skill: Skill,
  uses: Use[],
): Promise<PastVersion[]> {
  return versionsIn(deps, (await skillCommits(deps, layout, [skill]))(skill), skill, uses);
}

/** The versions that a skill's commits made. It reads the skill's files from each of them. */
export async function versionsIn(
  deps: HistoryDeps,
  touches: SkillCommit[],
  skill: Skill,
  uses: Use[],
): Promise<PastVersion[]> {
  const versions: PastVersion[] = [];
  const isNew = async (content: string, files: SkillFiles) => {
    const last = versions.at(-1);
    if (!last || contentIdOf(last.content) !== contentIdOf(content)) return true;
    return !(await changesBetween(last.files, files).next()).done;
  };
  for (const { commit, folder } of touches) {
    const found = await folderAt(deps.platform, commit.hash, folder);
    const content = found && decode(await found.main.read()).text;
    if (!found || content === undefined) continue;
    if (!(await isNew(content, found.files))) {
      // The bytes are the same, but keeping the newer ids saves reading them for the next comparison.
      versions.at(-1)!.files = found.files;
      continue;
    }
    const { id, date, actor, summary, reason, evidence, quote, subject } = commit;
    versions.push({
      change: id,
      date,
      actor,
      summary,
      reason,
      evidence,
      quote,
      hash: readSkillFile(content).version,
      content,
      files: found.files,
      folder,
      isUndo: commit.undoes !== undefined,
      uses: [],
      isPatch: subject === skillSubject(fileNameOf(folder)),
    });
  }
  const files = await currentFiles(deps, skill);
  if (await isNew(skill.text, files)) {
    const edit = { date: new Date().toISOString(), actor: "user", summary: "Edits that are not committed yet" };
    versions.push({
      ...edit,
      hash: skill.version,
      content: skill.text,
      files,
      folder: folderOf(skill.path),
      uses: [],
      isPatch: false,
    });
  }
  for (const use of uses) versionOfUse(versions, use).uses.push(use);
  return versions;
}

function versionOfUse(versions: PastVersion[], use: Use): PastVersion {
  const named = use.change === undefined ? undefined : versions.find(({ change }) => change === use.change);
  if (named) return named;
  const time = Date.parse(use.at);
  const atThatTime = (some: PastVersion[]) => some.findLast(({ date }) => Date.parse(date) <= time);
  // After a revert or an edit to a script, two versions have the same wording, and the time tells them apart.
  const sameWording = versions.filter(({ hash }) => hash === use.version);
  const [first] = sameWording;
  // A use of wording that was never committed still counts, against the version that it grew from.
  if (!first) return atThatTime(versions) ?? versions[0]!;
  // A conversation that is read late is logged with the wording of that later day, which it cannot have used.
  const isReadLate = isFromConversation(use) && Date.parse(first.date) - time > DAY_MS;
  return atThatTime(isReadLate ? versions : sameWording) ?? first;
}

/** The skill as it was in one version, under its present name. One that was in a private folder stays private. */
export function skillAt(skill: Skill, { content, folder }: PastVersion, policy: PrivacyPolicy): Skill {
  const then = `${folder}/${fileNameOf(skill.path)}`;
  const path = policy.isPrivate(then) ? then : skill.path;
  return { ...readSkillFile(content), name: skill.name, state: skill.state, path, text: content };
}
