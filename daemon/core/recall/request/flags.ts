import type { Catalog } from "../../index/catalog.js";
import type { IndexedNote } from "../../index/indexed-note.js";
import { matchKeywords } from "../by-keyword.js";
import { queryTermsOf } from "../terms.js";
import { operatorsIn } from "./operators.js";
import { entriesHolding } from "./phrases.js";

const MAX = { notes: 20, passages: 200 };

/**
 * The words after a dash that are a command's flags, as in "rm -rf", and so exclude nothing. A word is a flag if one of the
 * notes that match the query best has it with its dash.
 */
export async function flagsIn(
  catalog: Catalog,
  query: string,
  admits: (note: IndexedNote) => boolean,
): Promise<string[]> {
  const words = operatorsIn(query).operators.flatMap(({ field, isNegated, value }) =>
    field === "text" && isNegated && /^[a-z][\w-]*$/i.test(value) ? value : [],
  );
  if (words.length === 0) return [];
  const { hits } = await matchKeywords(catalog, queryTermsOf(query), admits);
  const best = new Set([...hits.keys()].slice(0, MAX.notes));
  const flags: string[] = [];
  for (const word of words) {
    const entries = (await entriesHolding(catalog, word)).filter(([note]) => best.has(note)).slice(0, MAX.passages);
    const texts = await Promise.all(entries.map(([note, at]) => catalog.textsAt(note, at)));
    const asFlag = new RegExp(`[ \`]-${word}(?![\\w-])`);
    if (texts.flat().some((text) => asFlag.test(text))) flags.push(word);
  }
  return flags;
}
