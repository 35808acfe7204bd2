import { readArchived } from "../../../core/conversations/read-archived.js";
import { TRACE_MARK } from "../../../core/conversations/write-turns.js";
import { sentences } from "../../../core/i18n.js";
import { DAY_MS } from "../../../core/notes/dates.js";
import type { Project } from "../../../core/projects/project.js";
import { isOfferedIn } from "../../../core/skills/scope.js";
import { FIELDS, runsOnlyHere } from "../../../core/skills/skill.js";
import type { Settings } from "../../../core/vault/settings.js";
import type { Finding } from "../../../kernel/finding.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { skillLoads } from "../../learning/index.js";
import { archiveSkillsChange, skillChange } from "../changes.js";
import { archivedTexts } from "../history/conversations.js";
import type { FindingDeps, JudgedSkill } from "./judged-skill.js";
import { findingMessages as messages } from "./messages.js";

/** A time at which the user worked in a way that would have shown the use of a skill. */
interface Sighting {
  time: number;
  project?: Project | undefined;
}

/** Silence is evidence only if Notewell saw the user at work on this many different days. */
const MIN_DAYS_SEEN = 3;
const MAX_NAMED = 8;

const monthOf = (time: number) => new Date(time).toISOString().slice(0, 7);

/**
 * Whether the whole month of the skill's last activity is long past. A month's skills all become due on one day, so no
 * skill can join a finding after it has been dismissed.
 */
function isDue({ uses, lastActive }: JudgedSkill, now: Date, { staleAfterDays, archiveAfterDays }: Settings): boolean {
  const last = new Date(lastActive);
  const endOfMonth = Date.UTC(last.getUTCFullYear(), last.getUTCMonth() + 1);
  return now.getTime() - endOfMonth >= (uses.length === 0 ? staleAfterDays : archiveAfterDays) * DAY_MS;
}

/** The skills that go unused, as one finding for each month in which they were last used or changed. */
export async function unusedSkills(deps: FindingDeps, view: VaultView, skills: JudgedSkill[]): Promise<Finding[]> {
  const due = skills.filter((each) => each.mayArchive && isDue(each, deps.now(), view.settings));
  if (due.length === 0) return [];
  const { sightings, loaded } = await readArchive(view, due);
  // A schedule runs whether or not the user is there.
  for (const { uses } of skills.filter(({ skill }) => !skill.metadata.has(FIELDS.schedule))) {
    for (const { at } of uses) sightings.push({ time: Date.parse(at) });
  }

  const groups = new Map<string, { members: JudgedSkill[]; days: number }>();
  for (const judged of due.toSorted((a, b) => a.lastActive - b.lastActive)) {
    const { skill, uses, lastActive } = judged;
    const seen = sightings.filter(({ time, project }) => time > lastActive && isOfferedIn(skill, project));
    const days = new Set(seen.map(({ time }) => Math.floor(time / DAY_MS))).size;
    if (loaded.has(skill.name) || (days < MIN_DAYS_SEEN && !runsOnlyHere(skill))) continue;
    // An edit that is not committed yet is activity too.
    if ((await judged.versions()).at(-1)?.change === undefined) continue;
    const key = `${uses.length === 0 ? "never" : "idle"} ${monthOf(lastActive)}`;
    groups.set(key, { members: [...(groups.get(key)?.members ?? []), judged], days });
  }
  return [...groups]
    .sort(([, a], [, b]) => b.members.length - a.members.length)
    .map(([key, { members, days }], rank) => ({ ...findingFor(deps, members, days), key, worth: 0.4 * 0.7 ** rank }));
}

/** When agents worked, and which skills they loaded since their last activity. Not every archived load has been counted. */
async function readArchive(view: VaultView, due: JudgedSkill[]) {
  const skills = due.map(({ skill }) => skill);
  const since = new Map(due.map(({ skill, lastActive }) => [skill, lastActive]));
  const [sightings, loaded] = [[] as Sighting[], new Set<string>()];
  for await (const { path, text } of archivedTexts(view)) {
    const conversation = readArchived(path, text);
    for (const { skill, turn } of skillLoads(conversation, skills)) {
      if (Date.parse(turn.time) > since.get(skill)!) loaded.add(skill.name);
    }
    // A chat that shows no tool calls could not have shown the load of a skill.
    const traced = conversation.turns.findLast((turn) => turn.role === "assistant" && turn.text.includes(TRACE_MARK));
    if (traced) sightings.push({ time: Date.parse(traced.time), project: conversation.repository });
  }
  return { sightings, loaded };
}

function findingFor({ writes }: FindingDeps, members: JudgedSkill[], days: number): Omit<Finding, "key" | "worth"> {
  const skills = members.map(({ skill }) => skill).sort((a, b) => a.name.localeCompare(b.name));
  const names = skills.map(({ name }) => name);
  const [name, count, month] = [names[0]!, names.length, monthOf(members[0]!.lastActive)];
  const isAlone = count === 1;
  const listed =
    count > MAX_NAMED ? messages.andMore({ names: names.slice(0, MAX_NAMED), count: count - MAX_NAMED }) : names;
  return {
    kind: "unused-skill",
    paths: skills.map(({ path }) => path),
    title: isAlone ? messages.unusedOne({ name }) : messages.unusedMany({ count }),
    why: sentences(
      (members[0]!.uses.length === 0 ? messages.neverUsed : messages.notUsedSince)({ names: listed, month }),
      days >= MIN_DAYS_SEEN && messages.seenSince({ days }),
      !isAlone && messages.pinToKeep(),
    ),
    fix: isAlone ? messages.archiveOne() : messages.archiveAll({ count }),
    apply: () =>
      isAlone
        ? writes.submit(skillChange, { asked: { command: "archive", name } })
        : writes.submit(archiveSkillsChange, { names }),
  };
}
