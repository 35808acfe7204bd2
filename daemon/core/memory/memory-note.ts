import { isBlank, scanBlocks } from "../notes/blocks.js";
import { readProperties } from "../notes/properties.js";
import { findLinkedFrom } from "../links/linked-from.js";
import { cleanText, lineEndOf, linesWithEnds } from "../text/lines.js";
import { type Entry, readEntry, startsEntry } from "./entry.js";

export interface PlacedEntry extends Entry {
  /** The whole list item, with `\n` line ends. */
  item: string;
  /** Line numbers from 0; `end` is one past the last line. */
  start: number;
  end: number;
}

/** The top-level list items of a memory note. Everything else in it is the user's, and edits leave it byte for byte. */
export function entriesOf(text: string): PlacedEntry[] {
  const lines = cleanText(text).split("\n");
  const links = findLinkedFrom(lines, true);
  const entries: PlacedEntry[] = [];
  for (const block of scanBlocks(lines, readProperties(lines).lineCount)) {
    for (let start = block.start; block.type === "text" && start < block.end; start++) {
      if (!startsEntry(lines[start]!) || (links && start >= links.start && start < links.end)) continue;
      let end = start + 1;
      for (let at = end; at < block.end && (isBlank(lines[at]!) || /^[ \t]/.test(lines[at]!)); at++) {
        if (!isBlank(lines[at]!)) end = at + 1;
      }
      const item = lines.slice(start, end).join("\n");
      entries.push({ ...readEntry(item)!, item, start, end });
    }
  }
  return entries;
}

export function withoutEntry(text: string, { start, end }: PlacedEntry): string {
  const mark = start === 0 && text.startsWith("\uFEFF") ? "\uFEFF" : "";
  return (
    mark +
    linesWithEnds(text)
      .filter((_, at) => at < start || at >= end)
      .join("")
  );
}

/** Adds an item before `next`, or else after the last entry. */
export function withEntry(text: string, item: string, next?: PlacedEntry): string {
  const end = lineEndOf(text);
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = linesWithEnds(text.slice(mark.length));
  const last = entriesOf(text).at(-1);
  const at = next?.start ?? last?.end ?? findLinkedFrom(cleanText(text).split("\n"), true)?.start ?? lines.length;
  let before = lines.slice(0, at).join("");
  if (/[^\r\n]$/.test(before)) before += end;
  if (!last && at > 0 && !isBlank(lines[at - 1]!)) before += end;
  const gap = !last && at < lines.length ? end : "";
  return mark + before + item.replaceAll("\n", end) + end + gap + lines.slice(at).join("");
}
