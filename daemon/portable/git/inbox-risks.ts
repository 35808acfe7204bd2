import { readMarkdownChat } from "../../core/conversations/markdown-chat.js";
import { transcriptForm } from "../../core/conversations/transcript-files.js";
import { LIMITS } from "../../core/limits.js";
import { containsSecret } from "../../core/safety/secrets.js";
import { possibleReadings } from "../../core/text/encodings.js";
import { fileNameOf, type VaultPath } from "../../core/vault/paths.js";

/** Matches JSON lines or a list of records. Canvases and drawings are JSON too, so they are excluded by name. */
const RECORDS = /^\s*(?:\[\s*\{\s*"|(?:.*\n){0,3}\{ ?"\w+" ?:)/;
const OBSIDIAN_DATA = /\.(?:canvas|excalidraw|base)$/i;
const PACKED = /^(?:SQLite format 3|\x28\xb5\x2f\xfd)/;
const SNIFFED_BYTES = 256 * 1024;

export type InboxRisk = "transcript" | "secret";

/**
 * Says why a file in the Inbox must not be committed as it is, or returns nothing if it is safe. The search for secrets
 * also catches chats in formats that we do not recognise. `start` gives at most that many of the file's first bytes.
 */
export function inboxRiskOf(path: VaultPath, start: (length: number) => Uint8Array): InboxRisk | undefined {
  const name = fileNameOf(path);
  if (OBSIDIAN_DATA.test(name)) return undefined;
  if (transcriptForm(name) !== "other") return "transcript";
  const bytes = start(/\.(?:md|txt)$/i.test(name) ? LIMITS.noteBytes : SNIFFED_BYTES);
  if (PACKED.test(String.fromCharCode(...bytes.subarray(0, 16)))) return "transcript";
  const readings = possibleReadings(bytes);
  const isRecords = (text: string) => RECORDS.test(text.slice(0, 4000)) && !text.includes("```\n");
  if (readings.some((text) => isRecords(text) || readMarkdownChat(text))) return "transcript";
  return readings.some((text) => containsSecret(text)) ? "secret" : undefined;
}
