import { parseDocument } from "yaml";
import type { Message } from "../i18n.js";
import { LIMITS } from "../limits.js";
import { readProperties } from "../notes/properties.js";
import { shortHash } from "../text/hash.js";
import { linesOf } from "../text/lines.js";
import { skillFileMessages } from "./messages.js";

/** Our fields under `metadata`. The Agent Skills format allows no others at the top. */
export const FIELDS = {
  madeBy: "made-by",
  created: "created",
  pinned: "pinned",
  state: "state",
  tools: "tools",
  platforms: "platforms",
  schedule: "schedule",
  suggestedSchedule: "suggested-schedule",
  request: "request",
  needs: "needs",
  maxTokens: "max-tokens",
  maxSeconds: "max-seconds",
  maxRounds: "max-rounds",
  sharedNote: "shared-note",
  leaveEmpty: "leave-empty",
} as const;

export const MADE_BY_US = "notewell";

/** A SKILL.md, ours or anyone's. */
export interface SkillFile {
  /** The top-level properties as YAML gives them. */
  properties: Map<string, unknown>;
  description: string;
  metadata: Map<string, string>;
  body: string;
  /** A hash of the description and instructions. Pinning, ageing or archiving a skill does not change it. */
  version: string;
  problem?: Message;
}

export const linkToSkill = (name: string) => `[[${name}/SKILL|${name}]]`;

export const isAgentMade = ({ metadata }: SkillFile) => metadata.has(FIELDS.madeBy);
export const isStarter = ({ metadata }: SkillFile) => metadata.get("notewell") === "help";
const namesIn = (listed: unknown): string[] =>
  [listed].flat().flatMap((each) => {
    const names: unknown = each instanceof Map ? each.get("name") : each;
    return typeof names === "string" ? names.split(/[\s,]+/).filter(Boolean) : [];
  });
/** Skills in the Hermes style list their tools at the top level. */
export const toolsOf = ({ metadata, properties }: SkillFile) => [
  ...new Set([...namesIn(metadata.get(FIELDS.tools)), ...namesIn(properties.get("tools"))]),
];
/** A top-level `schedule` is its author's word, so it never starts a run by itself. */
export function suggestedScheduleOf({ metadata, properties }: SkillFile): string | undefined {
  const stated = properties.get("schedule");
  const cron: unknown = stated instanceof Map ? stated.get("cron") : stated;
  return metadata.get(FIELDS.suggestedSchedule) ?? (typeof cron === "string" ? cron : undefined);
}
const ONLY_IN_RUNS = [
  "recent_notes",
  "feed_items",
  "list_topics",
  "update_topic",
  "search_sources",
  "keep_sources",
  "write_report",
  "unsorted_issues",
  "sort_issues",
  "check_pull_requests",
  "repository_week",
  "find_commits",
];
/** Whether the skill needs tools that only Notewell's own runs have, so that no agent could use it. */
export const runsOnlyHere = (skill: SkillFile) =>
  namesIn(skill.metadata.get(FIELDS.tools)).some((tool) => ONLY_IN_RUNS.includes(tool));
export const isPinned = ({ metadata }: SkillFile) => /^(?:true|yes)$/i.test(metadata.get(FIELDS.pinned) ?? "");

/**
 * Parses a SKILL.md. It never throws, because people's skills often have a bare colon in the description, or no
 * properties at all.
 */
export function readSkillFile(source: string): SkillFile {
  const lines = linesOf(source);
  const { lineCount } = readProperties(lines);
  const head = lines.slice(1, Math.max(1, lineCount - 1));
  const body = lines.slice(lineCount).join("\n").trim();
  const parsed = parse(head.join("\n"));
  const properties = parsed ?? linewise(head);
  const nested = properties.get("metadata");
  const fields = nested instanceof Map ? [...(nested as Map<unknown, unknown>)] : [];
  const stated = properties.get("description");
  const description = typeof stated === "string" ? stated.trim() : (/^[^#\s].*/m.exec(body)?.[0] ?? "");
  const problem = lineCount === 0 ? skillFileMessages.noProperties() : !parsed && skillFileMessages.badYaml();
  return {
    properties,
    description,
    metadata: new Map(fields.flatMap(([name, value]) => (typeof value === "string" ? [[String(name), value]] : []))),
    body,
    version: shortHash(description, body),
    ...(problem && { problem }),
  };
}

/** The fields that record a skill's status, and not what it does. Reverting to an earlier version keeps them. */
export const STATUS_FIELDS: string[] = [FIELDS.pinned, FIELDS.state, FIELDS.schedule, FIELDS.madeBy];

/** A hash of the properties that say what a skill does, which is all except its name and status. */
export function propertiesIdOf({ properties }: SkillFile): string {
  const stated = [...properties].flatMap(([name, value]) => {
    if (name === "metadata" && value instanceof Map) {
      return [...(value as Map<string, unknown>)].filter(([field]) => !STATUS_FIELDS.includes(field));
    }
    return name === "name" || (name === "metadata" && !value) ? [] : [[name, value]];
  });
  const written = stated.map((entry) =>
    JSON.stringify(entry, (_, value: unknown) => (value instanceof Map ? [...value] : value)),
  );
  return shortHash(...written.sort());
}

/** A hash that differs between two SKILL.md files if they are different versions of a skill. */
export function contentIdOf(source: string): string {
  const file = readSkillFile(source);
  return shortHash(file.version, propertiesIdOf(file));
}

function parse(yaml: string): Map<string, unknown> | undefined {
  if (yaml.length > LIMITS.propertiesCharacters) return undefined;
  try {
    const document = parseDocument(yaml, { schema: "failsafe", logLevel: "silent" });
    const data: unknown = document.errors.length === 0 && document.toJS({ mapAsMap: true });
    return data instanceof Map ? (data as Map<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

/** Parses each top-level property separately, so that one bad line does not lose the others. */
function linewise(lines: string[]): Map<string, unknown> {
  const entries = lines.join("\n").split(/\n(?=[\w-]+:)/, 100);
  return new Map(
    entries.flatMap((entry): [string, unknown][] => {
      const [, name, value] = /^([\w-]+):([^]*)/.exec(entry) ?? [];
      return name ? [[name, parse(entry)?.get(name) ?? value!.trim().replace(/\s+/g, " ")]] : [];
    }),
  );
}
