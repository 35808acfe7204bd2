import { stringify } from "yaml";
import { readProperties } from "../../../core/notes/properties.js";
import { KEYS_PROPERTY, NAME_PROPERTY } from "../../../core/projects/project.js";
import { formatFindings, PROPERTIES } from "../../../core/skills/lint.js";
import { FIELDS, readSkillFile } from "../../../core/skills/skill.js";
import { linesOf } from "../../../core/text/lines.js";
import { excerpt } from "../../../core/text/script.js";

export const MAX_DESCRIPTION = 1024;

/** These say how the user keeps and runs the skill, and not what it does. */
const PERSONAL: string[] = [
  ...[FIELDS.madeBy, FIELDS.created, FIELDS.pinned, FIELDS.state, FIELDS.schedule, FIELDS.request],
  ...[KEYS_PROPERTY, NAME_PROPERTY],
];

const asText = (value: unknown): string =>
  typeof value === "string"
    ? value
    : JSON.stringify(value, (_, each: unknown) => (each instanceof Map ? Object.fromEntries(each) : each) as unknown);

/** A SKILL.md whose properties are valid and hold nothing personal. One that is so already keeps every byte. */
export function withSharedProperties(text: string, name: string): string {
  const { properties, description } = readSkillFile(text);
  const nested = properties.get("metadata");
  const fields = [
    ...(nested instanceof Map ? (nested as Map<string, unknown>) : []),
    // The format allows no other properties, so any others move under `metadata`.
    ...[...properties].filter(([key]) => !PROPERTIES.includes(key)),
  ];
  const kept = fields.filter(([key]) => !PERSONAL.includes(key));
  if (kept.length === fields.length && text.startsWith("---") && formatFindings(name, text).length === 0) return text;
  const head = new Map<string, unknown>([
    ["name", name],
    [
      "description",
      [...description].length > MAX_DESCRIPTION ? excerpt(description, MAX_DESCRIPTION - 1) : description,
    ],
  ]);
  for (const [key, value] of properties) {
    if (PROPERTIES.includes(key) && key !== "metadata" && !head.has(key)) head.set(key, value);
  }
  if (kept.length > 0) head.set("metadata", new Map(kept.map(([key, value]) => [key, asText(value)])));
  const lines = linesOf(text);
  const body = lines.slice(readProperties(lines).lineCount).join("\n");
  // A date or a "no" is quoted for readers of YAML 1.1. That version's own schema would write a Map as a list.
  return `---\n${stringify(head, { lineWidth: 0, compat: "yaml-1.1" })}---\n${body.trimEnd()}\n`;
}
