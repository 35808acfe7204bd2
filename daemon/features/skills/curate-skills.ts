import { DAY_MS, localDate } from "../../core/notes/dates.js";
import { isSameProject } from "../../core/projects/project.js";
import { projectOfSkill } from "../../core/skills/scope.js";
import type { Skill } from "../../core/skills/skill-store.js";
import { FIELDS } from "../../core/skills/skill.js";
import { tally, type Use } from "../../core/skills/uses.js";
import type { Settings } from "../../core/vault/settings.js";
import { isCurated } from "../../core/gate/curation.js";
import { instructionWords, NEAR_DUPLICATE } from "../../core/gate/skills.js";
import type { Proposal } from "../../core/gate/proposal.js";
import { alikePairs } from "../../core/gate/alike-pairs.js";

/** One version of a skill, with its uses. */
export interface Version {
  content: string;
  isPatch: boolean;
  uses: Use[];
}

export interface SkillRecord {
  skill: Skill;
  uses: Use[];
  /** Oldest first. They may be left out unless `needsVersions`. */
  versions: Version[];
  /** Its last use, or the last time that anyone but the curator changed it. */
  lastActive: number;
}

/** A rollback needs this many failures, because a single one can be chance. */
const MIN_FAILURES = 2;

const curatorFields = ({ name, version }: Skill, reason: string) => ({
  by: "curator" as const,
  name,
  base: version,
  reason,
  evidence: [],
});

export function curateSkills(all: SkillRecord[], now: Date, settings: Settings): Proposal[] {
  const records = all.filter(({ skill }) => isCurated(skill));
  const ageing = records.flatMap((record) => ageOf(record, now, settings) ?? []);
  const archived = new Set(ageing.flatMap(({ name, state }) => (state === "archived" ? name : [])));
  const staying = records.filter(({ skill }) => !archived.has(skill.name));
  return [...ageing, ...staying.flatMap((record) => rollbackOf(record) ?? []), ...mergesAmong(staying)];
}

/** Versions are slow to read, and can only bring a rollback or show that a skill which seems unused was just edited. */
export function needsVersions(record: SkillRecord, now: Date, settings: Settings): boolean {
  return tally(record.uses).failed >= MIN_FAILURES || ageOf(record, now, settings) !== undefined;
}

function ageOf({ skill, lastActive }: SkillRecord, now: Date, { staleAfterDays, archiveAfterDays }: Settings) {
  const days = (now.getTime() - lastActive) / DAY_MS;
  const state =
    days >= archiveAfterDays ? ("archived" as const) : days >= staleAfterDays ? ("stale" as const) : undefined;
  if (!state || state === skill.state || skill.metadata.has(FIELDS.schedule)) return undefined;
  const since = localDate(new Date(lastActive));
  return { kind: "age" as const, state, since, ...curatorFields(skill, `It has not been used since ${since}.`) };
}

/**
 * Each failure tends to bring another patch, so a patch is judged by all that came after it.
 * It looks back only through patches, so that going back never drops an edit of the user's.
 */
function rollbackOf({ skill, versions }: SkillRecord): Proposal | undefined {
  const outcomes = (some: Version[]) => {
    const { worked, failed } = tally(some.flatMap(({ uses }) => uses));
    return { worked, failed, rate: worked / Math.max(1, worked + failed) };
  };
  let worst: { at: number; drop: number; reason: string } | undefined;
  for (let at = versions.length - 1; at > 0 && versions[at]!.isPatch; at--) {
    const [before, after] = [outcomes(versions.slice(0, at)), outcomes(versions.slice(at))];
    const drop = before.rate - after.rate;
    if (after.failed < MIN_FAILURES || drop <= (worst?.drop ?? 0)) continue;
    const record = ({ worked, failed }: typeof before) => `${worked} of ${worked + failed} times`;
    worst = { at, drop, reason: `Up to version ${at} it worked ${record(before)}; since then, ${record(after)}.` };
  }
  return (
    worst && {
      kind: "rollback",
      to: worst.at,
      content: versions[worst.at - 1]!.content,
      ...curatorFields(skill, worst.reason),
    }
  );
}

/** Of two near-duplicates, the one with more uses is kept. Each skill is in one proposal at most. */
function mergesAmong(records: SkillRecord[]): Proposal[] {
  const skills = records.toSorted((a, b) => b.uses.length - a.uses.length).map(({ skill }) => skill);
  const words = skills.map(({ body }) => instructionWords(body));
  const paired = new Set<number>();
  const merges: Proposal[] = [];
  for (const { first, second, likeness } of alikePairs(words, NEAR_DUPLICATE - 0.1)) {
    if (paired.has(first) || paired.has(second)) continue;
    const [one, other] = [first, second].map((at) => projectOfSkill(skills[at]!));
    if ((one ?? other) && !isSameProject(one, other)) continue;
    paired.add(first).add(second);
    merges.push({
      kind: "merge",
      other: skills[second]!.name,
      otherBase: skills[second]!.version,
      ...curatorFields(skills[first]!, `They share ${Math.round(100 * likeness)}% of their key words.`),
    });
  }
  return merges;
}
