import { bodyTextOf } from "../notes/plain-text.js";
import { readingLength } from "../text/script.js";
import type { KeywordMatches } from "./by-keyword.js";
import type { IndexedNote } from "../index/indexed-note.js";
import { sharedRuns, type Wording, wordingOf } from "./similarity.js";

/** Anything shorter may be a search for a note by its exact words. */
const MIN_DRAFT_LENGTH = 100;
const SUSPECT_COVERAGE = 0.5;
const MAX_SUSPECTS = 5;
/** This share is low enough to allow for what was typed since the last save. */
const SAME_TEXT = 0.6;
const QUOTED_LINE = /^[ \t]*(?:(?:[-*+]|\d+[.)]) +)?>.*/gm;

/**
 * Finds the notes that are the query itself, for a caller who sent a draft without its path. A declared draft may also
 * be just a part of its note. Other text must match the whole note, since it may be a quotation whose source is wanted.
 */
export async function copiesOfQuery(
  query: string,
  isDeclaredDraft: boolean,
  { hits }: KeywordMatches,
): Promise<IndexedNote[]> {
  if (readingLength(query) < MIN_DRAFT_LENGTH) return [];
  const suspects = [...hits]
    .filter(([{ kind }, { coverage }]) => coverage >= SUSPECT_COVERAGE && kind === "note")
    .slice(0, MAX_SUSPECTS)
    .map(([note]) => note)
    .filter(({ length }) => length < (isDeclaredDraft ? 20 : 4) * query.length);
  if (suspects.length === 0) return [];
  const asked = wordingAndQuotes(query);
  const notes = await Promise.all(suspects.map((note) => note.read()));
  return suspects.filter((_, at) => {
    const held = wordingAndQuotes(bodyTextOf(notes[at]!));
    const shared = sharedRuns(asked.own, held.own) + sharedRuns(asked.quoted, held.quoted);
    const isMostOf = ({ own, quoted }: typeof held) => shared / (own.length + quoted.length) >= SAME_TEXT;
    return isMostOf(asked) && (isDeclaredDraft || isMostOf(held));
  });
}

/**
 * Keeps quoted wording apart from the text's own. Otherwise a draft that is mostly one quote would be taken for the
 * note that it quotes.
 */
function wordingAndQuotes(text: string): { own: Wording; quoted: Wording } {
  const quoted = text.match(QUOTED_LINE)?.join("\n") ?? "";
  return { own: wordingOf(text.replace(QUOTED_LINE, "")), quoted: wordingOf(quoted) };
}
