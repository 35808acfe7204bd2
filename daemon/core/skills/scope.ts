import { fullNameOf, holdsIn, KEYS_PROPERTY, NAME_PROPERTY, type Project, readProject } from "../projects/project.js";
import { withField } from "./metadata.js";
import type { SkillFile } from "./skill.js";

/** The project that a skill was learned in. A general skill has none. */
export const projectOfSkill = ({ metadata }: SkillFile) =>
  readProject(metadata.get(KEYS_PROPERTY) ?? "", metadata.get(NAME_PROPERTY) ?? "");

export const isOfferedIn = (skill: SkillFile, project: Project | undefined) => holdsIn(projectOfSkill(skill), project);

export function withProject(text: string, project: Project | undefined): string {
  if (!project) return text;
  return withField(withField(text, KEYS_PROPERTY, project.keys.join(" ")), NAME_PROPERTY, fullNameOf(project));
}
