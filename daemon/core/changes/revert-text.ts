import { diffArrays } from "diff";
import { lineEndOf, linesWithEnds, markOf } from "../text/lines.js";
import { CJK } from "../text/script.js";

/** Replaces the pieces from `start` up to `end` of a common base. */
interface Hunk {
  start: number;
  end: number;
  pieces: string[];
}

const MOST_DIFFERENCES = 4000;
const WORD = new RegExp(`[${CJK}]|(?:(?![${CJK}])[\\p{L}\\p{N}\\p{M}])+|\\r\\n|[^]`, "gu");
const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

/**
 * Takes the step from `before` to `after` back out of `current`, keeping every later edit.
 * Gives nothing if a later edit reworded the very words that would go.
 */
export function revertText(before: string, after: string, current: string): string | undefined {
  // Compared with plain, closed lines, so that an editor that changed the line ends does not count as rewriting all.
  const end = lineEndOf(current);
  const plain = (text: string) =>
    linesWithEnds(text.replace(/^\uFEFF/, "")).map((line) => line.replace(/(?:\r\n?|\n)?$/, "\n"));
  const merged = merge(plain(after), plain(before), plain(current), (...sides) => {
    const [base, undone, later] = sides.map((lines) => wordsOf(lines.join(""))) as [string[], string[], string[]];
    const words = merge(base, undone, later, () => undefined);
    // Where each side took out a different space, two words would run together.
    return words && wordsOf(words.join("")).length === words.length ? words : undefined;
  })?.join("");
  if (merged === undefined) return undefined;
  const isLeftOpen = /[^\r\n]$/.test(current) && (/[^\r\n]$/.test(before) || !/[^\r\n]$/.test(after));
  const ends = endsByLine(current);
  const lines = linesWithEnds(merged).map((line) => line.replace(/\n$/, () => ends.get(line)?.shift() ?? end));
  const text = markOf(current) + lines.join("");
  return isLeftOpen ? text.replace(/(?:\r\n?|\n)$/, "") : text;
}

/** The end that each line has now, so that a file of mixed line ends keeps them. */
function endsByLine(text: string): Map<string, string[]> {
  const ends = new Map<string, string[]>();
  for (const line of linesWithEnds(text.replace(/^\uFEFF/, ""))) {
    const end = /\r\n?$|\n$/.exec(line)?.[0];
    if (!end) continue;
    const key = `${line.slice(0, -end.length)}\n`;
    if (!ends.get(key)?.push(end)) ends.set(key, [end]);
  }
  return ends;
}

type Finer = (base: string[], undone: string[], later: string[]) => string[] | undefined;

/** Unlike git's merge, edits that only touch do not clash: a line added below the one being undone is the usual case. */
function merge(base: string[], undone: string[], later: string[], finer: Finer): string[] | undefined {
  const [undoing, since] = [hunksOf(base, undone), hunksOf(base, later)];

  const all = [...undoing, ...since].sort((a, b) => a.start - b.start || a.end - b.end);
  const merged: string[][] = [];
  let done = 0;
  for (let next = 0; next < all.length;) {
    const { start } = all[next]!;
    const group = [all[next++]!];
    let { end } = group[0]!;
    const repeats = (hunk: Hunk) =>
      hunk.end === end && hunk.start === start && hunk.pieces.join("") === group[0]!.pieces.join("");
    for (; next < all.length && (all[next]!.start < end || repeats(all[next]!)); next++) {
      group.push(all[next]!);
      end = Math.max(end, all[next]!.end);
    }
    const [ours, theirs] = [undoing, since].map((side) => group.filter((hunk) => side.includes(hunk))) as [
      Hunk[],
      Hunk[],
    ];
    const pieces = settle(base, start, end, ours, theirs, finer);
    if (!pieces) return undefined;
    merged.push(base.slice(done, start), pieces);
    done = end;
  }
  return [...merged, base.slice(done)].flat();
}

function settle(
  base: string[],
  start: number,
  end: number,
  ours: Hunk[],
  theirs: Hunk[],
  finer: Finer,
): string[] | undefined {
  const applied = (hunks: Hunk[]) => {
    const kept = hunks.flatMap((hunk, i) => [base.slice(hunks[i - 1]?.end ?? start, hunk.start), hunk.pieces]);
    return [...kept, base.slice(hunks.at(-1)?.end ?? start, end)].flat();
  };
  const [undone, later] = [applied(ours), applied(theirs)];
  if (theirs.length === 0 || undone.join("") === later.join("")) return undone;
  if (ours.length === 0) return later;
  // Whole lines put in among those that go can stay, and lines that both sides take out are simply gone.
  const isPlain = ({ start, end, pieces }: Hunk) =>
    pieces.length === 0 || (start === end && pieces.every((piece) => piece.endsWith("\n")));
  const removed = (at: number) => [...ours, ...theirs].some((hunk) => hunk.start <= at && at < hunk.end);
  // But a line that was reworded and then deleted or moved must not come back in its old wording.
  const revives =
    ours.some(({ start, end, pieces }) => start < end && pieces.length > 0) &&
    theirs.some(({ start, end }) => start < end);
  if (revives || !theirs.every(isPlain)) return finer(base.slice(start, end), undone, later);
  const insertedAt = (at: number) =>
    [...ours, ...theirs].filter((hunk) => hunk.start === at).flatMap((hunk) => hunk.pieces);
  return Array.from({ length: end - start + 1 }, (_, i) => start + i).flatMap((at) => [
    ...insertedAt(at),
    ...(at < end && !removed(at) ? [base[at]!] : []),
  ]);
}

function hunksOf(base: string[], other: string[]): Hunk[] {
  const shortest = Math.min(base.length, other.length);
  let [at, tail] = [0, 0];
  while (at < shortest && base[at] === other[at]) at++;
  while (at + tail < shortest && base.at(-1 - tail) === other.at(-1 - tail)) tail++;
  const [old, fresh] = [base.slice(at, base.length - tail), other.slice(at, other.length - tail)];
  const parts = diffArrays(old, fresh, { maxEditLength: MOST_DIFFERENCES });
  // Too different to compare in detail: one coarse hunk is still true.
  if (!parts) return [{ start: at, end: at + old.length, pieces: fresh }];
  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  for (const { added, removed, value } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open) hunks.push((open = { start: at, end: at, pieces: [] }));
    if (added) open!.pieces = open!.pieces.concat(value);
    else at += value.length;
    if (open) open.end = at;
  }
  return hunks;
}
