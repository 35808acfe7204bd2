import type { Note, Passage } from "../notes/note.js";
import { wordsOf } from "../notes/plain-text.js";
import { noteNameOf } from "../vault/paths.js";

export const labelOf = ({ path, title, aliases, tags }: Note) =>
  [...new Set([noteNameOf(path), title, ...aliases, ...tags])].join("\n");

/** A heading's words count once, with the first passage under it, so that a long section does not multiply them. */
export function searchedTextOf(note: Note, passage: Passage, previous: Passage | undefined): string {
  const above = previous?.headings ?? [];
  const headings = passage.headings.filter((heading, depth) => heading !== above[depth] && heading !== note.title);
  return [...headings, wordsOf(passage)].join("\n");
}
