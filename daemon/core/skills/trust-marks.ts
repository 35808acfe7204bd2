import { readProperties } from "../notes/properties.js";
import { linesOf } from "../text/lines.js";
import type { VaultPath } from "../vault/paths.js";
import { digestOf } from "./origin.js";
import { FIELDS, isAgentMade, type SkillFile, STATUS_FIELDS, toolsOf } from "./skill.js";

/** What a device trusts is named with these, so that a skill and a note are never taken for each other. */
export const skillSubject = (name: string) => `skill ${name}`;
export const noteSubject = (path: VaultPath) => `note ${path}`;

/**
 * A hash of each part of a skill that steers what it does outside. Parts are trusted one by one, so that an edit here
 * does not vouch for a tool or a shared note that another device added.
 */
export function skillMarks(skill: SkillFile): Promise<string[]> {
  const parts = [
    ["body", skill.body],
    ["agent-made", isAgentMade(skill)],
    ...toolsOf(skill).map((name) => ["tool", name]),
    ...[...skill.properties].filter(([name]) => !["name", "metadata", "tools"].includes(name)).map((each) => [each]),
    ...[...skill.metadata].filter(([name]) => name !== FIELDS.tools && !STATUS_FIELDS.includes(name)),
  ];
  const plain = (_: string, value: unknown) => (value instanceof Map ? [...value] : value);
  return Promise.all(parts.map((part) => digestOf(JSON.stringify(part, plain))));
}

export const SHAREABLE = "shareable";

export const isShareable = (text: string) =>
  readProperties(linesOf(text)).values.get(SHAREABLE)?.join().toLowerCase() === "true";
