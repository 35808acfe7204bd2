import { dateIn } from "../../../core/notes/dates.js";
import type { Note } from "../../../core/notes/note.js";
import { isEveryday } from "../../../core/recall/everyday-words.js";
import { isFunctionWords, wholeTermsOf } from "../../../core/recall/terms.js";
import { segmentsOf } from "../../../core/recall/word-bounds.js";
import { hasCjk } from "../../../core/text/script.js";
import { noteNameOf } from "../../../core/vault/paths.js";

const MAX_LENGTH = 100;
/** These name a note's role, and not its subject. */
const ROLES =
  /^(?:_?index|readme|home|inbox|notes?|todo|untitled|drafts?|templates?|archive|ideas|about|misc|首页|索引|目录|笔记|未命名|待办|草稿|模板)(?: \d+)?$/i;

/** The names by which a sentence could mean this note. */
export function namesOf({ path, title, aliases }: Pick<Note, "path" | "title" | "aliases">): string[] {
  const all = [noteNameOf(path), title, ...aliases].map((name) => name.trim());
  return [...new Map(all.map((name) => [name.toLowerCase(), name])).values()].filter(
    (name) =>
      name.length <= MAX_LENGTH &&
      /\p{L}.*\p{L}/u.test(name) &&
      !ROLES.test(name) &&
      !dateIn(name) &&
      !isFunctionWords(name) &&
      !wholeTermsOf(name).every(isEveryday),
  );
}

/** How likely the name is to mean the note, by its look alone. It decides where the user's links show no habit yet. */
export function specificityOf(name: string): number {
  const words = hasCjk(name) ? segmentsOf(name).filter(({ isWordLike }) => isWordLike) : name.split(/[\s-]+/);
  if (hasCjk(name) && name.length <= 2) return 0.15;
  return words.length >= 3 ? 0.8 : words.length === 2 ? 0.65 : 0.4;
}
