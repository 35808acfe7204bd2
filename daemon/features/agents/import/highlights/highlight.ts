import * as z from "zod";
import type { DisplayText } from "../../../../core/i18n.js";
import { shortHash } from "../../../../core/text/hash.js";
import { readingLength } from "../../../../core/text/script.js";

const highlight = z.object({
  /** The author's words. It is empty for a note that belongs to no highlight. */
  text: z.string(),
  /** The user's own words. */
  notes: z.array(z.string()),
  /** The ids of the other versions that were left behind when it was extended or made again. */
  versions: z.array(z.string()).optional(),
  page: z.string().optional(),
  /** Kindle locations. */
  start: z.number().optional(),
  end: z.number().optional(),
  date: z.string().optional(),
  tags: z.string().optional(),
});
export type Highlight = z.infer<typeof highlight>;

export const book = z.object({ title: z.string(), author: z.string(), highlights: z.array(highlight) });
export type Book = z.infer<typeof book>;

/** One record of an exported file. */
export interface Clipping extends Highlight {
  title: string;
  author: string;
  /** When it was made, in the file's own wording. */
  time?: string | undefined;
  /** Its position in a text that has neither pages nor locations. */
  order?: number | undefined;
}

export interface Clippings {
  clippings: Clipping[];
  /** Why each record that could not be used was left out. */
  problems: DisplayText[];
}

/** Drops what differs between two exports of the same words: case, spacing, punctuation and Markdown emphasis. */
export function folded(text: string): string {
  const words = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}\p{S}#]+/gu, "");
  return words || text.trim();
}

/** The block id of a highlight. It depends only on the words, so every source and device arrives at the same one. */
export const highlightId = (text: string) => `h-${shortHash(folded(text))}`;

/** The id includes what the note is on, because a user may write "Important" beside many highlights. */
export const noteId = (text: string, on: string) => `n-${shortHash(folded(text), on)}`;

const DISTINCTIVE_LENGTH = 25;

/** Whether a text is too long to turn up twice by chance. */
export const isDistinctive = (text: string) => readingLength(text) >= DISTINCTIVE_LENGTH;
