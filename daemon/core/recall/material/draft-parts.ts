import { type Block, isBlank, scanBlocks } from "../../notes/blocks.js";
import { withCommentsMarked } from "../../notes/comments.js";
import { readingLength } from "../../text/script.js";

/** A heading, a list item or a paragraph. Lines count from 1, and both are included. */
export interface DraftPart {
  type: "heading" | "item" | "paragraph";
  text: string;
  startLine: number;
  endLine: number;
  /** A heading's level, or an item's indent. */
  depth: number;
}

/** A part that is longer than this seldom makes just one point. */
const MAX_PART_LENGTH = 360;
/** A long paragraph is cut after the sentence that brings a piece to this length. */
const PIECE_LENGTH = 130;
const IMAGE = /!\[[^\]\n]{0,500}\]\([^)\n]{0,2000}\)(?:\s?[_*][^\n_*]{0,300}[_*]$)?/gm;
/** A callout that is not a quote holds the writer's own words. */
const OWN_CALLOUT = /^> ?\[!(?!quote|cite|todo)[\w-]+\].*(?:\n>.*)*/gim;
const TABLE_HEAD = /^\|.*\n\|[-:| ]+$/gm;
const TABLE_ROW = /^\|(.*)\|[ \t]*$/gm;
const QUOTE_OR_TASK = /^\s*(?:>|[-*+] \[.\] )/;
const MARKER = /^\s*(?:(?:[-*+•]|(?:\d{1,9}|[a-z])[.)]) +|(?:\d{1,2}|[一二三四五六七八九十])[、）]\s*)/;
const SENTENCE = /[^]+?(?:[.!?]["'”’)*]*\s+(?![a-z])|[。！？]+[”’）]*|$)/g;

export const sentencesOf = (text: string): string[] => text.match(SENTENCE) ?? [];

/** What the writer says in a draft. Code, comments, tasks and quotations, which are material already, are left out. */
export function partsOf(source: string[], from: number): DraftPart[] {
  // Every replacement keeps the line ends, so that the lines keep their numbers.
  const lines = withCommentsMarked(source.join("\n"))
    .replaceAll("\0", "")
    .replace(IMAGE, (image) => image.replace(/[^\n]/g, ""))
    .replace(OWN_CALLOUT, (callout) => callout.replace(/^> ?(?:\[![\w-]+\][-+]? ?)?/gm, ""))
    .replace(TABLE_HEAD, "\n")
    .replace(TABLE_ROW, (_, cells: string) => `- ${cells.replace(/ +\| +/g, ": ").trim()}`)
    .split("\n");
  return scanBlocks(lines, from).flatMap((block): DraftPart[] => {
    if (block.type === "heading") {
      return [
        { type: "heading", text: block.title, startLine: block.start + 1, endLine: block.end, depth: block.depth },
      ];
    }
    // Many who write Chinese indent a paragraph, which Markdown takes for code.
    const isIndented = block.type === "code" && /^\s+[^\0-\x7f]/.test(lines[block.start]!);
    return block.type === "text" || isIndented ? partsIn(lines, block).flatMap(inPieces) : [];
  });
}

function partsIn(lines: string[], { start, end }: Block): DraftPart[] {
  const parts: DraftPart[] = [];
  for (let at = start; at < end; at++) {
    const [line, open] = [lines[at]!, parts.at(-1)];
    if (isBlank(line) || QUOTE_OR_TASK.test(line)) continue;
    const [text, isItem] = [line.replace(MARKER, "").trim(), MARKER.test(line)];
    // A line that ends with its sentence may be a paragraph of its own, as in much Chinese writing.
    const isWhole = open && /[.!?。！？][”"’)）*]*$/.test(open.text) && readingLength(open.text) >= PIECE_LENGTH / 3;
    if (open?.endLine === at && !isItem && !isWhole) [open.text, open.endLine] = [`${open.text}\n${text}`, at + 1];
    else {
      const type = isItem ? "item" : "paragraph";
      parts.push({ type, text, startLine: at + 1, endLine: at + 1, depth: line.search(/\S/) });
    }
  }
  return parts;
}

function inPieces(part: DraftPart): DraftPart[] {
  if (readingLength(part.text) <= MAX_PART_LENGTH) return [part];
  const texts = [""];
  for (const sentence of sentencesOf(part.text)) {
    if (readingLength(texts.at(-1)!) >= PIECE_LENGTH) texts.push("");
    texts[texts.length - 1] += sentence;
  }
  let line = part.startLine;
  return texts.map((text) => {
    const [startLine, breaksIn] = [line, (words: string) => words.split("\n").length - 1];
    line += breaksIn(text);
    return { ...part, text: text.trim(), startLine, endLine: startLine + breaksIn(text.trimEnd()) };
  });
}
