import { readProperties } from "../notes/properties.js";
import { type Project, projectIn, projectNamed } from "../projects/project.js";
import { unescaped } from "../safety/inert-markdown.js";
import { linesOf } from "../text/lines.js";
import type { VaultPath } from "../vault/paths.js";
import { type Role, UNCONFIRMED_MARK } from "./conversation.js";
import { projectName } from "./project-name.js";
import { SPEAKERS } from "./write-turns.js";

export interface ArchivedTurn {
  id: string;
  role: Role;
  /** YYYY-MM-DD, with the time where it is known. */
  time: string;
  /** The turn's text, with the trace of its tool calls. It is empty if a tool could have forged the words. */
  text: string;
}

export interface ArchivedConversation {
  path: VaultPath;
  /** Shared by the notes of one conversation. */
  id: string;
  /** The agent or chat that it came from, such as `claude-code`. */
  source?: string | undefined;
  /** The folder that the agent worked in, and the project that it belonged to. */
  project: string | undefined;
  repository: Project | undefined;
  isOffRecord: boolean;
  turns: ArchivedTurn[];
}

export const TURN_ID = /^\^(t-[a-z0-9]+)[ \t]*$/;
export const HEADING = new RegExp(
  `^## (${SPEAKERS.user}|${SPEAKERS.assistant})(?: · (\\d{4}-\\d\\d-\\d\\d)(?: (\\d\\d:\\d\\d))?)?`,
);

/** Whether the note's properties say `learn: false`. This holds even if the rest of the YAML is invalid. */
export function isOffRecord(text: string): boolean {
  // This runs over the whole archive, so skip parsing the YAML of notes that cannot match.
  if (!/learn["' \t]*:/i.test(text)) return false;
  const lines = linesOf(text);
  const { values, lineCount, problem } = readProperties(lines);
  if (problem) return lines.slice(0, lineCount).some((line) => /^learn: *["']?false/i.test(line));
  return values.get("learn")?.[0]?.toLowerCase() === "false";
}

/** The project of an archived conversation. Earlier releases recorded only its folder. */
export function repositoryIn(properties: Map<string, string[]>): Project | undefined {
  const folder = properties.get("project")?.[0];
  const name = projectName(folder);
  return projectIn(properties, name ?? "") ?? (name ? { ...projectNamed(name), folder } : undefined);
}

/** Reads a note in `Conversations/`. What the user has added to it outside the quotes belongs to no turn. */
export function readArchived(path: VaultPath, text: string): ArchivedConversation {
  const lines = linesOf(text);
  const { values, lineCount } = readProperties(lines);
  const property = (name: string) => values.get(name)?.[0];
  const turns: ArchivedTurn[] = [];
  let role: Role | undefined;
  let time = property("date") ?? "";
  let said: string[] = [];
  for (const line of lines.slice(lineCount)) {
    const [heading, id] = [HEADING.exec(line), TURN_ID.exec(line)?.[1]];
    if (line.startsWith(">")) said.push(line.replace(/^> ?/, ""));
    else if (heading) {
      role = heading[1] === SPEAKERS.user ? "user" : "assistant";
      if (heading[2]) time = heading[2] + (heading[3] ? `T${heading[3]}` : "");
    } else if (id && role) {
      turns.push({ id, role, time, text: said[0] === UNCONFIRMED_MARK ? "" : unescaped(said.join("\n")) });
    }
    if (heading || id) said = [];
  }
  return {
    path,
    id: property("conversation") ?? path,
    source: property("source"),
    project: property("project"),
    repository: repositoryIn(values),
    isOffRecord: isOffRecord(text),
    turns,
  };
}
