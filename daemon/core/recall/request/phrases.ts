import type { Catalog } from "../../index/catalog.js";
import type { IndexedNote } from "../../index/indexed-note.js";
import { entryOf, holds } from "../../index/postings.js";
import { plainText } from "../../notes/plain-text.js";
import { forEachWord, pieceTermsOf } from "../terms.js";

/** The index has no positions, so a phrase is confirmed by reading. This many passages take about a second. */
export const MAX_READ = 10_000;

export interface PhraseHolders {
  /** The places of the passages that hold the phrase. A note's label is at -1. */
  notes: Map<IndexedNote, Set<number>>;
  isComplete: boolean;
}

/** The words side by side, whatever their case, accents and punctuation. A Chinese character is a word. */
function spelledOut(text: string): string {
  let spelled = " ";
  forEachWord(text, (word, isCjkRun) => (spelled += `${isCjkRun ? [...word].join(" ") : word} `));
  return spelled;
}

/** Yields the passages and labels that hold every word of the text, in any order. */
export async function entriesHolding(catalog: Catalog, text: string): Promise<[IndexedNote, at: number][]> {
  const terms = await Promise.all([...new Set(pieceTermsOf(text))].map((term) => catalog.terms.term(term)));
  const [rarest, ...others] = terms.sort((a, b) => a.entries - b.entries);
  const found: [IndexedNote, number][] = [];
  catalog.segments.forEach(({ files, columns }, segment) => {
    for (const entry of rarest?.postings[segment]!.map(entryOf) ?? []) {
      const note = files[columns.owners[entry]!] as IndexedNote | undefined;
      if (note && others.every(({ postings }) => holds(postings[segment]!, entry))) {
        found.push([note, entry - note.firstEntry - 1]);
      }
    }
  });
  return found;
}

export async function holdersOf(
  catalog: Catalog,
  phrase: string,
  isWanted: (note: IndexedNote) => boolean,
): Promise<PhraseHolders> {
  const spelled = spelledOut(plainText(phrase));
  const entries = (await entriesHolding(catalog, phrase)).filter(([note]) => isWanted(note));
  const notes = new Map<IndexedNote, Set<number>>();
  for (const [note, at] of entries.slice(0, MAX_READ)) {
    const isHeld = (await catalog.textsAt(note, at)).some((text) => spelledOut(text).includes(spelled));
    if (isHeld) notes.set(note, (notes.get(note) ?? new Set<number>()).add(at));
  }
  return { notes, isComplete: entries.length <= MAX_READ };
}
