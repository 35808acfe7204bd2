import type { Note } from "../notes/note.js";
import { hasCjk } from "../text/script.js";

const SAMPLED_PASSAGES = 3;

/** Tells whether a note is written in another script than the query, so that they can share hardly a word. */
export function otherLanguageThan(query: string): (note: Note) => boolean {
  const isCjk = hasCjk(query);
  return ({ title, passages }) =>
    isCjk !== (hasCjk(title) || passages.slice(0, SAMPLED_PASSAGES).some(({ text }) => hasCjk(text)));
}
