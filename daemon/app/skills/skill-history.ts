import type { Output } from "../../core/api.js";
import { skillSubject } from "../../core/skills/commands.js";
import { placesOf, type Skill } from "../../core/skills/shelf.js";
import { readSkillFile } from "../../core/skills/skill.js";
import { tally, type Use } from "../../core/skills/uses.js";
import type { Layout } from "../../core/vault/layout.js";
import { decode } from "../../disk/decode.js";
import { changesTo, type Commit } from "../../git/history.js";
import type { Repository } from "../../git/repository.js";
import type { Version } from "../../learn/curate-skills.js";

interface PastVersion extends Version, Pick<Commit, "date" | "actor" | "summary" | "reason" | "evidence" | "quote"> {
  hash: string;
  change?: string;
}

/** A skill's wordings, oldest first, and every commit that touched it. Moving or pinning it makes no new version. */
export async function skillHistory(
  repository: Repository,
  layout: Layout,
  skill: Skill,
  uses: Use[],
): Promise<{ versions: PastVersion[]; commits: Commit[] }> {
  const places = placesOf(layout, skill);
  const commits = await changesTo(repository, places);
  const versions: PastVersion[] = [];
  for (const commit of commits) {
    const content = await contentAt(repository, commit, places);
    const hash = readSkillFile(content ?? "").version;
    if (content === undefined || hash === versions.at(-1)?.hash) continue;
    const { id, date, actor, summary, reason, evidence, quote, subject } = commit;
    versions.push({
      change: id,
      date,
      actor,
      summary,
      reason,
      evidence,
      quote,
      hash,
      content,
      uses: [],
      isPatch: subject === skillSubject(skill.name),
    });
  }
  if (skill.version !== versions.at(-1)?.hash) {
    const edit = { date: new Date().toISOString(), actor: "user", summary: "Edits that are not committed yet" };
    versions.push({ ...edit, hash: skill.version, content: skill.text, uses: [], isPatch: false });
  }
  for (const use of uses) {
    // After a revert, two versions have the same wording, and the time tells them apart.
    const alike = versions.filter(({ hash }) => hash === use.version);
    (alike.findLast(({ date }) => Date.parse(date) <= Date.parse(use.at)) ?? alike[0])?.uses.push(use);
  }
  // A use of wording that was never committed still counts, against the version that it grew from.
  for (const use of uses.filter(({ version }) => !versions.some(({ hash }) => hash === version))) {
    (versions.findLast(({ date }) => Date.parse(date) <= Date.parse(use.at)) ?? versions[0]!).uses.push(use);
  }
  return { versions, commits };
}

async function contentAt(
  { git, prefix }: Repository,
  { hash, paths }: Commit,
  places: string[],
): Promise<string | undefined> {
  for (const path of places.filter((place) => paths.includes(place))) {
    const { exitCode, stdout } = await git.attempt(["cat-file", "--filters", `${hash}:${prefix}${path}`]);
    if (exitCode === 0) return decode(stdout).text;
  }
  return undefined;
}

export function describeVersion(version: PastVersion, at: number): Output<"skill/history">["versions"][number] {
  const { change, date, actor, summary, reason, evidence, quote, uses } = version;
  const comments = uses.flatMap(({ comment }) => comment ?? []);
  return { version: at + 1, change, date, actor, summary, reason, evidence, quote, ...tally(uses), comments };
}
