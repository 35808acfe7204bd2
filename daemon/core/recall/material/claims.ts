import { readingLength } from "../../text/script.js";
import { claimsIn } from "./filler.js";
import { inRuns, type Outline, type Point } from "./points.js";

/** A sentence or two of a point. Each is searched for by itself, because a paragraph often says several things. */
export interface Claim {
  text: string;
  /** An index into the outline's points. */
  point: number;
}

export type Material = Outline & { claims: Claim[] };

/** A claim is closed once it has this length, if the next sentence can stand by itself. */
const LENGTH = { closed: 50, standing: 30 };
/** Each claim takes a search. */
const MAX_CLAIMS = 16;

/** Every point gives at least one claim. */
export function claimsOf(points: Point[]): Claim[] {
  const all = points.map(({ text }) => groupsOf(text));
  const each = all.flat().length > MAX_CLAIMS ? Math.max(1, Math.floor(MAX_CLAIMS / points.length)) : Infinity;
  return all.flatMap((texts, point) => inRuns(texts, each).map((run) => ({ text: run.join(" "), point })));
}

function groupsOf(point: string): string[] {
  const groups = [""];
  for (const sentence of claimsIn(point)) {
    if (readingLength(groups.at(-1)!) >= LENGTH.closed && readingLength(sentence) >= LENGTH.standing) groups.push("");
    groups[groups.length - 1] += sentence;
  }
  return groups[0] === "" ? [point] : groups.map((group) => group.trim());
}
