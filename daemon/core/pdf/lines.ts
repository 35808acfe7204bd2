import { isGarbled, typedForm } from "./characters.js";

/** A run of text, as PDF.js gives it. */
export interface TextRun {
  str: string;
  dir: string;
  transform: number[];
  width: number;
  height: number;
}

/** Measured in points, along and across the direction of writing. `y` grows towards the top of the page. */
export interface Line {
  text: string;
  left: number;
  right: number;
  y: number;
  /** The size of the font. */
  size: number;
}

/** A wider gap between two runs is a space. Like the next, it is a share of the font's size. */
const SPACE = 0.2;
/** A superscript or subscript is closer to its line than this. */
const SAME_LINE = 0.6;

/**
 * Joins a page's runs into lines. They stay in the order in which the file draws them, because typesetters and word
 * processors draw one column after the other, and positions alone cannot tell columns from a table.
 */
export function linesOfPage(runs: TextRun[]): Line[] {
  const groups: Line[][] = [];
  for (const run of runs.flatMap((each) => placed(each) ?? [])) {
    const group = groups.at(-1);
    const last = group?.at(-1);
    if (!group || !last) groups.push([run]);
    else if (run.text.trim() === "") last.text += " ";
    else if (isDrawnAgain(last, run)) continue;
    else if (Math.abs(run.y - last.y) < SAME_LINE * Math.max(run.size, last.size)) group.push(run);
    else groups.push([run]);
  }
  return groups.flatMap((group) => lineOf(group) ?? []);
}

function placed({ str: text, dir, transform, width, height }: TextRun): Line | undefined {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = transform;
  const [scale, size] = [Math.hypot(a, b), Math.hypot(c, d)];
  if (text === "" || !(scale > 0 && size > 0)) return undefined;
  if (dir === "ttb") return { text, left: -y, right: height - y, y: x, size };
  const [cos, sin] = [a / scale, b / scale];
  // Text at a slant is a watermark.
  if (Math.abs(cos * sin) > 0.25) return undefined;
  const left = x * cos + y * sin;
  return { text, left, right: left + width, y: y * cos - x * sin, size };
}

/** Some programs make text bold by drawing it twice. */
const isDrawnAgain = (last: Line, run: Line) =>
  last.text.trim() === run.text.trim() && Math.hypot(run.left - last.left, run.y - last.y) < 0.1 * run.size;

function lineOf(runs: Line[]): Line | undefined {
  const isApart = (run: Line, at: number) => at > 0 && run.left - runs[at - 1]!.right > SPACE * run.size;
  const drawn = runs.map((run, at) => (isApart(run, at) ? ` ${run.text}` : run.text)).join("");
  const text = typedForm(drawn);
  if (text === "" || isGarbled(drawn)) return undefined;
  const size = commonest(runs.map((run) => [rounded(run.size), run.text.length]))!;
  return {
    text,
    left: rounded(runs.reduce((left, run) => Math.min(left, run.left), Infinity)),
    right: rounded(runs.reduce((right, run) => Math.max(right, run.right), -Infinity)),
    y: rounded(runs.find((run) => rounded(run.size) === size)!.y),
    size,
  };
}

export const rounded = (value: number) => Math.round(value * 10) / 10;

/** The value with the greatest total weight. */
export function commonest(weighted: [value: number, weight: number][]): number | undefined {
  const totals = new Map<number, number>();
  for (const [value, weight] of weighted) totals.set(value, (totals.get(value) ?? 0) + weight);
  return [...totals].sort(([, a], [, b]) => b - a)[0]?.[0];
}
