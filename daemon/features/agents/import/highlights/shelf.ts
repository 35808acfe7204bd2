import type { Overlay } from "../../../../core/changes/overlay.js";
import { readProperties } from "../../../../core/notes/properties.js";
import { linesOf } from "../../../../core/text/lines.js";
import { isConflictCopy } from "../../../../core/vault/conflict-copy.js";
import type { Layout } from "../../../../core/vault/layout.js";
import { noteNameOf, type VaultPath } from "../../../../core/vault/paths.js";
import { authorsAgree, type BookKey, isSameBook, keyOf, mayBeSameBook } from "./book-key.js";
import { blockIdsIn } from "./book-note.js";
import { type Book, highlightId, isDistinctive } from "./highlight.js";
import { type LedgerEntry, readLedger } from "./ledger.js";

type ShelvedNote = LedgerEntry & { path: VaultPath };

export interface Shelved {
  book: Book;
  key: BookKey;
  /** Its note in `Books/`, if it has one. */
  path: VaultPath | undefined;
  /** The ids of all that was imported for it before, whether or not that is still in the note. */
  seen: Set<string>;
}

/** Finds what the vault already has of each book. */
export async function shelve(overlay: Overlay, layout: Layout, books: Book[]): Promise<Shelved[]> {
  const [ledger, notes] = [await readLedger(overlay), await bookNotesIn(overlay, layout)];
  const shelved = books.map((book): Shelved => {
    const key = keyOf(book);
    const telling = new Set(book.highlights.flatMap(({ text }) => (isDistinctive(text) ? highlightId(text) : [])));
    const isThisBook = (other: LedgerEntry) =>
      isSameBook(key, other) || (mayBeSameBook(key, other) && other.ids.some((id) => telling.has(id)));
    const recorded = new Set(ledger.filter(isThisBook).flatMap(({ ids }) => ids));
    // A note that has lost both its name and its properties is still known by its block ids.
    const isRenamed = ({ ids }: ShelvedNote) => 2 * ids.filter((id) => recorded.has(id)).length > ids.length;
    const named = notes.filter(isThisBook).sort((a, b) => b.ids.length - a.ids.length);
    const note = named[0] ?? (recorded.size > 0 ? notes.find(isRenamed) : undefined);
    return {
      book,
      key,
      path: note?.path,
      seen: new Set([...recorded, ...named.flatMap(({ ids }) => ids), ...(note?.ids ?? [])]),
    };
  });
  const taken = new Set(shelved.map(({ path }) => path));
  for (const note of notes) if (note.ids.length === 0 && !taken.has(note.path)) offer(note, shelved);
  return shelved;
}

/**
 * A captured thought names a book without its author, and often without its subtitle. Its note is given to a book only
 * if no other book in the file could be meant.
 */
function offer(note: ShelvedNote, shelved: Shelved[]): void {
  const titled = (part: "title" | "shortTitle") =>
    shelved.filter(({ key }) => key[part] === note.title && authorsAgree(key, note));
  const [only, rival] = titled("title").length > 0 ? titled("title") : titled("shortTitle");
  if (only && !rival) only.path ??= note.path;
}

async function bookNotesIn(overlay: Overlay, layout: Layout): Promise<ShelvedNote[]> {
  const notes: ShelvedNote[] = [];
  for (const path of await overlay.notesIn(layout.books)) {
    const text = isConflictCopy(path) ? undefined : await overlay.textIfAny(path);
    if (text === undefined) continue;
    const { values } = readProperties(linesOf(text));
    const title = values.get("title")?.[0] ?? noteNameOf(path);
    const author = ["author", "authors", "作者"].flatMap((name) => values.get(name) ?? []).join(" ");
    notes.push({ path, ids: blockIdsIn(text), ...keyOf({ title, author }) });
  }
  return notes;
}
