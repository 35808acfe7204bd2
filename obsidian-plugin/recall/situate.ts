import type { RecallResult } from "../../daemon/core/api.js";
import { type Block, isBlank, scanBlocks } from "../../daemon/core/notes/blocks.js";
import { readProperties } from "../../daemon/core/notes/properties.js";
import { piecesOf, withoutCode } from "../../daemon/core/text/code-spans.js";
import { cleanText } from "../../daemon/core/text/lines.js";
import { TABLE_RULE } from "../host/tables.js";

/** A result placed in its note as the note is now. */
export interface Situated {
  /** Counted from 0. */
  line: number;
  /** The passage with what it needs to read the same out of its note, such as a table's head. */
  markdown: string;
  /** What a link can point at without the note being edited. */
  anchor?: { block: string } | { heading: string };
}

const LAST_BLOCK_ID = /\s\^([a-zA-Z0-9-]+)\s*$/;

export function situate(
  { text, startLine }: Pick<RecallResult, "text" | "startLine">,
  source: string | undefined,
): Situated {
  const note = cleanText(source ?? "");
  const lines = note.split("\n");
  const length = text.split("\n").length;
  const hasMoved = !lines
    .slice(startLine - 1, startLine - 1 + length)
    .join("\n")
    .includes(text);
  if (hasMoved && !note.includes(text)) return { line: startLine - 1, markdown: closed(text) };
  const line = hasMoved ? note.slice(0, note.indexOf(text)).split("\n").length - 1 : startLine - 1;

  const blocks = scanBlocks(lines.slice(0, line + length), readProperties(lines).lineCount);
  const around = blocks.find(({ start, end }) => start <= line && line < end);
  const above = lines.slice(0, line).join("\n");
  const body = around?.type === "code" ? text : paired(above, withFootnotes(dedented(text), lines));
  const anchor = anchorOf(text, blocks, line);
  return { line, markdown: closed([...leadIn(lines, around, line), body].join("\n")), ...(anchor && { anchor }) };
}

/** A long code block or table is cut into several passages, and only the first has its opening. */
function leadIn(lines: string[], block: Block | undefined, line: number): string[] {
  const earlier = block ? lines.slice(block.start, line) : [];
  if (block?.type === "code") return earlier.slice(0, 1).filter((first) => /^ {0,3}[`~]/.test(first));
  if (!lines[line]!.includes("|")) return [];
  const rows = earlier.slice(earlier.findLastIndex((each) => !each.includes("|")) + 1);
  const rule = rows.findIndex((each) => TABLE_RULE.test(each));
  return rule > 0 ? rows.slice(rule - 1, rule + 1) : [];
}

/** The middle of a nested list would otherwise read as code. */
function dedented(text: string): string {
  const lines = text.split("\n");
  const indent = /^[ \t]*/.exec(text)![0];
  return lines
    .map((line) => (isBlank(line) ? line : line.slice(Math.min(indent.length, line.search(/[^ \t]/)))))
    .join("\n");
}

/** A footnote's label would mean nothing in another note, or another footnote. So its text comes along, inline. */
function withFootnotes(text: string, lines: string[]): string {
  const inline = (mark: string) => {
    const definition = lines.find((line) => line.startsWith(`${mark}:`));
    return definition ? `^[${definition.slice(mark.length + 1).trim()}]` : `\\${mark}`;
  };
  return piecesOf(text)
    .pieces.map(({ type, text: piece }) =>
      type === "prose"
        ? piece.replace(/^(\[\^[^\]\s]+\]:)|\[\^[^\]\s]+\]/g, (mark, isDefinition) =>
            isDefinition ? `\\${mark}` : inline(mark),
          )
        : piece,
    )
    .join("");
}

/** A comment or formula that was cut in two would swallow what follows the passage. */
function paired(above: string, text: string): string {
  const isOdd = (markdown: string, mark: string) => withoutCode(markdown).split(mark).length % 2 === 0;
  return ["%%", "$$"].reduce((passage, mark) => {
    const opened = passage.includes(mark) && isOdd(above, mark) ? `${mark}\n${passage}` : passage;
    return isOdd(opened, mark) ? `${opened}\n${mark}` : opened;
  }, text);
}

const closed = (markdown: string) => markdown + piecesOf(markdown).closer;

function anchorOf(text: string, blocks: Block[], line: number): Situated["anchor"] {
  const block = LAST_BLOCK_ID.exec(text)?.[1];
  if (block && blocks.at(-1)?.type === "text") return { block };
  const titles = blocks.flatMap((each) => (each.type === "heading" && each.start <= line ? each.title : []));
  const heading = titles.at(-1);
  // A link to a repeated heading would lead to the first of them.
  const isFirst = titles.findIndex((title) => title.toLowerCase() === heading?.toLowerCase()) === titles.length - 1;
  return heading && isFirst ? { heading } : undefined;
}
