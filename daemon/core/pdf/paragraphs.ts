import { readingLength } from "../text/script.js";
import { endsSentence, startsUnspaced } from "./characters.js";
import { withoutClutter } from "./clutter.js";
import { lineJoiner } from "./join-lines.js";
import { commonest, type Line, rounded } from "./lines.js";

export interface Paragraph {
  text: string;
  /** Set for a heading: the size of its font, which gives its level. */
  headingSize?: number;
}

const BULLET = /^(?:[•◦▪■●○‣]|[-–*] )/;
const NUMBERED = /^(?:\d{1,3}[.)] |[([（]\w{1,3}[)\]）]|[\d一二三四五六七八九十]{1,3}、)/;
/** A heading's font is at least this many times the size of the body's. */
const HEADING_SIZE = 1.15;
const MAX_HEADING_LENGTH = 160;
/** Lines that are this many times further apart than usual belong to different paragraphs. */
const PARAGRAPH_DISTANCE = 1.2;
/** The usual distance between lines is at most this many times their size, which allows for double spacing. */
const MAX_LEADING = 2.5;
/** The edge of a column is judged from this many lines before and after. */
const NEIGHBOURS = 6;

/** Rebuilds each page's paragraphs. It takes the whole document, which shows what is usual in it and what repeats. */
export function paragraphsOf(drawn: Line[][]): Paragraph[][] {
  const bodySize = commonest(drawn.flat().map(({ size, text }) => [size, text.length])) ?? 0;
  const isLarge = ({ size }: Line) => size >= HEADING_SIZE * bodySize;
  const pages = withoutClutter(drawn, isLarge);
  const join = lineJoiner(pages.flat().map(({ text }) => text));
  const usualLeading = leadingOf(pages.flat()) ?? 1.3;
  return pages.map((lines) => {
    const leading = Math.max(usualLeading, leadingOf(lines) ?? 0);
    const groups: Line[][] = [];
    lines.forEach((line, at) => {
      const group = groups.at(-1);
      const neighbours = lines.slice(Math.max(0, at - 1 - NEIGHBOURS), at + NEIGHBOURS);
      if (group && continues(group, line, neighbours, leading, isLarge(line))) group.push(line);
      else groups.push([line]);
    });
    return groups.map((group) => {
      const text = join(group.map((line) => line.text));
      const isTitle =
        readingLength(text) <= MAX_HEADING_LENGTH && /\p{L}.*\p{L}/u.test(text) && !/[.。,，]$/.test(text);
      return isLarge(group[0]!) && isTitle ? { text, headingSize: group[0]!.size } : { text };
    });
  });
}

/** The usual distance between two lines where a sentence runs on, as a multiple of their size. */
function leadingOf(lines: Line[]): number | undefined {
  return commonest(
    lines.flatMap((line, at): [number, number][] => {
      const distance = (line.y - (lines[at + 1]?.y ?? line.y)) / line.size;
      const runsOn = distance > 0.8 && distance <= MAX_LEADING && !endsSentence(line.text);
      return runsOn ? [[rounded(distance), line.text.length ** 2]] : [];
    }),
  );
}

function continues(group: Line[], line: Line, neighbours: Line[], leading: number, isLarge: boolean): boolean {
  const last = group.at(-1)!;
  const { size } = last;
  const isBroken = /\p{L}[-‐]$/u.test(last.text) && /^\p{Ll}/u.test(line.text);
  const isEnded = endsSentence(last.text);
  const distance = (last.y - line.y) / size;
  // The parts of a formula stand side by side at different heights.
  if (Math.abs(distance) < 2 && Math.abs(line.left - last.right) < 0.7 * size && last.text.length < 40) return true;
  if (Math.abs(line.size - size) > 0.12 * size || BULLET.test(line.text) || / … \S+$/.test(last.text)) return false;
  if (NUMBERED.test(line.text) && (isEnded || NUMBERED.test(group[0]!.text))) return false;
  if (distance > PARAGRAPH_DISTANCE * leading) return false;
  if (isBroken) return true;
  if (distance < 0) return line.left > last.right && !isEnded && isFull(last, line, neighbours);
  // A title is broken wherever it looks best.
  if (isLarge && !isEnded) return true;
  const isItemStart = group.length === 1 && (BULLET.test(last.text) || NUMBERED.test(last.text));
  if (isEnded && !isItemStart && line.left - last.left > 0.8 * size) return false;
  return isFull(last, line, neighbours);
}

/** Whether the line ends because the next word would not have fitted into its column. */
function isFull(line: Line, next: Line, neighbours: Line[]): boolean {
  // A title or an abstract that spans both columns is much wider than the lines around this one.
  const column = neighbours.filter(
    (each) => Math.abs(each.left - line.left) < 3 * line.size && each.size === line.size,
  );
  const edges = column.map(({ right }) => right).sort((a, b) => b - a);
  const edge = edges[Math.floor(edges.length / 5)] ?? line.right;
  const wordLength = startsUnspaced(next.text) ? 2 : /^\S*/.exec(next.text)![0].length + 1;
  const wordWidth = ((next.right - next.left) * wordLength) / next.text.length;
  const isMidSentence = !endsSentence(line.text) && /^\p{Ll}/u.test(next.text);
  const slack = isMidSentence ? 0.25 * (edge - line.left) : line.size;
  return line.right + wordWidth + slack >= edge;
}
