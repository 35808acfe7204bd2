import * as z from "zod";
import { inboxRequestFile, removeInboxRequest } from "../../core/capture/inbox-request.js";
import { planSkillCommand, skillCommand } from "../../core/skills/commands.js";
import { SkillStore } from "../../core/skills/skill-store.js";
import { count } from "../../core/text/script.js";
import { defineChange } from "../../kernel/writes/change-type.js";
import { skillMessages } from "./messages.js";

export const skillChange = defineChange({
  action: "skill",
  input: z.object({ asked: skillCommand, agent: z.string().optional(), errand: z.optional(inboxRequestFile) }),
  plan: async (context, { asked, agent, errand }) => {
    const plan = await planSkillCommand(context, asked, context.device);
    if (errand) await removeInboxRequest(context.overlay, errand);
    return { ...plan, agent };
  },
  describe: ({ asked }) => skillMessages.describeChange({ name: asked.name, command: asked.command }),
  keepWhenBlocked: ({ asked, errand }) => !errand && ["count", "output"].includes(asked.command),
  blocked: skillMessages.blocked,
});

/** Archives several skills in one commit, so that one undo brings them all back. */
export const archiveSkillsChange = defineChange({
  action: "archive-skills",
  input: z.object({ names: z.array(z.string()) }),
  plan: async ({ overlay, layout }, { names }) => {
    const store = new SkillStore(overlay, layout);
    for (const name of names) await store.setState(await store.named(name), "archived");
    return {
      summary: `Archive ${count(names.length, "unused skill")}`,
      message: skillMessages.archivedSeveral({ count: names.length, folder: layout.archivedSkills }),
    };
  },
  describe: ({ names }) => skillMessages.describeChange({ name: names, command: "archive" }),
  blocked: skillMessages.blocked,
});
