import type { DraftPoint, RecallResult } from "../../daemon/core/recall/schemas.js";
import type { Output } from "../../daemon/features/api.js";
import { keysOf } from "./passage.js";
import type { Subject } from "./subject.js";

/** `title` is the heading with which the point begins in the draft, if it does. */
export type Point = DraftPoint & { title?: string };

/** The passages for one point, best first. A group with no point serves the whole subject. */
export interface Group {
  point: Point | undefined;
  results: RecallResult[];
  /** Whether a deep search chose these passages. */
  isJudged: boolean;
}

/** What the panel has found for a subject. */
export interface Found {
  subject: Subject;
  /** The points in the draft's order, and last the group for the whole subject. */
  groups: Group[];
  notices: string[];
  /** Whether a higher limit might find more. */
  isCutShort: boolean;
}

export function foundIn(subject: Subject, reply: Output<"recall">, limit: number): Found {
  const isWriting = subject.type === "note" || subject.type === "selection";
  // A single point is the whole subject, so it needs no heading.
  const points = isWriting && reply.points && reply.points.length > 1 ? reply.points : [];
  // If the model cannot help, a deep search gives the plain results.
  const isJudged = reply.results.some(({ stance }) => stance !== undefined);
  const lines = subject.text.split("\n");
  const titled = (point: DraftPoint): Point =>
    /^#+ /.test(lines[point.startLine - 1] ?? "") ? { ...point, title: point.text.split("\n")[0]! } : point;
  const groups = [...points, undefined].map((point) => ({
    point: point && titled(point),
    results: reply.results.filter((result) => points[result.point ?? -1] === point),
    isJudged,
  }));
  return { subject, groups, notices: reply.notices, isCutShort: reply.results.length >= limit };
}

export const pointsIn = ({ groups }: Found): DraftPoint[] => groups.flatMap(({ point }) => point ?? []);

/** Whether a point has material that the limit left out. */
export const lacksSome = ({ groups, isCutShort }: Found) =>
  isCutShort && groups.some(({ point, results }) => point && point.match !== "none" && results.length === 0);

/**
 * Gives each point that still reads the same its earlier passages, in their earlier order. An edit shifts every score a
 * little, and would otherwise shuffle the passages of points that the user has not touched.
 */
export function carryOver(before: Found, next: Found, mayKeep: (group: Group) => boolean): Found {
  const wordsOf = ({ point }: Group, { subject }: Found) => (point ? `point ${point.text}` : `all ${subject.text}`);
  const kept = new Map(
    before.groups
      .filter((group) => (group.isJudged || group.results.length > 0) && mayKeep(group))
      .map((group) => [wordsOf(group, before), group]),
  );
  const earlier = next.groups.map((group) => kept.get(wordsOf(group, next)));
  const taken = new Set(earlier.flatMap((group) => group?.results.flatMap(keysOf) ?? []));
  const groups = next.groups.map((group, at): Group => {
    const added = group.results.filter((result) => !keysOf(result).some((key) => taken.has(key)));
    const old = earlier[at];
    if (!old) return { ...group, results: added };
    const point = group.point && { ...group.point, match: old.point!.match };
    // What a model has turned down does not come back.
    return { point, results: old.isJudged ? old.results : [...old.results, ...added], isJudged: old.isJudged };
  });
  return { ...next, groups };
}
