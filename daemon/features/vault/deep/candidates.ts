import { Distinct } from "../../../core/recall/distinct.js";
import type { RecallRequest, RecallResult } from "../../../core/recall/schemas.js";
import { sharedRuns, wordingOf } from "../../../core/recall/similarity.js";
import type { VaultView } from "../../../kernel/vault-view.js";
import { type OpenPassage, type RecallDeps, recallOpenNotes } from "../recall.js";
import type { Brief } from "./brief.js";
import { inTurns } from "./page.js";
import { filtersIn } from "./query-filters.js";

/** The model reads three passages for each one that is wanted, within these bounds. */
const READ = { perResult: 3, perPoint: 5, max: 60 };
/** A passage is the draft's own if the draft has this share of its wording. */
const IN_DRAFT = 0.8;

export interface Candidate extends OpenPassage {
  /** The point that it was found for. */
  point: number;
}

/** The passages for the model to judge. The points take turns, and so do each point's own words and its rewordings. */
export async function candidatesFor(
  deps: RecallDeps,
  view: VaultView,
  request: RecallRequest & { limit: number },
  brief: Brief,
  rewordings: string[][],
): Promise<Candidate[]> {
  const { length } = brief.points;
  const wanted = Math.min(READ.max, Math.max(READ.perResult * request.limit, READ.perPoint * length));
  const search = async (fields: Partial<RecallRequest>) =>
    (await recallOpenNotes(deps, view, { ...request, ...fields })).passages;
  const filters = await filtersIn(deps, request);
  const searchFor = (words: string) =>
    search({ query: [words, ...filters].join(" "), draft: false, limit: Math.ceil(wanted / length) });
  // The searches run together, because in a command each may wait for passages to be embedded.
  const [direct, ...reworded] = await Promise.all([
    search({ limit: wanted }).then((passages) => [passages]),
    ...rewordings.map((searches) => Promise.all(searches.map(searchFor))),
  ]);

  // A search for the draft leaves the draft's own note out, but a search for other words knows nothing of it.
  const draft = wordingOf(request.query);
  const isNew = ({ own }: OpenPassage) => !isWithin(own, draft);
  const byPoint = brief.points.map((words, point) => {
    if (words === undefined) return [];
    const own = direct.flat().filter((passage) => (passage.own.point ?? 0) === point);
    const lists = [own, inTurns(reworded[point]!).filter(isNew)];
    return distinct(inTurns(lists).map((passage) => ({ ...passage, point })));
  });
  const { policy } = view;
  return distinct(inTurns(byPoint))
    .filter(({ own }) => !policy.isPrivate(own.path))
    .slice(0, wanted);
}

function isWithin({ text }: RecallResult, draft: Int32Array): boolean {
  const wording = wordingOf(text);
  return sharedRuns(wording, draft) >= IN_DRAFT * wording.length;
}

/** One search may give a passage by itself, and another together with its neighbour. */
function distinct(candidates: Candidate[]): Candidate[] {
  const seen = new Distinct();
  return candidates.filter(({ own }) => seen.admit(own.text));
}
