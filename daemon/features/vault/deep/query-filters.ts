import { english, isMessage } from "../../../core/i18n.js";
import { recallMessages } from "../../../core/recall/messages.js";
import { operatorsIn } from "../../../core/recall/request/operators.js";
import { MAX_QUESTION_LENGTH } from "../../../core/recall/request/search.js";
import type { RecallRequest } from "../../../core/recall/schemas.js";
import { readingLength } from "../../../core/text/script.js";
import type { RecallDeps } from "../recall.js";

const READ_AS_FILTER = [
  recallMessages.placeRead({ words: "", places: "" }).id,
  recallMessages.periodRead({ words: "", days: "" }).id,
];
const OPERATORS_READ = recallMessages.operatorsRead({ operators: "" }).id;

/**
 * The parts of a query that narrow its search, such as `tag:tea` or "in my book notes". They are added to each
 * rewording, because a model cannot be trusted to keep them.
 */
export async function filtersIn({ index }: RecallDeps, request: RecallRequest): Promise<string[]> {
  if (request.draft) return [];
  // Only the index knows which words it takes as filters. With no language, its notices still hold them as data.
  const { notices, subject } = await index.recall({ ...request, language: undefined, routes: ["keyword"], limit: 1 });
  const messages = notices.filter(isMessage);
  const named = messages.flatMap(({ id, params }) => (READ_AS_FILTER.includes(id) ? (params.words as string) : []));
  const applied = english(messages.find(({ id }) => id === OPERATORS_READ) ?? "");
  const hasPhrases = subject === undefined && readingLength(request.query) <= MAX_QUESTION_LENGTH;
  const operators = operatorsIn(request.query).operators.flatMap(({ field, value, isNegated }) => {
    const isApplied = field === "text" && !isNegated ? hasPhrases : applied.includes(value);
    return isApplied ? `${isNegated ? "-" : ""}${field === "text" ? "" : `${field}:`}"${value}"` : [];
  });
  return [...named, ...operators];
}
