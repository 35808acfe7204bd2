/** A run of lines that Markdown reads independently of its neighbours. `end` is one past its last line. */
export type Block = { start: number; end: number } & (
  | { type: "text" | "html" | "rule" }
  | { type: "code"; language: string }
  | { type: "heading"; depth: number; title: string }
);

const FENCE = /^ {0,3}(?:(`{3,})([^`]*)|(~{3,})([^]*))$/;
const HEADING = /^ {0,3}(#{1,6})(?:[ \t]|$)/;
const UNDERLINE = /^ {0,3}(?:=+|-+)[ \t]*$/;
const RULE = /^ {0,3}(?:(?:-[ \t]*){3,80}|(?:\*[ \t]*){3,80}|(?:_[ \t]*){3,80})$/;
const INDENTED = /^(?: {4}| {0,3}\t)/;
const QUOTE = /^ {0,3}>/;
const RAW_HTML = /^ {0,3}<(!--|(?:pre|script|style|textarea)(?=[\s>]|$))/i;
const BLOCK_HTML =
  /^ {0,3}<\/?(?:article|aside|blockquote|center|details|div|dl|figure|footer|form|h[1-6]|header|hr|iframe|li|nav|ol|p|section|summary|table|tbody|td|th|thead|tr|ul)(?:[\s>]|\/>|$)/i;
const LONE_TAG = /^ {0,3}<\/?[a-z][a-z0-9-]*(?:\s[^<>]*)?\/?>\s*$/i;
export const LIST_ITEM = /^ {0,3}(?:[-*+]|\d{1,9}[.)])(?:[ \t]|$)/;

export const isBlank = (line: string) => line.trim() === "";

/** Cuts a note into blocks by looking at lines alone, which is some two hundred times faster than parsing it. */
export function scanBlocks(lines: string[], from = 0): Block[] {
  const blocks: Block[] = [];
  let next = from;
  while (next < lines.length) {
    if (isBlank(lines[next]!)) next++;
    else {
      const block = blockAt(lines, next);
      blocks.push(block);
      next = block.end;
    }
  }
  return blocks;
}

function blockAt(lines: string[], start: number): Block {
  const line = lines[start]!;
  const firstFrom = (from: number, test: (line: string) => boolean) => {
    let at = from;
    while (at < lines.length && !test(lines[at]!)) at++;
    return at;
  };
  const through = (last: number) => Math.min(last + 1, lines.length);

  const fence = FENCE.exec(line);
  if (fence) {
    const marks = fence[1] ?? fence[3]!;
    const closing = new RegExp(`^ {0,3}${marks[0]}{${marks.length},}[ \\t]*$`);
    const end = through(firstFrom(start + 1, (later) => closing.test(later)));
    return { type: "code", start, end, language: (fence[2] ?? fence[4]!).trim() };
  }
  if (INDENTED.test(line)) {
    return { type: "code", start, end: firstFrom(start, (later) => !INDENTED.test(later)), language: "" };
  }
  const heading = HEADING.exec(line);
  if (heading) {
    const title = line
      .slice(heading[0].length)
      .trim()
      .replace(/(^|[ \t])#+$/, "")
      .trim();
    return { type: "heading", start, end: start + 1, depth: heading[1]!.length, title };
  }
  if (RULE.test(line)) return { type: "rule", start, end: start + 1 };
  const raw = RAW_HTML.exec(line)?.[1]?.toLowerCase();
  if (raw) {
    const closing = raw === "!--" ? "-->" : `</${raw}>`;
    return { type: "html", start, end: through(firstFrom(start, (later) => later.toLowerCase().includes(closing))) };
  }
  if (BLOCK_HTML.test(line) || LONE_TAG.test(line)) return { type: "html", start, end: firstFrom(start, isBlank) };
  return textAt(lines, start);
}

/** A paragraph, quote, table or list. What is indented under a list item stays with it, across blank lines too. */
function textAt(lines: string[], start: number): Block {
  let itemIndent = Infinity;
  let isParagraph = true;
  let end = start;
  for (let at = start; at < lines.length; at++) {
    const line = lines[at]!;
    if (isBlank(line)) {
      if (itemIndent === Infinity) break;
      continue;
    }
    if (indentOf(line) < itemIndent) {
      if (at > end) break;
      if (at > start && isParagraph && UNDERLINE.test(line)) {
        const title = lines.slice(start, at).join(" ").trim();
        return { type: "heading", start, end: at + 1, depth: line.includes("=") ? 1 : 2, title };
      }
      if (at > start && interrupts(line)) break;
      const marker = LIST_ITEM.exec(line)?.[0];
      if (marker) itemIndent = marker.trimEnd().length + 1;
      else if (QUOTE.test(line)) itemIndent = Infinity;
      if (marker || QUOTE.test(line) || line.startsWith("|")) isParagraph = false;
    }
    end = at + 1;
  }
  return { type: "text", start, end };
}

function interrupts(line: string): boolean {
  return (
    /^ {0,3}[`~#*_<-]/.test(line) && [FENCE, HEADING, RULE, RAW_HTML, BLOCK_HTML].some((start) => start.test(line))
  );
}

function indentOf(line: string): number {
  let columns = 0;
  for (const character of line) {
    if (character === " ") columns++;
    else if (character === "\t") columns += 4 - (columns % 4);
    else break;
  }
  return columns;
}
