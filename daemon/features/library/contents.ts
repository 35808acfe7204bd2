import { permissionsIn } from "../../core/skills/permissions.js";
import type { Skill } from "../../core/skills/skill-store.js";
import { skillFileMessages } from "../../core/skills/messages.js";
import { excerpt } from "../../core/text/script.js";
import { fileNameOf, folderOf } from "../../core/vault/paths.js";
import { SeenSkills } from "../../kernel/seen-skills.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { SkillContents } from "./api.js";
import { newConcerns } from "./concerns.js";
import type { LibraryDeps } from "./deps.js";
import { readOrigin, versionOf } from "./origin.js";

const GRANT = skillFileMessages.property({ name: "" }).id;

/** What a skill holds as it stands in the vault, for the user to see before agents do. */
export async function contentsOf(
  { state }: Pick<LibraryDeps, "state">,
  view: VaultView,
  skill: Skill,
): Promise<SkillContents> {
  const overlay = view.overlay();
  const files = new Map<string, Uint8Array>();
  for (const name of [fileNameOf(skill.path), ...(await view.skills().filesOf(skill))]) {
    files.set(name, (await overlay.bytes(`${folderOf(skill.path)}/${name}`)) ?? new Uint8Array());
  }
  const [origin, seen] = [await readOrigin(overlay, skill).catch(() => undefined), new SeenSkills(state, overlay)];
  const runs = [...files]
    .flatMap(([name, bytes]) => permissionsIn(name, bytes))
    .filter(({ endsSpan }) => !endsSpan)
    // A grant is shown with its value, since that is what says which tools it allows.
    .map(({ what, content }) =>
      what.id === GRANT && typeof content === "string"
        ? skillFileMessages.property({ name: excerpt(content, 500) })
        : what,
    );
  return {
    name: skill.name,
    description: skill.description,
    ...(origin && { source: origin.source, version: versionOf(origin) }),
    files: [...files.keys()],
    runs,
    concerns: newConcerns(new Map(), files),
    unseen: (await seen.isUnseen(skill.path)) ? await seen.idOf(skill.path) : undefined,
  };
}
