import { type Block, isBlank, scanBlocks } from "../../daemon/core/notes/blocks.js";
import { hasMarked, withCommentsMarked, withoutMarked } from "../../daemon/core/notes/comments.js";
import { readProperties } from "../../daemon/core/notes/properties.js";
import type { RecallResult } from "../../daemon/core/recall/schemas.js";
import { piecesOf, withoutCode } from "../../daemon/core/text/code-spans.js";
import { cleanText } from "../../daemon/core/text/lines.js";
import { TABLE_RULE } from "../editor/tables.js";
import { replaceInProse, withAddresses, withFootnotes } from "./definitions.js";

/** Where a result is in its note's current text. */
export interface PassageLocation {
  /** Counted from 0. */
  line: number;
  /** The passage without its comments, plus what it needs to read the same elsewhere, such as a table's header. */
  markdown: string;
  /** True if the note still holds exactly these lines. */
  isInNote: boolean;
  /** What a link can point at without the note being edited. */
  anchor?: { block: string } | { heading: string } | undefined;
}

const LAST_BLOCK_ID = /\s\^([a-zA-Z0-9-]+)\s*$/;
/** Shorter lines are never cut into several passages. */
const CUT_LINE_LENGTH = 4000;

export function locatePassage(
  { text, startLine }: Pick<RecallResult, "text" | "startLine">,
  source: string | undefined,
): PassageLocation {
  const note = cleanText(source ?? "");
  const offset = offsetOf(text, note, startLine);
  if (offset === undefined) {
    const markdown = withFootnotes(withoutMarked(withCommentsMarked(text)), "");
    return { line: startLine - 1, markdown: closed(markdown), isInNote: false };
  }
  const lines = note.split("\n");
  const line = note.slice(0, offset).split("\n").length - 1;
  const blocks = scanBlocks(lines.slice(0, line + text.split("\n").length), readProperties(lines).lineCount);
  const around = blocks.find(({ start, end }) => start <= line && line < end);

  const marked = withCommentsMarked(note);
  const lead = leadIn(marked.split("\n"), around, line);
  const seen = withoutMarked([...lead, marked.slice(offset, offset + text.length)].join("\n"));
  const isIndentedCode = around?.type === "code" && /^(?: {4}|\t)/.test(text) && lead.length === 0;
  const above = marked.slice(0, offset);
  const markdown = isIndentedCode ? seen : standingAlone(lead.length > 0 ? seen : dedented(seen), above, marked);
  const anchor = anchorOf(marked.slice(offset, offset + text.length), blocks, line, marked.split("\n"));
  return { line, markdown: closed(markdown), isInNote: true, ...(anchor && { anchor }) };
}

/** Finds the passage as whole lines, trying its old position first. A line that has grown since does not match. */
function offsetOf(text: string, note: string, startLine: number): number | undefined {
  if (text === "") return 0;
  const wasAt = note.split("\n", startLine - 1).reduce((sum, line) => sum + line.length + 1, 0);
  for (const from of [wasAt, 0]) {
    for (let at = note.indexOf(text, from); at !== -1; at = note.indexOf(text, at + 1)) {
      const start = at === 0 ? 0 : note.lastIndexOf("\n", at - 1) + 1;
      const end = note.indexOf("\n", at + text.length);
      const lines = note.slice(start, end === -1 ? undefined : end);
      if (lines.trim() === text.trim() || (lines.length > CUT_LINE_LENGTH && !text.includes("\n"))) return at;
    }
  }
  return undefined;
}

function standingAlone(text: string, above: string, marked: string): string {
  const note = withoutMarked(marked);
  const whole = withFormulasClosed(above, withAddresses(withFootnotes(text, note), note));
  // The comment marks that remain are escaped, because they could pair up with a mark in the draft.
  return replaceInProse(whole, /%%|<!--/g, ([mark]) => (mark === "%%" ? "%\\%" : `\\${mark}`));
}

/** Returns the opening fence or the table header, which only the first passage of a long block contains. */
function leadIn(lines: string[], block: Block | undefined, line: number): string[] {
  const earlier = block ? lines.slice(block.start, line) : [];
  if (block?.type === "code") return earlier.slice(0, 1).filter((first) => /^ {0,3}[`~]/.test(first));
  if (!lines[line]!.includes("|")) return [];
  const rows = earlier.slice(earlier.findLastIndex((each) => !each.includes("|")) + 1);
  const rule = rows.findIndex((each) => TABLE_RULE.test(each));
  return rule > 0 ? rows.slice(rule - 1, rule + 1) : [];
}

/** Removes the indentation, because the middle of a nested list would otherwise render as code. */
function dedented(text: string): string {
  const lines = text.split("\n");
  const indent = /^[ \t]*/.exec(text)![0];
  return lines
    .map((line) => (isBlank(line) ? line : line.slice(Math.min(indent.length, line.search(/[^ \t]/)))))
    .join("\n");
}

/** Closes a formula that was cut in two, which would otherwise swallow the text after the passage. */
function withFormulasClosed(above: string, text: string): string {
  const isOdd = (markdown: string) => withoutCode(markdown).split("$$").length % 2 === 0;
  const opened = withoutCode(text).includes("$$") && isOdd(above) ? `$$\n${text}` : text;
  return isOdd(opened) ? `${opened}\n$$` : opened;
}

const closed = (markdown: string) => markdown + piecesOf(markdown).closer;

/** `text` and `lines` have their comments marked, because a link must not reveal any word of a comment. */
function anchorOf(text: string, blocks: Block[], line: number, lines: string[]): PassageLocation["anchor"] {
  const block = LAST_BLOCK_ID.exec(text)?.[1];
  if (block && blocks.at(-1)?.type === "text") return { block };
  const headings = blocks.flatMap((each) =>
    each.type === "heading" && each.start <= line ? { ...each, text: lines.slice(each.start, each.end).join("") } : [],
  );
  const heading = headings.findLast((each) => withoutMarked(each.text).trim() !== "");
  if (!heading?.title || hasMarked(heading.text)) return undefined;
  // A link in the heading would be cited as plain words, and a private note's name could no longer be masked there.
  if (/\[\[|\]\(/.test(heading.title)) return undefined;
  // A link to a repeated heading would lead to the first of them.
  const first = headings.find(({ title }) => title.toLowerCase() === heading.title.toLowerCase());
  return first === heading ? { heading: heading.title } : undefined;
}
