import type { Catalog } from "../index/catalog.js";
import { rarity } from "./bm25.js";

/**
 * Gives a function that weighs terms, for comparing two texts. It reads each term once, so use it for one query. Weights
 * are smoothed, because in a small vault every word is rare. An unknown word counts as appearing once.
 */
export function termWeights(catalog: Catalog): (terms: Iterable<string>) => Promise<number[]> {
  const known = new Map<string, Promise<number>>();
  const weigh = async (term: string) =>
    rarity(Math.max(1, await catalog.terms.holdersOf(term)), catalog.passageCount + 100);
  const weightOf = (term: string) => known.get(term) ?? known.set(term, weigh(term)).get(term)!;
  return (terms) => Promise.all([...terms].map(weightOf));
}
