import { render } from "../../../core/i18n.js";
import type { AskReply, AskRequest } from "../api.js";
import { type RecallDeps, runRecall } from "../recall.js";
import { askMessages } from "./messages.js";

export async function ask(deps: RecallDeps, { question, ...filters }: AskRequest): Promise<AskReply> {
  const { results, notices } = await runRecall(deps, { ...filters, query: question, draft: false });
  const answer = results.length > 0 ? askMessages.noModel() : askMessages.noModelNoSources();
  return {
    state: "no-model",
    answer: filters.language ? render(answer, filters.language) : answer,
    sources: results,
    notices,
  };
}
