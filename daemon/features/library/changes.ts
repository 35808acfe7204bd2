import * as z from "zod";
import { NotewellError } from "../../core/errors.js";
import { withName } from "../../core/skills/metadata.js";
import { SkillStore } from "../../core/skills/skill-store.js";
import { fromBase64 } from "../../core/text/base64.js";
import { count } from "../../core/text/script.js";
import { defineChange } from "../../kernel/writes/change-type.js";
import { libraryMessages } from "./messages.js";
import { originOf, readOrigin, upstream, versionOf, writeOrigin } from "./origin.js";
import { planUpdate } from "./plan-update.js";

const named = z.object({ name: z.string(), version: upstream });

export const addChange = defineChange({
  action: "add-skill",
  input: z.object({ source: z.string(), skills: z.array(named.extend({ isRenamed: z.boolean().optional() })) }),
  plan: async ({ overlay, layout }, { source, skills }) => {
    for (const { name, version, isRenamed } of skills) {
      const folder = `${layout.skills}/${name}`;
      if ((await overlay.filesIn(folder)).length > 0) {
        throw new NotewellError("conflict", libraryMessages.folderTaken({ folder }));
      }
      for (const file of version.files) {
        await overlay.write(`${folder}/${file.name}`, fromBase64(file.content), file.isExecutable);
      }
      const path = `${folder}/SKILL.md`;
      if (isRenamed) await overlay.write(path, withName((await overlay.text(path))!, name));
      await writeOrigin(overlay, path, await originOf(version));
    }
    const [first] = skills;
    if (!first) return { summary: "Add no skill", message: libraryMessages.nothingNew({ source }) };
    const what = skills.length === 1 ? `skill ${first.name}` : count(skills.length, "skill");
    return {
      summary: `Add ${what} from a source${skills.length === 1 || first.version.commit ? ` at ${versionOf(first.version)}` : ""}`,
      message: libraryMessages.added({ count: skills.length, source }),
    };
  },
  describe: ({ source }) => libraryMessages.adding({ source }),
  blocked: libraryMessages.blocked,
});

export const relinkChange = defineChange({
  action: "relink-skill",
  input: named,
  plan: async ({ overlay, layout }, { name, version }) => {
    const skill = await new SkillStore(overlay, layout).named(name);
    // The version that was last merged is kept, so that the next update still knows which words are the user's.
    const merged = (await readOrigin(overlay, skill).catch(() => undefined)) ?? (await originOf(version));
    await writeOrigin(overlay, skill.path, { ...merged, source: version.source, path: version.path });
    return {
      summary: `Set the source of skill ${skill.name}`,
      message: libraryMessages.relinked({ name: skill.name, source: version.source }),
    };
  },
  describe: ({ version }) => libraryMessages.adding({ source: version.source }),
  blocked: libraryMessages.blocked,
});

export const updateChange = defineChange({
  action: "update-skill",
  input: named,
  plan: (context, { name, version }) => planUpdate(context, name, version),
  describe: ({ name }) => libraryMessages.updating({ name }),
  blocked: libraryMessages.blocked,
});
