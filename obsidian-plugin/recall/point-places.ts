import type { EditorPosition } from "obsidian";
import type { DraftPoint } from "../../daemon/core/recall/schemas.js";
import type { Subject } from "./subject.js";

export interface PointPlace {
  from: EditorPosition;
  to: EditorPosition;
}

/** This many characters are enough to know a line, or a point within a line, after the rest of it was edited. */
const TELLING_LENGTH = 24;
const LOOK_BACK = 20;

/** Finds the points in the note as it is now, which may have been edited since the subject was sent. */
export function placesOf(points: DraftPoint[], subject: Pick<Subject, "text" | "line">, note: string): PointPlace[] {
  const [sent, lines] = [subject.text.split("\n"), note.split("\n")];
  const lineNow = (at: number): number => {
    const origin = subject.line ?? 0;
    // A line that was rewritten is placed by the nearest one above it that can still be found.
    for (let above = at; above >= Math.max(0, at - LOOK_BACK); above--) {
      const found = nearestLike(sent[above]?.trim() ?? "", lines, origin + above);
      if (found !== undefined) return Math.min(found + at - above, lines.length - 1);
    }
    return Math.min(origin + at, lines.length - 1);
  };
  return points.map(({ text, startLine, endLine }, at) => {
    const first = lineNow(startLine - 1);
    const last = Math.max(first, endLine === startLine ? first : lineNow(endLine - 1));
    // A long paragraph holds several points, on one line.
    const opening = points[at - 1]?.endLine === startLine ? text.split("\n")[0]!.slice(0, TELLING_LENGTH) : "";
    const closing = points[at + 1]?.startLine === endLine ? text.split("\n").at(-1)!.slice(-TELLING_LENGTH) : "";
    const closingAt = lines[last]!.lastIndexOf(closing);
    return {
      from: { line: first, ch: Math.max(0, lines[first]!.indexOf(opening)) },
      to: { line: last, ch: closingAt === -1 ? lines[last]!.length : closingAt + closing.length },
    };
  });
}

/** The index of the point that is being written: the last that begins before the cursor. It is -1 above them all. */
export function pointAt(places: PointPlace[], { line, ch }: EditorPosition): number {
  const haveBegun = places.map(({ from }, at) => {
    const sharesLine = places[at - 1]?.to.line === from.line;
    return from.line < line || (from.line === line && (!sharesLine || (from.ch > 0 && from.ch < ch)));
  });
  return haveBegun.lastIndexOf(true);
}

function nearestLike(words: string, lines: string[], expected: number): number | undefined {
  if (words === "") return undefined;
  const [opening, closing] = [words.slice(0, TELLING_LENGTH), words.slice(-TELLING_LENGTH)];
  const isSame = (line: string) => line.trim() === words;
  const isLike = (line: string) => !line.startsWith(">") && (line.includes(opening) || line.includes(closing));
  for (const matches of [isSame, isLike]) {
    for (let away = 0; away <= Math.max(expected, lines.length); away++) {
      const found = [expected + away, expected - away].find((at) => lines[at] !== undefined && matches(lines[at]));
      if (found !== undefined) return found;
    }
  }
  return undefined;
}
