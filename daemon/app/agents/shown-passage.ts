import { Overlay } from "../../core/changes/overlay.js";
import { citesOutside } from "../../core/memory/understanding.js";
import { isUntrusted, readProperties } from "../../core/notes/properties.js";
import { redact, redactKeepingLines } from "../../core/safety/secrets.js";
import { cleanText } from "../../core/text/lines.js";
import type { VaultFolder } from "../../disk/vault-folder.js";

interface Located {
  path: string;
  startLine: number;
  endLine: number;
  text: string;
}

/** A passage as an agent or a model may see it, and who wrote its note, if not the user. */
export async function shownPassage(vault: VaultFolder, { path, startLine, endLine, text }: Located) {
  const note = cleanText((await new Overlay(vault).readable(path)) ?? "");
  // A key runs over many lines, and only the whole note shows where it begins.
  const safe = note.includes("PRIVATE KEY")
    ? redactKeepingLines(note)
        .split("\n")
        .slice(startLine - 1, endLine)
        .join("\n")
        .trim()
    : redact(text);
  const properties = readProperties(note.split("\n"));
  return {
    text: safe,
    agent: properties.values.get("agent")?.[0],
    isUntrusted: isUntrusted(properties) || citesOutside(text),
  };
}
