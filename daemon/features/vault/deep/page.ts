import type { RecallReply, RecallResult } from "../../../core/recall/schemas.js";

/** Tells passages apart. The text is part of it, because a canvas's cards and the pieces of a long line share a line. */
export const placeOf = ({ path, page, startLine, text }: RecallResult) => JSON.stringify([path, page, startLine, text]);

/** The first item of each list, then the second of each, and so on. */
export function inTurns<T>(lists: T[][]): T[] {
  const rounds = Math.max(0, ...lists.map(({ length }) => length));
  return Array.from({ length: rounds }, (_, at) => lists.flatMap((list) => list.slice(at, at + 1))).flat();
}

/**
 * Puts the judged passages in place of the plain ones. Those that the model could not be shown keep their rank within
 * their point, so that a deep search never costs the user their private notes. The points take turns on the page.
 */
export function pageOf(
  plain: RecallReply,
  judged: RecallResult[],
  unjudged: RecallResult[],
  limit: number,
): Omit<RecallReply, "notices"> {
  const outcomes = (plain.points ?? [plain]).map(({ match }, at) => {
    const isFor = ({ point = 0 }: RecallResult) => point === at;
    const chosen = judged.filter(
      (result) => isFor(result) && !unjudged.some((each) => placeOf(each) === placeOf(result)),
    );
    const results = [...chosen];
    for (const [rank, result] of plain.results.filter(isFor).entries()) {
      if (unjudged.includes(result)) results.splice(rank, 0, result);
    }
    return { results, match: chosen.length > 0 ? "clear" : results.length > 0 ? match : "none" } as const;
  });
  const page = inTurns(outcomes.map(({ results }) => results)).slice(0, limit);
  return {
    // The scores of several searches cannot be compared, so they only give the order.
    results: page.map(({ point, ...result }, at) => ({
      ...result,
      score: Number((1 - at / page.length).toFixed(4)),
      ...(plain.points && { point }),
    })),
    match: (["clear", "loose"] as const).find((best) => outcomes.some(({ match }) => match === best)) ?? "none",
    ...(plain.points && { points: plain.points.map((point, at) => ({ ...point, match: outcomes[at]!.match })) }),
  };
}
