import { readCanvas } from "../notes/canvas.js";
import { readProperties } from "../notes/properties.js";
import { mapInSteps, type Steps } from "../slices.js";
import { fingerprint } from "../text/hash.js";
import { cleanText, linesOf } from "../text/lines.js";
import { CJK } from "../text/script.js";
import { isCanvasPath, type VaultPath } from "../vault/paths.js";

/**
 * The day, as YYYYMMDD, on which each of a note's lines was written, by a hash of the line's words. A line of the note
 * that is not listed was in its first version, so this grows with the edits and not with the note. Removed lines stay
 * listed, so that an undo or a merge gives them their age back.
 */
export type LineDays = Record<string, number>;

/** Stands for the day of the note's first version, and sorts before every other. */
export const FIRST_VERSION = 0;

/** A changed line keeps its age while at least this share of its words is as it was. */
const KEPT_SHARE = 2 / 3;
/** Longer lines are compared by longer runs of words, because any two long texts share many single words. */
const RUNS = { longest: 3, wordsForEach: 8 };

/** What changes when a note is renamed, tagged, linked to or ticked off, with nothing being written. */
const NOT_WRITING =
  /\[\[[^[\]]*\]\]|\[[^[\]]*\]\((?!https?:)[^()]*\)|^[\s>]*(?:(?:[-*+]|\d+[.)])\s+(?:\[.\])?)|\s\^[\w-]+\s*$|(?:^|\s)#[^\s#]+|✅ ?[\d-]+/g;
const WORD = new RegExp(`[${CJK}]|(?:(?![${CJK}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
const HEADING = /^ {0,3}#{1,6}\s/;

export const wordsOf = (line: string): string[] =>
  line.replace(NOT_WRITING, " ").normalize("NFKC").toLowerCase().match(WORD) ?? [];

/** The words are joined with no spaces, which formatters add between Chinese and English. */
export const keyOf = (words: string[]) => (fingerprint(words.join("")) >>> 0).toString(36);

/** The lines of a file that can be part of a passage. */
export function bodyLinesOf(path: VaultPath, text: string): string[] {
  if (isCanvasPath(path)) return readCanvas(cleanText(text)).cuts.flatMap((cut) => cut.text.split("\n"));
  const lines = linesOf(text);
  return lines.slice(readProperties(lines).lineCount).filter((line) => !HEADING.test(line));
}

/** A line with no words of its own, such as a bare link, has no day. */
export function dayOfLine(days: LineDays, line: string): number | undefined {
  const words = wordsOf(line);
  return words.length === 0 ? undefined : (days[keyOf(words)] ?? FIRST_VERSION);
}

/** Adds to `days` what an edit on `day` did. A line that was only corrected, split or joined keeps its age. */
export function* recordEdit(days: LineDays, before: string[], after: string[], day: number): Steps {
  const [added, removed] = [yield* linesOnlyIn(after, before), yield* linesOnlyIn(before, after)];
  for (const { key } of removed) days[key] ??= FIRST_VERSION;
  const runsByLength = new Map<number, Map<string, number>>();
  for (const { key, words } of added) {
    let known = days[key];
    if (known === undefined) {
      const length = Math.min(RUNS.longest, Math.ceil(words.length / RUNS.wordsForEach));
      if (!runsByLength.has(length)) runsByLength.set(length, yield* runsIn(removed, days, length));
      known = inheritedDay(words, runsByLength.get(length)!, length);
    }
    days[key] = Math.min(known ?? day, day);
    yield;
  }
  for (const { key } of added) if (days[key] === FIRST_VERSION) delete days[key];
}

interface Line {
  key: string;
  words: string[];
}

function* linesOnlyIn(lines: string[], others: string[]): Steps<Line[]> {
  const shared = new Set(others);
  const own = lines.filter((line) => !shared.has(line));
  return (yield* mapInSteps(own, wordsOf)).flatMap((words) => (words.length > 0 ? { key: keyOf(words), words } : []));
}

/** The earliest day of each run of words. Runs cross the ends of lines, so that reflowed text is recognised. */
function* runsIn(lines: Line[], days: LineDays, length: number): Steps<Map<string, number>> {
  const runs = new Map<string, number>();
  const run: string[] = [];
  for (const { key, words } of lines) {
    for (const word of words) {
      if (run.push(word) > length) run.shift();
      const text = run.join(" ");
      runs.set(text, Math.min(runs.get(text) ?? Infinity, days[key]!));
    }
    yield;
  }
  return runs;
}

/** The middle day of the words that a line shares with the removed lines, if it shares enough of them. */
function inheritedDay(words: string[], runs: Map<string, number>, length: number): number | undefined {
  const dayByWord = new Map<number, number>();
  for (let start = 0; start + length <= words.length; start++) {
    const day = runs.get(words.slice(start, start + length).join(" "));
    if (day !== undefined) for (let at = start; at < start + length; at++) dayByWord.set(at, day);
  }
  if (dayByWord.size < KEPT_SHARE * words.length) return undefined;
  return [...dayByWord.values()].sort((a, b) => a - b)[dayByWord.size >> 1];
}
