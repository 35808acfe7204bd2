import type { Message } from "../i18n.js";
import type { Catalog } from "../index/catalog.js";
import type { EmbeddedQuery } from "./by-meaning.js";
import { recallInPeriod } from "./by-period.js";
import { filtersOf } from "./filters.js";
import { listNotes } from "./list-notes.js";
import { recallMaterial } from "./material/recall-material.js";
import { recallMessages } from "./messages.js";
import { recallNotes } from "./recall-notes.js";
import type { Place } from "./request/place.js";
import { scopeOf } from "./request/scope.js";
import type { Search } from "./request/search.js";
import { DEFAULT_LIMIT, noticesFor } from "./results.js";
import type { RecallReply, RecallRequest } from "./schemas.js";

/**
 * The passages for a question, a request or a draft, best first. `embedded` holds the vectors of `textsToEmbed`, and
 * without it meaning is not searched.
 */
export async function recall(catalog: Catalog, search: Search, embedded?: EmbeddedQuery): Promise<RecallReply> {
  const { request, subject, material, period } = search;
  const scope = await scopeOf(catalog, search, filtersOf(request, catalog));
  const filtersWith = (dates: Partial<RecallRequest>) => filtersOf({ ...request, ...dates }, catalog, scope);
  // Links alone lead to notes, and cannot tell one passage from another.
  const isByLinks = request.routes?.every((route) => route === "links") ?? false;
  const find = (query: string, dates: Partial<RecallRequest> = {}) =>
    material && !isByLinks
      ? recallMaterial(catalog, request, material, filtersWith(dates), embedded)
      : recallNotes(catalog, { ...request, query }, filtersWith(dates), embedded, dates.since ? undefined : period);
  const list = (reason: Message, dates: Partial<RecallRequest> = {}) =>
    listNotes(catalog, filtersWith(dates), request.limit ?? DEFAULT_LIMIT, reason[request.language ?? "en"]);

  let found: RecallReply;
  if (period) found = await recallInPeriod(search, period, { find, list });
  else if (subject.trim() !== "" || search.operators.length === 0) found = await find(subject);
  else {
    const results = await list(recallMessages.filtered());
    found = { results, match: results.length > 0 ? "clear" : "none", notices: [] };
  }
  const notices = noticesFor(request, [...readingOf(search), ...scope.notices, ...found.notices]);
  return { ...found, ...(search.isRequest && { subject }), notices };
}

/** Tells the user how the query was understood. */
function readingOf({ subject, isRequest, operators, place }: Search): Message[] {
  const filters = operators
    .filter(({ field, isNegated }) => field !== "text" || isNegated)
    .map(({ field, value, isNegated }) => `${isNegated ? "-" : ""}${field === "text" ? "" : `${field}:`}${value}`);
  return [
    ...(isRequest ? [recallMessages.searchedFor({ subject })] : []),
    ...(place ? [describe(place)] : []),
    ...(filters.length > 0 ? [recallMessages.operatorsRead({ operators: filters.join(" ") })] : []),
  ];
}

const MAX_FOLDERS_NAMED = 3;

function describe({ words, kinds, folders, tags }: Place): Message {
  const places = [
    ...folders.slice(0, MAX_FOLDERS_NAMED).map((folder) => recallMessages.folder({ folder })),
    ...tags.map((tag) => recallMessages.tag({ tag })),
    ...kinds.map((kind) => recallMessages.kind({ kind })),
  ].reduce((first, second) => recallMessages.or({ first, second }));
  return recallMessages.placeRead({ words, places });
}
