import { localDate } from "../../core/notes/dates.js";
import type { Skill } from "../../core/skills/skill-store.js";
import { loggedEvents, pendingEvents, type SkillEvent, skillEvents, type Use, usesIn } from "../../core/skills/uses.js";
import { excerpt } from "../../core/text/script.js";
import type { VaultView } from "../../kernel/vault-view.js";
import { skillChange } from "./changes.js";
import type { SkillsDeps } from "./deps.js";
import type { HistoryDeps } from "./history/skill-files.js";
import { presentName, skillMoves } from "./history/skill-moves.js";

export type CountDeps = Pick<SkillsDeps, "deviceId" | "now" | "platform" | "writes">;

/** An agent names itself, and the name goes into a tracked file. */
export const agentName = (given: string) => excerpt(given, 64);

/** Every device's uses by each skill's present name, including those that were counted under an earlier name. */
export const skillUses = async (deps: HistoryDeps, view: VaultView): Promise<Map<string, Use[]>> =>
  usesIn(await renamedEvents(deps, view));

/** Every device's events, each under its skill's present name. */
export async function renamedEvents(deps: HistoryDeps, view: VaultView) {
  const events = await skillEvents(view.overlay());
  if (events.length === 0) return [];
  const skills = await view.skills().all();
  const moves = await skillMoves(deps, view.layout, skills);
  return events.map((event) => ({ ...event, skill: presentName(moves, skills, event.skill, Date.parse(event.at)) }));
}

/**
 * Counts a use just now, which also reactivates a skill that was stale or archived. `change` names an earlier version
 * that was tried, which reactivates nothing.
 */
export async function countUse(
  deps: CountDeps,
  view: VaultView,
  { name, version, state }: Skill,
  { agent, change }: { agent: string; change?: string | undefined },
): Promise<void> {
  const event = { type: "use" as const, version, agent: agentName(agent), change };
  if (state === "active" || change !== undefined) {
    await countEvents(deps, view, [{ ...event, skill: name, at: deps.now().toISOString(), id: crypto.randomUUID() }]);
  } else await deps.writes.submit(skillChange, { asked: { command: "count", name, event } });
}

/**
 * Counts each event once, by its id, in at most one commit. Feedback makes a commit, and so does a skill's first use of
 * the day, so that other devices know that the skill is in use. Other uses wait for the next such commit.
 */
export async function countEvents(deps: CountDeps, view: VaultView, events: SkillEvent[]): Promise<void> {
  const overlay = view.overlay();
  const logged = await loggedEvents(overlay, deps.deviceId());
  const pending = await pendingEvents(overlay, logged);
  const ids = new Set([...logged, ...pending].map(({ id }) => id));
  const dayOf = ({ skill, at }: SkillEvent) => `${skill} ${localDate(new Date(at))}`;
  const days = new Set(logged.map(dayOf));
  const uncounted = events.filter(({ id }) => !ids.has(id));
  const event = uncounted.findLast((each) => each.type === "feedback" || !days.has(dayOf(each)));
  const lines = uncounted.filter((each) => each !== event).map((each) => `\n${JSON.stringify(each)}`);
  if (lines.length > 0) deps.platform.writePendingUses(lines.join(""), pending.length === 0 ? "replace" : "append");
  if (event) await deps.writes.submit(skillChange, { asked: { command: "count", name: event.skill, event } });
}
