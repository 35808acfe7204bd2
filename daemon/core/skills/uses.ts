import * as z from "zod/mini";
import type { Overlay } from "../changes/overlay.js";
import { DAY_MS } from "../notes/dates.js";
import { DEVICES } from "../vault/layout.js";
import { fileNameOf, folderOf } from "../vault/paths.js";

/** One line of a device's log. `use` is a run; `feedback` says how one went. */
export const skillEvent = z.object({
  type: z.enum(["use", "feedback"]),
  at: z.iso.datetime(),
  skill: z.string(),
  version: z.string(),
  outcome: z.optional(z.enum(["worked", "failed"])),
  comment: z.optional(z.string()),
  /** Who used the skill: an agent, `notewell` for a run, or `user` for feedback. The first release did not record it. */
  agent: z.optional(z.string()),
  /** Set on a run of an earlier version: the change that made it, since two versions can have the same wording. */
  change: z.optional(z.string()),
  /** Set on a use that had to wait for a commit, so that it is counted only once. */
  id: z.optional(z.string()),
});
export type SkillEvent = z.infer<typeof skillEvent>;

/** An event, with the device whose log holds it. One that is still pending on this device has none. */
export type LoggedEvent = SkillEvent & { device?: string };

export interface Use extends Omit<LoggedEvent, "type" | "skill"> {
  /** True for a comment that came with no run and no outcome. It is kept with the uses, but is not one. */
  isComment?: boolean;
}

/** The agents that are not programs of their own: Notewell's runs, and feedback that the user gave. */
export const BUILT_IN_AGENTS = { run: "notewell", feedback: "user" };

export interface Tally {
  uses: number;
  worked: number;
  failed: number;
}

/** An untracked file of the uses that are not committed yet. */
export const PENDING_USES = ".notewell/run/skill-uses.jsonl";
const LOG = "skill-uses.jsonl";
/** Feedback that comes later than this after a run counts as a separate use. */
const FEEDBACK_WINDOW_MS = DAY_MS;

/** Each device adds only to its own file, so that two never conflict. */
export async function logEvents(overlay: Overlay, device: string, added: SkillEvent[]): Promise<void> {
  const path = `${DEVICES}/${device}/${LOG}`;
  const log = ((await overlay.text(path)) ?? "").replace(/[^\n]$/, "$&\n");
  const events = [...(await pendingEvents(overlay, await eventsIn(overlay, path))), ...added];
  await overlay.write(path, log + events.map((each) => `${JSON.stringify(each)}\n`).join(""));
}

export const loggedEvents = (overlay: Overlay, device: string) => eventsIn(overlay, `${DEVICES}/${device}/${LOG}`);

export async function pendingEvents(overlay: Overlay, logged: SkillEvent[]): Promise<SkillEvent[]> {
  const ids = new Set(logged.map(({ id }) => id));
  return (await eventsIn(overlay, PENDING_USES)).filter(({ id }) => !ids.has(id));
}

async function eventsIn(overlay: Overlay, path: string): Promise<SkillEvent[]> {
  return (await overlay.textIfAny(path))?.split("\n").flatMap(eventIn) ?? [];
}

/** The events that all devices have logged, plus this device's pending ones. */
export async function skillEvents(overlay: Overlay): Promise<LoggedEvent[]> {
  let events: LoggedEvent[] = [];
  for (const path of (await overlay.filesIn(DEVICES)).filter((each) => each.endsWith(`/${LOG}`))) {
    const device = fileNameOf(folderOf(path));
    events = events.concat((await eventsIn(overlay, path)).map((event) => ({ ...event, device })));
  }
  return events.concat(await pendingEvents(overlay, events));
}

/** Whether any device has logged an event that says the same, at or after the given time. */
export async function isLoggedSince(overlay: Overlay, event: SkillEvent, since: string): Promise<boolean> {
  const fields = ["type", "skill", "outcome", "comment", "agent"] as const;
  return (await skillEvents(overlay)).some(
    (each) => Date.parse(each.at) >= Date.parse(since) && fields.every((field) => each[field] === event[field]),
  );
}

/** Uses by the name that the skill had at the time. Renames are not followed, because that needs git. */
export const usesBySkill = async (overlay: Overlay) => usesIn(await skillEvents(overlay));

/** A use that was counted as it happened has a UUID or no id. One that was read from a conversation has a short hash. */
export const isFromConversation = ({ id }: Use) => id !== undefined && !id.includes("-");

export const withoutComments = (uses: Use[]) => uses.filter(({ isComment }) => !isComment);

/** Groups events into uses by skill, oldest first. */
export function usesIn(events: LoggedEvent[]): Map<string, Use[]> {
  return new Map([...usesAndCommentsIn(events)].map(([skill, uses]) => [skill, withoutComments(uses)]));
}

/** Feedback soon after a run is that run's outcome, and not a second use. */
export function usesAndCommentsIn(events: LoggedEvent[]): Map<string, Use[]> {
  const bySkill = new Map<string, Use[]>();
  const runs = new Set<Use>();
  for (const { type, skill, ...event } of events.sort((a, b) => a.at.localeCompare(b.at))) {
    const uses = bySkill.get(skill) ?? [];
    bySkill.set(skill, uses);
    if (type === "feedback" && !event.outcome) {
      const isRepeat = uses.at(-1)?.comment === event.comment && uses.at(-1)?.version === event.version;
      if (!isRepeat) uses.push({ ...event, isComment: true });
      continue;
    }
    const last = uses.findLast(({ isComment }) => !isComment);
    const isOfRun =
      type === "feedback" && last && runs.has(last) && Date.parse(event.at) - Date.parse(last.at) < FEEDBACK_WINDOW_MS;
    // The same outcome again with no new comment is a repeated click, and not a second use.
    const isRepeat = event.outcome === last?.outcome && (!event.comment || event.comment === last?.comment);
    if (isOfRun && (!last.outcome || isRepeat)) {
      Object.assign(last, { outcome: event.outcome, comment: event.comment ?? last.comment });
    } else uses.push(event);
    if (type === "use") runs.add(event);
  }
  return bySkill;
}

function eventIn(line: string): SkillEvent[] {
  try {
    return [skillEvent.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}

export function tally(uses: Use[]): Tally {
  const ending = (outcome: Use["outcome"]) => uses.filter((use) => use.outcome === outcome).length;
  return { uses: withoutComments(uses).length, worked: ending("worked"), failed: ending("failed") };
}
