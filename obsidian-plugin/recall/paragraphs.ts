import { isBlank, scanBlocks } from "../../daemon/core/notes/blocks.js";
import { readProperties } from "../../daemon/core/notes/properties.js";
import { readingLength } from "../../daemon/core/text/script.js";

/** Lines count from 0, and `end` is one past the last. */
interface Paragraph {
  start: number;
  end: number;
  text: string;
}

/** Many who write Chinese leave no blank line between paragraphs, so a long block is cut between its lines. */
const MAX_PARAGRAPH_LENGTH = 500;
/** A paragraph shorter than this says too little to search for by itself. */
const MIN_USEFUL_LENGTH = 40;
const LOOK_AHEAD = 100;

/** Returns the prose and headings up to a little past `lastLine`. Code and quotations are left out. */
export function paragraphsOf(lines: string[], lastLine: number): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  const blocks = scanBlocks(lines.slice(0, lastLine + LOOK_AHEAD), readProperties(lines).lineCount);
  for (const { start, end } of blocks.filter(({ type }) => type === "text" || type === "heading")) {
    let open: Paragraph | undefined;
    for (let at = start; at < end; at++) {
      const line = lines[at]!;
      if (isBlank(line) || line.trimStart().startsWith(">")) open = undefined;
      else if (open && readingLength(open.text + line) <= MAX_PARAGRAPH_LENGTH) {
        [open.end, open.text] = [at + 1, `${open.text}\n${line}`];
      } else paragraphs.push((open = { start: at, end: at + 1, text: line }));
    }
  }
  return paragraphs;
}

/** What the writer says in a note. A new quote or blank line leaves it the same, and so calls for no new search. */
export function ownWordsIn(note: string): string {
  const lines = note.split("\n");
  return paragraphsOf(lines, lines.length)
    .map(({ text }) => text.trim())
    .join("\n");
}

/** Returns the paragraph at a line. On a blank line, or after only a few words, the paragraph above counts too. */
export function writingAt(note: string, line: number): string {
  const above = paragraphsOf(note.split("\n"), line).filter(({ start }) => start <= line);
  const [last = "", before = ""] = [above.at(-1)?.text, above.at(-2)?.text];
  return readingLength(last) < MIN_USEFUL_LENGTH ? `${before}\n\n${last}`.trim() : last;
}
