import { type Edit, exactText } from "../../core/changes/overlay.js";
import { linesOf } from "../../core/text/lines.js";
import { withoutHalfCharacter } from "../../core/text/script.js";

const MAX_NOTES = 3;
/** How much of a line is shown on each side of where it changes. */
const CONTEXT = 50;

/** The first changed line of each of a few notes, cut down to the words around the change. Edits keep the line count. */
export function previewOf(edits: Edit[]): string {
  const shown = edits.toSorted((a, b) => (a.path < b.path ? -1 : 1)).slice(0, MAX_NOTES);
  return shown
    .flatMap(({ path, before, after }) => {
      const [old = [], next = []] = [before, after].map((bytes) => linesOf((bytes && exactText(bytes)) ?? ""));
      const at = old.findIndex((line, number) => line !== next[number]);
      const [from, to] = [old[at]!, next[at]!];
      const column = from.split("").findIndex((unit, index) => unit !== to[index]);
      const start = Math.max(0, column - CONTEXT);
      const end = column + Math.round(1.5 * CONTEXT);
      return [`@@ ${path}:${at + 1}`, `-${cut(from, start, end)}`, `+${cut(to, start, end + to.length - from.length)}`];
    })
    .join("\n");
}

export function cut(line: string, start: number, end: number): string {
  const part = withoutHalfCharacter(line.slice(start, end)).replace(/^[\udc00-\udfff]/, "");
  return `${start > 0 ? "…" : ""}${part}${end < line.length ? "…" : ""}`;
}
