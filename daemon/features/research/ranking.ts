import MiniSearch from "minisearch";
import { termsOf, wholeTermsOf } from "../../core/recall/terms.js";

/** The items that have at least `share` of the query's words, and always one, best first. */
export function matching<Item>(items: Item[], textOf: (item: Item) => string, query: string, share = 0): Item[] {
  const terms = [...new Set(wholeTermsOf(query))];
  const search = new MiniSearch({ fields: ["text"], tokenize: termsOf, processTerm: (term) => term });
  search.addAll(items.map((item, id) => ({ id, text: textOf(item) })));
  return search
    .search(query, { tokenize: () => terms })
    .filter(({ queryTerms }) => queryTerms.length >= share * terms.length)
    .map(({ id }) => items[id as number]!);
}
