import { mapInSteps, type Steps } from "../slices.js";
import { readingLength, withoutHalfCharacter } from "../text/script.js";
import { type Block, isBlank, LIST_ITEM } from "./blocks.js";
import type { RawPassage } from "./note.js";
import { plainText } from "./plain-text.js";

/** Neighbouring blocks are joined into one passage up to this length, which is about a short paragraph. */
export const JOINED_LENGTH = 500;
/** A longer block is cut between its lines. */
export const BLOCK_LENGTH = 1000;
/** A line stays whole unless it has more characters than this. */
const MAX_LINE_LENGTH = 4000;
const LINE_PART = 1200;
const MAX_HEADING_LENGTH = 300;
const PACKED_LANGUAGES = new Set(["compressed-json"]);

interface Span {
  start: number;
  end: number;
  length: number;
}

/** Cuts a note into passages, none of which crosses a heading. With `itemsApart`, each list item is one. */
export function* cutPassages(lines: string[], blocks: Block[], itemsApart = false): Steps<RawPassage[]> {
  const cuts: RawPassage[] = [];
  let trail: { depth: number; title: string }[] = [];
  let headings: string[] = [];
  let open: Span | undefined;
  const close = () => {
    if (open) for (const cut of cutsOf(lines, open, headings)) cuts.push(cut);
    open = undefined;
  };

  yield* mapInSteps(blocks, (block, at) => {
    if (block.type === "rule" || (block.type === "code" && PACKED_LANGUAGES.has(block.language))) return close();
    if (block.type === "heading" && block.title.length <= MAX_HEADING_LENGTH) {
      close();
      const title = plainText(block.title).trim();
      trail = [...trail.filter(({ depth }) => depth < block.depth), { depth: block.depth, title }];
      headings = trail.map((heading) => heading.title).filter(Boolean);
      // A heading with nothing under it becomes a passage, because it could not be found otherwise.
      const next = blocks[at + 1];
      const isBare = !next || next.type === "rule" || (next.type === "heading" && next.depth <= block.depth);
      if (isBare) open = { start: block.start, end: block.end, length: 0 };
      return;
    }
    for (const span of spansOf(lines, block, itemsApart)) {
      if (open && !itemsApart && open.length + span.length <= JOINED_LENGTH) {
        open = { start: open.start, end: span.end, length: open.length + span.length };
      } else {
        close();
        open = span;
      }
    }
  });
  close();
  const haveWords = yield* mapInSteps(cuts, ({ text }) => /[\p{L}\p{N}]/u.test(plainText(text)));
  const kept = cuts.filter((_, at) => haveWords[at]);
  return itemsApart
    ? kept
    : kept.map((cut, at) => (runsInto(cut, kept[at + 1], lines) ? { ...cut, runsOn: true } : cut));
}

const runsInto = ({ endLine }: RawPassage, next: RawPassage | undefined, lines: string[]) =>
  next !== undefined &&
  next.startLine > endLine &&
  [endLine, next.startLine].every((line) => lines[line - 1]!.length <= MAX_LINE_LENGTH) &&
  !/^#/.test(next.text) &&
  lines.slice(endLine, next.startLine - 1).every((line) => line === "");

function spansOf(lines: string[], block: Block, itemsApart: boolean): Span[] {
  const lengths = lines.slice(block.start, block.end).map((line) => readingLength(line) + 1);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  const max = total > BLOCK_LENGTH ? JOINED_LENGTH * 1.5 : Infinity;
  const spans: Span[] = [];
  lengths.forEach((length, offset) => {
    const at = block.start + offset;
    if (isBlank(lines[at]!)) return;
    const last = spans.at(-1);
    const startsItem = itemsApart && LIST_ITEM.test(lines[at]!) && !lines[at]!.startsWith(" ");
    if (!last || startsItem || last.length + length > max) spans.push({ start: at, end: at + 1, length });
    else Object.assign(last, { end: at + 1, length: last.length + length });
  });
  return spans;
}

function cutsOf(lines: string[], span: Span, headings: string[]): RawPassage[] {
  const whole = lines.slice(span.start, span.end).join("\n");
  const texts = span.end - span.start === 1 && whole.length > MAX_LINE_LENGTH ? partsOf(whole) : [whole];
  return texts.map((text) => ({ headings, startLine: span.start + 1, endLine: span.end, text }));
}

/** Cuts after a sentence where it can, else at a space, and never inside a character. */
function partsOf(line: string): string[] {
  const parts: string[] = [];
  for (let from = 0; from < line.length;) {
    const window = line.slice(from, from + LINE_PART);
    const isLast = from + window.length === line.length;
    const part = isLast
      ? window
      : (/^.{400,}(?:[.!?] |[。！？])/s.exec(window) ?? /^.{400,}[\s,，]/s.exec(window))?.[0];
    parts.push(part ?? withoutHalfCharacter(window));
    from += parts.at(-1)!.length;
  }
  return parts;
}
