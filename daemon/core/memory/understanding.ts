import type { Planning } from "../changes/plan.js";
import { readProperties } from "../notes/properties.js";
import { shortHash } from "../text/hash.js";
import { linesOf, spliceLines } from "../text/lines.js";
import { entriesOf } from "./memory-note.js";

const CALLOUT = "> [!abstract] ";
const TITLE = "Current understanding";
/** The callout's title in a topic's own note, which already has the full title as a heading. */
const SHORT_TITLE = "In brief";
const CHECKSUM = /^> \^u-([a-z0-9]+)\s*$/;
const AS_OF = /^As of (\d{4}-\d\d-\d\d)(?: \((.+)\))?\.$/;

/** Labels a link to words that are not the user's, so that a sentence based on them can be recognised. */
export const OUTSIDE_SOURCE = "↗ outside";
export const citesOutside = (text: string) => text.includes(`|${OUTSIDE_SOURCE}]]`);

interface Understanding {
  /** Line numbers from 0; `end` is one past the last line. */
  start: number;
  end: number;
  sentences: string[];
  /** False if the summary was edited by hand. Its block id is a hash of its words, which reveals an edit. */
  isUnedited: boolean;
}

export function understandingIn(text: string): Understanding | undefined {
  const lines = linesOf(text);
  const start = lines.findIndex((line) => [TITLE, SHORT_TITLE].some((title) => line.trimEnd() === CALLOUT + title));
  if (start === -1) return undefined;
  let end = start + 1;
  while (lines[end]?.startsWith(">")) end++;
  const checksum = CHECKSUM.exec(lines[end - 1]!)?.[1];
  const sentences = lines.slice(start + 1, checksum ? end - 1 : end).map((line) => line.replace(/^> ?/, "").trimEnd());
  return { start, end, sentences, isUnedited: checksum === shortHash(...sentences) };
}

/**
 * The last line of a topic's summary. It is written as one of the sentences, so that whatever replaces or merges the
 * summary treats its date alike.
 */
export const asOfLine = (day: string, skill?: string) => `As of ${day}${skill ? ` (${skill})` : ""}.`;

/** The day on which a summary was written, and the skill that wrote it. */
export function asOf(sentences: string[]): { day: string; skill: string | undefined } | undefined {
  const [, day, skill] = sentences.map((each) => AS_OF.exec(each)).findLast(Boolean) ?? [];
  return day === undefined ? undefined : { day, skill };
}

/** Sets the callout at the top of a topic's note. With no sentences, the callout is removed. */
export function withUnderstanding(text: string, sentences: string[]): string {
  const plain = linesOf(text);
  const heading = plain.indexOf(`## ${TITLE}`);
  const title = CALLOUT + (heading === -1 ? TITLE : SHORT_TITLE);
  const callout = [title, ...sentences.map((each) => `> ${each}`), `> ^u-${shortHash(...sentences)}`, ""].join("\n");
  const old = understandingIn(text);
  if (old && sentences.length > 0) return spliceLines(text, old.start, old.end, callout);
  if (old) return spliceLines(text, old.start - Number(plain[old.start - 1] === ""), old.end, "");
  if (sentences.length === 0) return text;
  const top = readProperties(plain).lineCount;
  const at = heading === -1 ? top + (plain[top]?.startsWith("# ") ? 1 : 0) : heading + 1;
  return spliceLines(text, at, at, `${at > 0 ? "\n" : ""}${callout}${plain[at]?.trim() ? "\n" : ""}`);
}

/** After Notewell has corrected a note's links, keeps its generated summary from looking as if the user had edited it. */
export function withChecksumRenewed(before: string, edited: string): string {
  const summary = understandingIn(edited);
  const isStale = understandingIn(before)?.isUnedited && summary && !summary.isUnedited;
  return isStale ? withUnderstanding(edited, summary.sentences) : edited;
}

/** Removes the sentences of a summary that cite a memory which was forgotten, undone or superseded. */
export async function pruneUnderstandings({ overlay, layout }: Pick<Planning, "overlay" | "layout">): Promise<void> {
  for (const { path } of overlay.edits().filter((edit) => layout.kindOf(edit.path) === "memory")) {
    const text = (await overlay.textIfAny(path)) ?? "";
    const understanding = understandingIn(text);
    if (!understanding?.isUnedited) continue;
    const ids = new Set(entriesOf(text).map(({ id }) => id));
    const kept = understanding.sentences.filter((sentence) =>
      [...sentence.matchAll(/\[\[#\^([\w-]+)/g)].every(([, id]) => ids.has(id)),
    );
    if (kept.length < understanding.sentences.length) await overlay.write(path, withUnderstanding(text, kept));
  }
}
