import type { Project } from "../../core/projects/project.js";
import { isOfferedIn } from "../../core/skills/scope.js";
import type { Skill } from "../../core/skills/skill-store.js";
import { runsOnlyHere } from "../../core/skills/skill.js";
import { isPrivate } from "../../core/vault/private-folders.js";
import type { VaultView } from "../../kernel/vault-view.js";

/** The skills that an agent is told of, in a list or as copies. With no project, they are the general ones. */
export async function offeredSkills(view: VaultView, project?: Project): Promise<Skill[]> {
  return (await view.skills().all()).filter(
    (skill) =>
      skill.state !== "archived" &&
      !isPrivate(view.settings, skill.path) &&
      !runsOnlyHere(skill) &&
      isOfferedIn(skill, project),
  );
}
