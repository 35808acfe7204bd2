import { NotewellError } from "../../../core/errors.js";
import { type DisplayText, withoutFullStop } from "../../../core/i18n.js";
import { LIMITS } from "../../../core/limits.js";
import { recallMessages } from "../../../core/recall/messages.js";
import { DEFAULT_LIMIT, noticesFor } from "../../../core/recall/results.js";
import type { RecallReply, RecallRequest, RecallResult } from "../../../core/recall/schemas.js";
import { openModel } from "../model/open-model.js";
import { runRecall, shownResult, withoutLooseNotice } from "../recall.js";
import { briefOf, type DeepDeps } from "./brief.js";
import { candidatesFor } from "./candidates.js";
import { judge } from "./judge.js";
import { deepMessages } from "./messages.js";
import { pageOf } from "./page.js";
import { reword } from "./reword.js";

/** Recall with a model's help. If the model cannot help, the reply is the plain one, and its first notice says why. */
export async function recallDeeply(deps: DeepDeps, request: RecallRequest): Promise<RecallReply> {
  const plain = await runRecall(deps, request);
  const query = request.query.slice(0, LIMITS.queryCharacters);
  const deep = await deepen(deps, { ...request, query }, plain).catch((error: unknown) => {
    if (!(error instanceof NotewellError)) throw error;
    return { cause: withoutFullStop(error.detail) };
  });
  if (!("cause" in deep)) return deep;
  return { ...plain, notices: [...noticesFor(request, [deepMessages.notDeep(deep)]), ...plain.notices] };
}

async function deepen(
  deps: DeepDeps,
  request: RecallRequest,
  plain: RecallReply,
): Promise<RecallReply | { cause: DisplayText }> {
  const opened = await openModel(deps);
  if (!opened) return { cause: deepMessages.noModel() };
  const { model, view } = opened;
  const brief = await briefOf(deps, view, request, plain.points);
  if ("privateNote" in brief) return { cause: deepMessages.privateDraft({ path: brief.privateNote }) };
  if (brief.points.every((words) => words === undefined)) return { cause: deepMessages.nothingToSend() };

  const limit = request.limit ?? Math.max(DEFAULT_LIMIT, plain.results.length, brief.points.length);
  const rewordings = await reword(model, brief, await deps.index.language());
  // A private folder may have moved while the model was thinking.
  await view.followPrivate();
  const candidates = await candidatesFor(deps, view, { ...request, limit }, brief, rewordings);
  const judged = await judge(model, brief, candidates);

  const unjudged: RecallResult[] = [];
  for (const result of plain.results) {
    if (brief.points[result.point ?? 0] === undefined || !(await shownResult(deps, view, result))) {
      unjudged.push(result);
    }
  }
  const page = pageOf(plain, judged, unjudged, limit);
  const unmarked = page.results.filter(({ stance }) => stance === undefined).length;
  const searches = plain.points ? [] : rewordings.flat().map((word) => recallMessages.quoted({ word }));
  const notices = [
    searches.length > 0 && deepMessages.alsoSearched({ searches }),
    candidates.length > 0 && judged.length === 0 && deepMessages.noneUseful({ count: candidates.length }),
    unmarked > 0 && deepMessages.unjudged({ count: unmarked }),
  ].flatMap((notice) => notice || []);
  return { ...plain, ...page, notices: [...withoutLooseNotice(plain.notices), ...noticesFor(request, notices)] };
}
