import { lstatSync, readFileSync } from "node:fs";
import { readMarkdownChat } from "../core/conversations/markdown-chat.js";
import { transcriptForm } from "../core/conversations/transcript-files.js";
import { LIMITS } from "../core/limits.js";
import { fileNameOf, type VaultPath } from "../core/vault/paths.js";
import { decode } from "./decode.js";

/** JSON lines or a list of records, under whatever name. */
const RECORDS = /^\s*(?:\[\s*\{\s*"|(?:.*\n){0,3}\{ ?"\w+" ?:)/;

/** Whether a file in the Inbox may be a transcript, and so must not be committed as it is. In doubt, it is. */
export function isTranscript(path: VaultPath, file: string | Buffer): boolean {
  try {
    const stats = lstatSync(file);
    const form = stats.isFile() ? transcriptForm(fileNameOf(path)) : undefined;
    if (form !== "text") return form !== undefined;
    const { text } = stats.size > LIMITS.noteBytes ? { text: undefined } : decode(readFileSync(file));
    return (
      text === undefined ||
      (RECORDS.test(text.slice(0, 4000)) && !text.includes("```\n")) ||
      readMarkdownChat(text) !== undefined
    );
  } catch {
    // It has gone, and its deletion is safe to commit.
    return false;
  }
}
