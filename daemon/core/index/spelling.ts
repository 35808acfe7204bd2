import type { Catalog } from "./catalog.js";

const MIN_CORRECTED_LENGTH = 5;

/**
 * The terms that an unfinished or mistyped word may have meant, most common first: those that start with it or, if there
 * are none, those within one edit of it. The word must consist of the letters a to z. A typo is seldom in the first
 * letter, while different words often differ only there, so that letter is never corrected.
 */
export async function termsNear(catalog: Catalog, word: string): Promise<string[]> {
  const lists = await Promise.all(catalog.segments.map((segment) => segment.termsStartingWith(word[0]!)));
  const matching = async (pattern: string) => {
    const terms = [...new Set(lists.flatMap((list) => list.match(new RegExp(`^(?:${pattern})$`, "gm")) ?? []))];
    const counted = await Promise.all(
      terms.map(async (term) => ({ term, holders: await catalog.terms.holdersOf(term) })),
    );
    return counted
      .filter(({ holders }) => holders > 0)
      .sort((a, b) => b.holders - a.holders || (a.term < b.term ? -1 : 1))
      .map(({ term }) => term);
  };
  const longer = await matching(`${word}.+`);
  if (longer.length > 0 || word.length < MIN_CORRECTED_LENGTH) return longer;
  const edits = Array.from({ length: word.length - 1 }, (_, before) => {
    const [start, rest] = [word.slice(0, before + 1), word.slice(before + 1)];
    return `${start}(?:.?${rest.slice(1)}|.${rest})`;
  });
  return matching(edits.join("|"));
}
