import type { Planning } from "../../core/changes/plan.js";
import { withField, withName } from "../../core/skills/metadata.js";
import { type Skill, SkillStore } from "../../core/skills/skill-store.js";
import { FIELDS, readSkillFile, toolsOf } from "../../core/skills/skill.js";
import { shortHash } from "../../core/text/hash.js";
import type { Layout } from "../../core/vault/layout.js";
import { safeFileName } from "../../core/vault/paths.js";
import type { ReadTemplate } from "../vault/index.js";
import { type InstallInput, type Job, JOBS } from "./api.js";
import { fullName, parseRepository } from "./github/repository.js";
import { guardianMessages } from "./messages.js";
import { DEFAULT_SERVER, GUARDIAN_FIELDS } from "./settings.js";
import { labelsOf } from "./triage/labels.js";

const templateOf = (readTemplate: ReadTemplate, name: Job | "conventions") =>
  new TextDecoder().decode(readTemplate().get(`Guardian/${name}.md`));

export const conventionsPath = ({ folder }: Layout, repository: string) =>
  `${folder}/Repositories/${safeFileName(`${repository.replace("/", " ")} conventions`)}.md`;

/** The repository's skill for a job, under whatever name it has now. */
export function installedSkill(all: Skill[], readTemplate: ReadTemplate, repository: string, job: Job) {
  const [tool = ""] = toolsOf(readSkillFile(templateOf(readTemplate, job)));
  return all.find(
    (skill) =>
      skill.metadata.get(GUARDIAN_FIELDS.repository)?.toLowerCase() === repository && toolsOf(skill).includes(tool),
  );
}

/** The name is short, since it is typed in chats. The owner is added only to tell two repositories apart. */
function freeName(all: Skill[], repository: string, job: Job): string {
  const slug = (text: string) =>
    text
      .slice(0, 40)
      .split(/[^a-z\d]+/)
      .filter(Boolean);
  const [short, long] = [slug(repository.split("/")[1]!), slug(repository)];
  const names = [short, long, [...long, shortHash(repository, all.length)]].map((words) => [...words, job].join("-"));
  return names.find((name) => !all.some((skill) => skill.name.toLowerCase() === name))!;
}

/** Adds what is missing. A skill that is already there keeps its text and schedule, and changes only in the fields given. */
export async function planInstall({ overlay, layout }: Planning, input: InstallInput, readTemplate: ReadTemplate) {
  const repository = fullName(parseRepository(input.repository));
  const all = await new SkillStore(overlay, layout).all();
  const triage = installedSkill(all, readTemplate, repository, "triage");
  const conventions = conventionsPath(layout, repository);
  if (!triage && !(await overlay.bytes(conventions))) {
    await overlay.write(conventions, templateOf(readTemplate, "conventions"));
  }
  const labelFields = (labels: object) =>
    Object.fromEntries(Object.entries(labels).map(([role, name]) => [`label-${role}`, name as string]));

  for (const job of JOBS) {
    const old = installedSkill(all, readTemplate, repository, job);
    const name = old?.name ?? freeName(all, repository, job);
    const text = old?.text ?? withName(templateOf(readTemplate, job), name);
    const hasLabels = job === "triage" || job === "report";
    const fresh = {
      [GUARDIAN_FIELDS.repository]: repository,
      [GUARDIAN_FIELDS.server]: DEFAULT_SERVER,
      [FIELDS.schedule]: readSkillFile(text).metadata.get(FIELDS.suggestedSchedule),
      ...(job === "triage" && { [FIELDS.sharedNote]: conventions }),
      ...(hasLabels && labelFields(labelsOf(triage ?? { metadata: new Map() }))),
    };
    const fields = {
      ...(!old && fresh),
      ...(input.server && { [GUARDIAN_FIELDS.server]: input.server }),
      ...(hasLabels && labelFields(input.labels ?? {})),
    };
    const edited = Object.entries(fields).reduce((each, [field, value]) => withField(each, field, value), text);
    if (edited !== old?.text) await overlay.write(old?.path ?? `${layout.skills}/${name}/SKILL.md`, edited);
  }
  return { summary: `Set up the guardian of ${repository}`, message: guardianMessages.installed({ repository }) };
}
