import * as z from "zod";
import type { Plan, Planning } from "../changes/plan.js";
import { english, sentences, type Message } from "../i18n.js";
import { wordForShell } from "../text/shell.js";
import { skillFileMessages } from "./messages.js";
import { revertRequest, revertSkill } from "./revert.js";
import { planSavedRun, savedRun } from "./saved-run.js";
import { SkillStore } from "./skill-store.js";
import { FIELDS } from "./skill.js";
import { isLoggedSince, logEvents, skillEvent } from "./uses.js";

/** What the user, or a trigger of theirs, can do with a skill directly. */
export const skillCommand = z.discriminatedUnion("command", [
  z.object({ command: z.enum(["pin", "unpin", "archive", "restore"]), name: z.string() }),
  revertRequest.extend({ command: z.literal("revert") }),
  z.object({ command: z.literal("schedule"), name: z.string(), cron: z.string().optional() }),
  savedRun.extend({ command: z.literal("output") }),
  z.object({
    command: z.literal("count"),
    name: z.string(),
    event: z.object(skillEvent.shape).omit({ skill: true }).partial({ at: true }),
    /** The event is a second try. If its like has been logged since this time, the first try got through. */
    firstTriedAt: z.string().optional(),
  }),
]);
type SkillCommand = z.infer<typeof skillCommand>;

export const skillSubject = (name: string) => `skill ${name}`;

export async function planSkillCommand(planning: Planning, asked: SkillCommand, device: string): Promise<Plan> {
  const { overlay, layout, date } = planning;
  if (asked.command === "output") return planSavedRun(planning, asked);
  const store = new SkillStore(overlay, layout);
  const skill = await store.named(asked.name);
  const { name } = skill;
  const done = (summary: string, message: Message, already: Message) => ({
    summary,
    message: overlay.edits().length > 0 ? message : already,
  });
  switch (asked.command) {
    case "pin":
      await store.setField(skill, FIELDS.pinned, "true");
      if (skill.state === "stale") await store.setField(skill, FIELDS.state, undefined);
      return done(`Pin skill ${name}`, skillFileMessages.pinned({ name }), skillFileMessages.alreadyPinned({ name }));
    case "unpin":
      await store.setField(skill, FIELDS.pinned, undefined);
      return done(`Unpin skill ${name}`, skillFileMessages.unpinned({ name }), skillFileMessages.notPinned({ name }));
    case "schedule":
      await store.setField(skill, FIELDS.schedule, asked.cron);
      return asked.cron
        ? done(
            `Schedule skill ${name}: ${asked.cron}`,
            skillFileMessages.scheduled({ name, cron: asked.cron }),
            skillFileMessages.alreadyScheduled({ name }),
          )
        : done(
            `End the schedule of skill ${name}`,
            skillFileMessages.unscheduled({ name }),
            skillFileMessages.notScheduled({ name }),
          );
    case "archive":
      await store.setState(skill, "archived");
      return done(
        `Archive skill ${name}`,
        skillFileMessages.archived({ name, folder: layout.archivedSkills }),
        skillFileMessages.alreadyArchived({ name }),
      );
    case "restore":
      await store.setState(skill, "active");
      return done(
        `Restore skill ${name}`,
        skillFileMessages.restored({ name }),
        skillFileMessages.notArchived({ name }),
      );
    case "revert":
      await revertSkill(overlay, skill, asked);
      return done(
        `Revert skill ${name} to version ${asked.to}`,
        skillFileMessages.reverted({ name, version: asked.to }),
        skillFileMessages.alreadyAtVersion({ name, version: asked.to }),
      );
    case "count": {
      const { type, outcome } = asked.event;
      const event = { ...asked.event, at: asked.event.at ?? date.toISOString(), skill: name };
      if (asked.firstTriedAt !== undefined && (await isLoggedSince(overlay, event, asked.firstTriedAt))) {
        return { summary: `Drop repeated feedback on ${name}`, message: skillFileMessages.countedAlready({ name }) };
      }
      await logEvents(overlay, device, [event]);
      // Backdated feedback does not show that the skill is wanted now. Only a run brings a skill back from the archive.
      const isRevived = asked.event.at === undefined && (skill.state === "stale" || type === "use");
      if (isRevived) await store.setState(skill, "active");
      const { wasStale, wasArchived, staysArchived, countedUse, countedFeedback } = skillFileMessages;
      const status = isRevived
        ? skill.state !== "active" && (skill.state === "stale" ? wasStale() : wasArchived())
        : skill.state === "archived" && staysArchived({ name: wordForShell(name) });
      const subject = (type === "use" ? countedUse : countedFeedback)({ name });
      const what = outcome ? skillFileMessages[outcome]({ subject }) : subject;
      return { summary: `Count ${english(what)}`, message: sentences(skillFileMessages.counted({ what }), status) };
    }
  }
}
