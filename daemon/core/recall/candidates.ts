import type { Catalog } from "../index/catalog.js";
import { plainText } from "../notes/plain-text.js";
import type { VaultPath } from "../vault/paths.js";
import { matchKeywords } from "./by-keyword.js";
import { filtersOf } from "./filters.js";
import { bodyOf } from "./query.js";
import type { Search } from "./request/search.js";
import { queryTermsOf } from "./terms.js";

export interface PassagePlace {
  path: VaultPath;
  /** The passage's place in its note. */
  at: number;
}

/** The model embeds about this many passages in a few seconds. */
const CANDIDATES = 40;

/** The best passage of each of the notes that match a query's words best, best first. */
export async function keywordCandidates(catalog: Catalog, { request, subject }: Search): Promise<PassagePlace[]> {
  const terms = queryTermsOf(plainText(bodyOf(subject)));
  const keyword = await matchKeywords(catalog, terms, filtersOf(request, catalog).admits);
  return [...keyword.hits.keys()]
    .slice(0, CANDIDATES)
    .map((note) => ({ path: note.path, at: keyword.bestPassage(note) }));
}
