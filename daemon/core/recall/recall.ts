import { render, type DisplayText } from "../i18n.js";
import type { Passage } from "../notes/note.js";
import { plainText } from "../notes/plain-text.js";
import { cleanText } from "../text/lines.js";
import { hasCjk, readingLength } from "../text/script.js";
import type { VaultPath } from "../vault/paths.js";
import { matchStrengthOf } from "./match-strength.js";
import { matchKeywords } from "./by-keyword.js";
import { type EmbeddedQuery, matchMeaning } from "./by-meaning.js";
import { matchMentions } from "./by-mention.js";
import type { Catalog } from "../index/catalog.js";
import { filtersOf } from "./filters.js";
import type { IndexedNote } from "../index/indexed-note.js";
import { recallMessages } from "./messages.js";
import { copiesOfQuery } from "./own-draft.js";
import { isDatedNear, type Period } from "./period.js";
import { bodyOf } from "./query.js";
import { type Matches, rankNotes } from "./rank.js";
import { reasonsFor } from "./reasons.js";
import { ROUTES } from "./routes.js";
import type { RecallReply, RecallRequest, RecallResult } from "./schemas.js";
import { selectPassages } from "./select.js";
import { queryTermsOf } from "./terms.js";

export const DEFAULT_LIMIT = 8;
/** A loose match returns only this many results if the model found nothing close either, since more would be padding. */
const LOOSE_LIMIT = 3;
const MAX_DATED = 50;
export const MAX_QUESTION_LENGTH = 250;

/**
 * The passages that are relevant to a question, a topic or a draft, best first. Without `embedded`, meaning is not
 * searched.
 */
export async function recall(
  catalog: Catalog,
  request: RecallRequest,
  embedded?: EmbeddedQuery,
  period?: Period,
): Promise<RecallReply> {
  const { routes = [...ROUTES], language = "en" } = request;
  const query = bodyOf(cleanText(request.query));
  const filters = filtersOf(request, catalog);
  const isLong = readingLength(query) > MAX_QUESTION_LENGTH;
  const terms = queryTermsOf(plainText(query));
  const keyword = await matchKeywords(catalog, terms, filters.admits, (request.draft ?? isLong) ? "draft" : "question");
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
  const picks = await selectPassages(rankNotes(catalog, matches, isOpen), matches, limit, filters.isInPeriod);
  const results = picks.map((pick) => {
    const why = reasonsFor(pick, matches, catalog, { query, isLoose, language });
    return resultFor(pick.ranked.note, pick.passage, Number(pick.score.toFixed(4)), why);
  });
  const notices = (matches.keyword?.guessedAt ?? []).map((word) => recallMessages.guessed({ word }));
  if (isLoose) notices.push(recallMessages.loose());
  return { results, match: results.length > 0 ? strength : "none", notices: noticesFor(request, notices) };
}

/** Renders notices in the request's language. If it names none, they stay messages, for the front end to render. */
export function noticesFor({ language }: RecallRequest, notices: DisplayText[]): DisplayText[] {
  return language ? notices.map((notice) => render(notice, language)) : notices;
}

export function resultFor(note: IndexedNote, passage: Passage, score: number, why: RecallResult["why"]): RecallResult {
  const { path, kind } = note;
  const { headings, startLine, endLine, text, date = note.date } = passage;
  return {
    path,
    kind,
    heading: headings.at(-1) ?? "",
    startLine,
    endLine,
    text,
    date,
    score,
    why,
  };
}
