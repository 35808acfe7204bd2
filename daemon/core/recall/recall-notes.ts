import { plainText } from "../notes/plain-text.js";
import { cleanText } from "../text/lines.js";
import { hasCjk, readingLength } from "../text/script.js";
import type { VaultPath } from "../vault/paths.js";
import { matchStrengthOf } from "./match-strength.js";
import { matchKeywords } from "./by-keyword.js";
import { type EmbeddedQuery, matchMeaning } from "./by-meaning.js";
import { matchMentions } from "./by-mention.js";
import type { Catalog } from "../index/catalog.js";
import type { Filters } from "./filters.js";
import type { IndexedNote } from "../index/indexed-note.js";
import { recallMessages } from "./messages.js";
import { copiesOfQuery } from "./own-draft.js";
import { isDatedNear, type Period } from "./request/period.js";
import { bodyOf } from "./query.js";
import { type Matches, rankNotes } from "./rank.js";
import { reasonsFor } from "./reasons.js";
import { MAX_QUESTION_LENGTH } from "./request/search.js";
import { DEFAULT_LIMIT, LOOSE_LIMIT, resultFor } from "./results.js";
import { withEverydayWeakened } from "./everyday-words.js";
import { ROUTES } from "./routes.js";
import type { RecallReply, RecallRequest } from "./schemas.js";
import { selectPassages } from "./select.js";
import { queryTermsOf } from "./terms.js";

const MAX_DATED = 50;

/** Ranks notes for a question or a long text, and gives their best passages. */
export async function recallNotes(
  catalog: Catalog,
  request: RecallRequest,
  filters: Filters,
  embedded?: EmbeddedQuery,
  period?: Period,
): Promise<RecallReply> {
  const { routes = [...ROUTES], language = "en" } = request;
  const query = bodyOf(cleanText(request.query));
  const isLong = readingLength(query) > MAX_QUESTION_LENGTH;
  const terms = queryTermsOf(plainText(query));
  const type = (request.draft ?? isLong) ? "draft" : "question";
  const keyword = await matchKeywords(
    catalog,
    type === "draft" ? terms : withEverydayWeakened(terms),
    filters.admits,
    type,
  );
  if (period) {
    // Years of daily notes may match equally well, so add those from the named days even if they rank below the
    // cut-off.
    const dated = keyword.best(MAX_DATED, (note) => isDatedNear(note, period) && filters.admits(note));
    for (const [note, hit] of dated) keyword.hits.set(note, hit);
  }
  const copies = await copiesOfQuery(query, request.draft ?? false, keyword);
  for (const copy of copies) keyword.hits.delete(copy);
  const admits = (note: IndexedNote | undefined) =>
    note !== undefined && filters.admits(note) && !copies.includes(note);
  const isOpen = (path: VaultPath) => admits(catalog.note(path));

  const isDraft = request.draft ?? (copies.length > 0 || isLong);
  const isCjk = hasCjk(query);
  const matches: Matches = {
    type: isDraft ? "draft" : "question",
    isCjk,
    period,
    isInOtherLanguage: (note) => note.hasCjk !== isCjk,
  };
  if (routes.includes("keyword")) matches.keyword = keyword;
  if (routes.includes("semantic") && embedded) {
    matches.meaning = matchMeaning(catalog, embedded, admits);
  }
  if (routes.includes("links")) {
    matches.mentions = new Map([...(await matchMentions(catalog, query))].filter(([path]) => isOpen(path)));
  }
  const strength = matchStrengthOf(matches, embedded?.isPartial ?? false);
  if (strength === "none") return { results: [], match: strength, notices: [] };

  const isLoose = strength === "loose" && !isDraft;
  const limit = request.limit ?? (isLoose && matches.meaning ? LOOSE_LIMIT : DEFAULT_LIMIT);
  const picks = await selectPassages(rankNotes(catalog, matches, isOpen), matches, limit, filters);
  const results = picks.map((pick) => {
    const why = reasonsFor(pick, matches, catalog, { query, isLoose, language });
    return resultFor(pick.ranked.note, pick.passage, pick.score, why, filters.until);
  });
  const notices = (matches.keyword?.guessedAt ?? []).map((word) => recallMessages.guessed({ word }));
  if (isLoose && notices.length === 0) notices.push(recallMessages.loose());
  return { results, match: results.length > 0 ? strength : "none", notices };
}
