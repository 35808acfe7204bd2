import type { VaultReader } from "../../../../core/changes/overlay.js";
import { NotewellError } from "../../../../core/errors.js";
import { sentences } from "../../../../core/i18n.js";
import type { FileAndReason } from "../../../../core/schemas.js";
import { comparableText } from "../../../../core/text/encodings.js";
import type { VaultPath } from "../../../../core/vault/paths.js";
import { isPrivate } from "../../../../core/vault/private-folders.js";
import type { VaultView } from "../../../../kernel/vault-view.js";
import type { WriteQueue } from "../../../../kernel/writes/write-queue.js";
import type { RawOutput } from "../../../api.js";
import { highlightsChange } from "../../changes.js";
import { importMessages } from "../../messages.js";
import type { HighlightsFile } from "../../platform.js";
import { withAdditions } from "./additions.js";
import { blockIdsIn } from "./book-note.js";
import { booksOf } from "./books.js";
import { highlightMessages } from "./messages.js";
import { type Shelved, shelve } from "./shelf.js";

export interface HighlightsDeps {
  files: VaultReader;
  writes: WriteQueue;
}

/** Brings in a file of highlights as one commit. A second run adds only what is new. */
export async function importHighlights(
  { files, writes }: HighlightsDeps,
  view: VaultView,
  { file, vaultPath, source, clippings, problems }: HighlightsFile,
): Promise<RawOutput<"import">> {
  if (vaultPath !== undefined && isPrivate(view.settings, vaultPath)) {
    throw new NotewellError("invalid", importMessages.cannotImport({ file, cause: importMessages.isPrivate() }));
  }
  if (clippings.length === 0) {
    const cause = problems[0] ?? highlightMessages.noHighlights();
    throw new NotewellError("invalid", importMessages.cannotImport({ file, cause }));
  }
  const overlay = view.overlay();
  const shelved = await shelve(overlay, view.layout, booksOf(clippings));
  const news = new Map<Shelved, { highlights: number; notes: number }>();
  for (const each of shelved) {
    const note = each.path === undefined ? "" : ((await overlay.text(each.path)) ?? "");
    const { ids, highlights, notes } = withAdditions(note, each.book.highlights, each.seen);
    if (ids.length > 0) news.set(each, { highlights, notes });
  }
  const closed = await closedBooks(files, view, [...news.keys()]);
  for (const each of closed.keys()) news.delete(each);

  // Books with nothing new are passed on too, because they decide which titles are ambiguous.
  const books = shelved.map((each) => (closed.has(each) ? { ...each.book, highlights: [] } : each.book));
  const reply = await writes.submit(highlightsChange, { source, books: news.size > 0 ? books : [] });
  const gone = shelved.filter((each) => hasLeft(each) && !news.has(each) && !closed.has(each)).length;
  const count = (what: "highlights" | "notes") => [...news.values()].reduce((sum, each) => sum + each[what], 0);
  return {
    ...reply,
    message: sentences(reply.message, gone > 0 && highlightMessages.notMadeAgain({ count: gone })),
    memories: 0,
    skills: [],
    highlights: count("highlights"),
    notes: count("notes"),
    skipped: [...closed.values(), ...problems.map((reason) => ({ path: file, reason }))],
  };
}

const hasLeft = ({ path, seen }: Shelved) => path === undefined && seen.size > 0;

/**
 * The books that must get no new highlights. A note that has left `Books/` is the user's and is never edited, so its
 * new highlights start another note. That would expose a book whose note the user has hidden.
 */
async function closedBooks(files: VaultReader, view: VaultView, books: Shelved[]) {
  const closed = new Map<Shelved, FileAndReason>();
  const held = books.flatMap((book) => (book.path === undefined ? [] : { book, path: book.path }));
  const notes = [...held, ...(await movedNotes(files, books.filter(hasLeft)))];
  const kept = await view.exposure.keptFromRemote(notes.map(({ path }) => path));
  for (const { book, path } of notes) {
    const isMoved = book.path === undefined;
    if (isMoved && isPrivate(view.settings, path)) {
      closed.set(book, { path, reason: highlightMessages.movedToPrivate({ folder: view.layout.books }) });
    } else if (kept.has(path) && (isMoved || !(await view.exposure.isEncrypted(path)))) {
      closed.set(book, { path, reason: highlightMessages.keptFromGit() });
    }
  }
  return closed;
}

/** This reads the whole vault, but only when a book whose note has left `Books/` has new highlights. */
async function movedNotes(files: VaultReader, books: Shelved[]): Promise<{ book: Shelved; path: VaultPath }[]> {
  const found = [];
  for (const path of books.length === 0 ? [] : await files.filesIn("")) {
    const bytes = /\.md$/i.test(path) ? await files.read(path).catch(() => undefined) : undefined;
    const ids = bytes ? blockIdsIn(comparableText(bytes)) : [];
    for (const book of books) if (ids.some((id) => book.seen.has(id))) found.push({ book, path });
  }
  return found;
}
