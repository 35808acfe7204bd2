import { readProperties } from "../notes/properties.js";
import { NotewellError } from "../errors.js";
import { lineEndOf, linesOf, linesWithEnds } from "../text/lines.js";
import { skillFileMessages } from "./messages.js";
import { FIELDS, readSkillFile } from "./skill.js";

/** Sets or removes one field under `metadata`. It edits by line, so that every other byte of the skill is kept. */
export function withField(text: string, name: string, value: string | undefined): string {
  const before = readSkillFile(text);
  if (before.metadata.get(name) === value) return text;
  const [lines, plain] = [linesWithEnds(text), linesOf(text)];
  const closing = readProperties(plain).lineCount - 1;
  const start = plain.findIndex((line, at) => at < closing && /^metadata:/.test(line));
  let end = start + 1;
  while (start >= 0 && end < closing && /^(?:\s|$)/.test(plain[end]!)) end++;
  const indent = (start >= 0 && /^ +/.exec(plain.slice(start + 1, end).find(Boolean) ?? "")?.[0]) || "  ";
  const line = value === undefined ? "" : `${indent}${name}: ${JSON.stringify(value)}${lineEndOf(text)}`;
  const old = plain.findIndex((each, at) => at > start && at < end && each.startsWith(`${indent}${name}:`));

  if (start === -1) lines.splice(closing, 0, `metadata:${lineEndOf(text)}${line}`);
  else if (old === -1) lines.splice(end, 0, line);
  else if (line === "" && end === start + 2) lines.splice(start, 2);
  else lines[old] = line;
  const edited = lines.join("");
  const after = readSkillFile(edited);
  if (
    after.metadata.get(name) !== value ||
    after.version !== before.version ||
    after.problem?.id !== before.problem?.id
  ) {
    throw new NotewellError(
      "conflict",
      skillFileMessages.cannotEditProperties({ problem: before.problem ?? skillFileMessages.metadataNotByLine() }),
    );
  }
  return edited;
}

/** Someone else wrote the skill, so its schedule is only a suggestion until the user turns it on. */
export function unscheduled(text: string): string {
  const schedule = readSkillFile(text).metadata.get(FIELDS.schedule);
  return schedule ? withField(withField(text, FIELDS.suggestedSchedule, schedule), FIELDS.schedule, undefined) : text;
}

/** Changes the `name` property, if the skill has one. */
export function withName(text: string, name: string): string {
  const [lines, { lineCount }] = [linesWithEnds(text), readProperties(linesOf(text))];
  return lines.map((line, at) => (at < lineCount ? line.replace(/^name:.*/, () => `name: ${name}`) : line)).join("");
}
