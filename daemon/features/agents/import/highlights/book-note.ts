import { findLinkedFrom } from "../../../../core/links/linked-from.js";
import { type Block, isBlank, scanBlocks } from "../../../../core/notes/blocks.js";
import { readProperties } from "../../../../core/notes/properties.js";
import { asLiteral, fromLiteral } from "../../../../core/safety/literal.js";
import { bomOf, lacksFinalNewline, lineEndOf, linesOf, linesWithEnds } from "../../../../core/text/lines.js";
import type { Highlight } from "./highlight.js";

const SECTION = "## Highlights";
const PLACE_DEPTH = 3;

/** A highlight as it stands in a note. Lines are counted from 0, and an end is one past the last line. */
export interface Quote extends Pick<Highlight, "text" | "page" | "start"> {
  id: string;
  markdown: string;
  lines: [start: number, end: number];
  /** Where what the user has written below it ends. */
  notesEnd: number;
}

/** Replaces some lines of a note. If the range is empty, it inserts a paragraph there. */
export interface Splice {
  lines: [start: number, end: number];
  markdown: string;
}

/** The ids of the note's own highlights and notes, and not those that it links to. */
export const blockIdsIn = (note: string): string[] => note.match(/(?<=\s\^)[hn]-[a-z0-9]{10}\b/g) ?? [];

/** `asLiteral` lets web and mail addresses become links, and Dataview reads `name:: value` as a field. */
const literal = (line: string) =>
  asLiteral(line)
    .trim()
    .replace(/(?<!\\):(?=\/\/)|(?<=\bwww)\.|(?<=\w)@(?=\w)|(?<=:):/gi, "\\$&");

const literalLines = (text: string) =>
  linesOf(text)
    .map(literal)
    .join("\n")
    .trim()
    .replace(/\n{3,}/g, "\n\n");

export const writeQuote = (text: string, id: string) =>
  `${literalLines(text).replace(/^/gm, "> ").replace(/^> $/gm, ">")} ^${id}`;

export const writeNote = (text: string, id: string) => `${literalLines(text)} ^${id}`;

/** Each highlight has a heading, so that recall gives it as a passage of its own and says where in the book it is. */
export function writePlace({ text, page, start, date, tags }: Highlight): string {
  const parts = [page && `p. ${page}`, start !== undefined && `loc. ${start}`, date, tags].filter(Boolean);
  return `${"#".repeat(PLACE_DEPTH)} ${literal(parts.join(" · ")) || (text ? "Highlight" : "Note")}`;
}

/** Finds a note's highlights, and the line at which new ones go. */
export function readBookNote(note: string): { quotes: Quote[]; end: number; sectionHeading: string[] } {
  const lines = linesOf(note);
  const { lineCount } = readProperties(lines);
  const blocks = scanBlocks(lines, lineCount);
  const quotes: Quote[] = [];
  let [place, last] = ["", undefined as Quote | undefined];
  for (const block of blocks) {
    const markdown = lines.slice(block.start, block.end).join("\n");
    const [, quoted, id] = /^(>[^]*) \^(h-[a-z0-9]{10})\s*$/.exec(markdown) ?? [];
    if (block.type === "heading") [place, last] = [block.title, undefined];
    else if (quoted && id) {
      const [page, start] = [/\bp\. (\w+)/, /\bloc\. (\d+)/].map((pattern) => pattern.exec(place)?.[1]);
      const text = fromLiteral(quoted.replace(/^> ?/gm, ""));
      last = { id, text, markdown, page, lines: [block.start, block.end], notesEnd: block.end };
      quotes.push(start === undefined ? last : Object.assign(last, { start: Number(start) }));
    } else if (last) last.notesEnd = block.end;
  }
  const section = blocks.find(({ type, start }) => type === "heading" && lines[start] === SECTION)?.start;
  const closes = (block: Block) => block.type === "heading" && block.depth < PLACE_DEPTH && block.start > section!;
  let end = (section === undefined ? findLinkedFrom(lines, true) : blocks.find(closes))?.start ?? lines.length;
  while (end > lineCount && isBlank(lines[end - 1]!)) end--;
  return { quotes, end, sectionHeading: section === undefined ? [SECTION] : [] };
}

/** Applies splices that do not overlap. Every other byte of the note is kept. */
export function withSplices(note: string, splices: Splice[]): string {
  const [mark, lineEnd] = [bomOf(note), lineEndOf(note)];
  const lines = linesWithEnds(note.slice(mark.length) + (lacksFinalNewline(note) ? lineEnd : ""));
  const parts = [mark];
  let done = 0;
  for (const splice of splices.toSorted((a, b) => a.lines[0] - b.lines[0])) {
    const [start, end] = splice.lines;
    const gap = isBlank(lines[end] ?? "") ? "" : "\n";
    const added = start === end ? `\n${splice.markdown}\n${gap}` : `${splice.markdown}\n`;
    parts.push(lines.slice(done, start).join(""), added.replaceAll("\n", lineEnd));
    done = end;
  }
  return parts.join("") + lines.slice(done).join("");
}
