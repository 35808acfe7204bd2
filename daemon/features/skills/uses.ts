import { localDate } from "../../core/notes/dates.js";
import type { Skill } from "../../core/skills/skill-store.js";
import { loggedEvents, pendingEvents, type SkillEvent, skillEvents, type Use, usesIn } from "../../core/skills/uses.js";
import type { VaultView } from "../../kernel/vault-view.js";
import { skillChange } from "./changes.js";
import type { SkillsDeps } from "./deps.js";
import type { HistoryDeps } from "./history/skill-files.js";
import { presentName, skillMoves } from "./history/skill-moves.js";

export type CountDeps = Pick<SkillsDeps, "deviceId" | "now" | "platform" | "writes">;

/** Every device's uses by each skill's present name, including those that were counted under an earlier name. */
export async function skillUses(deps: HistoryDeps, view: VaultView): Promise<Map<string, Use[]>> {
  const events = await skillEvents(view.overlay());
  if (events.length === 0) return new Map();
  const skills = await view.skills().all();
  const moves = await skillMoves(deps, view.layout, skills);
  return usesIn(
    events.map((event) => ({ ...event, skill: presentName(moves, skills, event.skill, Date.parse(event.at)) })),
  );
}

/** Counts a use just now, which also reactivates a skill that was stale or archived. */
export async function countUse(
  deps: CountDeps,
  view: VaultView,
  { name, version, state }: Skill,
  agent: string,
): Promise<void> {
  const event = { type: "use" as const, version, agent };
  if (state === "active") {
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
