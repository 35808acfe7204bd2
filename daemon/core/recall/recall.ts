import type { RecallRequest, RecallResult } from "../api.js";
import { plainText } from "../notes/plain-text.js";
import { readingLength } from "../text/script.js";
import { matchKeywords } from "./by-keyword.js";
import { type EmbeddedQuery, matchMeaning } from "./by-meaning.js";
import { matchMentions } from "./by-mention.js";
import type { Catalog } from "./catalog.js";
import { filtersOf } from "./filters.js";
import type { IndexedNote } from "./keywords.js";
import { type Matches, rankNotes } from "./rank.js";
import { reasonsFor } from "./reasons.js";
import { ROUTES } from "./routes.js";
import { selectPassages } from "./select.js";
import { queryTermsOf } from "./terms.js";

const DEFAULT_LIMIT = 8;
const DRAFT_LENGTH = 250;

export function recall(catalog: Catalog, request: RecallRequest, embedded?: EmbeddedQuery): RecallResult[] {
  const { query, limit = DEFAULT_LIMIT } = request;
  const routes: readonly string[] = request.routes ?? ROUTES;
  const filters = filtersOf(request, catalog.layout);
  const isOpen = ({ note }: IndexedNote) => filters.isOpen(note) && filters.isWanted(note);
  const matches: Matches = { isDraft: readingLength(query) > DRAFT_LENGTH };
  if (routes.includes("keyword"))
    matches.keyword = matchKeywords(catalog.keywords, queryTermsOf(plainText(query)), isOpen);
  if (routes.includes("semantic") && embedded)
    matches.meaning = matchMeaning(embedded, [...catalog.notes.values()].filter(isOpen));
  if (routes.includes("links")) matches.mentions = matchMentions(catalog, query);
  const ranked = rankNotes(catalog, matches, isOpen);
  return selectPassages(ranked, matches, limit, ({ indexed }, passage) =>
    filters.isInPeriod(indexed.note, passage),
  ).map((pick) => {
    const { note } = pick.ranked.indexed;
    const { headings, startLine, endLine, text, date = note.date } = pick.passage;
    const why = reasonsFor(pick, matches, catalog, query);
    const score = Number(pick.score.toFixed(4));
    return {
      path: note.path,
      kind: catalog.layout.kindOf(note.path),
      heading: headings.at(-1) ?? "",
      startLine,
      endLine,
      text,
      date,
      score,
      why,
    };
  });
}
