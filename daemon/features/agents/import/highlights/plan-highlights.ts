import * as z from "zod";
import type { Plan } from "../../../../core/changes/plan.js";
import { english } from "../../../../core/i18n.js";
import { readProperties } from "../../../../core/notes/properties.js";
import { withProperties } from "../../../../core/notes/with-properties.js";
import { asPropertyText } from "../../../../core/safety/literal.js";
import { linesOf } from "../../../../core/text/lines.js";
import { foldedPath, safeFileName, type VaultPath } from "../../../../core/vault/paths.js";
import type { ChangeContext } from "../../../../kernel/writes/change-type.js";
import { withAdditions } from "./additions.js";
import { shortTitleOf } from "./book-key.js";
import { book, type Book } from "./highlight.js";
import { type LedgerEntry, writeLedger } from "./ledger.js";
import { highlightMessages } from "./messages.js";
import { type Shelved, shelve } from "./shelf.js";

export const importedBooks = z.object({ source: z.string(), books: z.array(book) });

/** The commit's subject names no book, since a book's note may be private. */
export async function planHighlights(
  context: ChangeContext,
  { source, books }: z.infer<typeof importedBooks>,
): Promise<Plan> {
  const { id, device, overlay, layout } = context;
  const shelved = await shelve(overlay, layout, books);
  const pathFor = await pathChooser(context, shelved);
  const entries: LedgerEntry[] = [];
  const total = { highlights: 0, notes: 0 };
  for (const each of shelved) {
    const note = each.path === undefined ? "" : ((await overlay.text(each.path)) ?? "");
    const { text, ids, highlights, notes } = withAdditions(withBook(note, each.book), each.book.highlights, each.seen);
    if (ids.length === 0) continue;
    await overlay.write(each.path ?? pathFor(each), text);
    entries.push({ ...each.key, ids });
    total.highlights += highlights;
    total.notes += notes;
  }
  if (entries.length === 0) return { summary: "Import nothing", message: highlightMessages.nothingNew({ source }) };
  await writeLedger(overlay, device, id, entries);
  const [highlights, notes] = [
    highlightMessages.highlights({ count: total.highlights }),
    highlightMessages.notes({ count: total.notes }),
  ];
  const what =
    total.notes === 0 ? highlights : total.highlights === 0 ? notes : highlightMessages.both({ highlights, notes });
  return {
    summary: `Import ${english(what)} from ${source}`,
    message: highlightMessages.imported({ what, source, books: entries.length, folder: layout.books }),
  };
}

/** Properties that the user has broken, or written in a form that cannot be added to, are left as they are. */
function withBook(note: string, { title, author }: Book): string {
  const { values } = readProperties(linesOf(note));
  const hasAuthor = ["authors", "作者"].some((name) => values.has(name));
  // A note that a thought started may have only the short title.
  const isShort = title !== shortTitleOf(title) && values.get("title")?.[0] === shortTitleOf(title);
  try {
    return withProperties(note, {
      title: asPropertyText(title),
      aliases: isShort ? [asPropertyText(title)] : [],
      author: hasAuthor ? "" : asPropertyText(author),
    });
  } catch {
    return note;
  }
}

/**
 * Makes the function that names a new note. The short title comes first, because a captured thought will look for it.
 * No name is taken that a note anywhere has, since that could change where the user's links lead.
 */
async function pathChooser(context: ChangeContext, shelved: Shelved[]) {
  const { overlay, layout } = context;
  const links = await context.resolver();
  const taken = new Set((await overlay.filesIn(layout.books)).map(foldedPath));
  const pathOf = (name: string) => `${layout.books}/${name}.md`;
  const isFree = (name: string) => !taken.has(foldedPath(pathOf(name))) && links.named(pathOf(name)).length === 0;
  // Both parts are cut, so that together they fit the 255 bytes that a file's name may have.
  const cut = (words: string, length: number) => safeFileName([...words].slice(0, length).join(""));
  return ({ book: { title, author }, key }: Shelved): VaultPath => {
    const isOnly = (part: "title" | "shortTitle") =>
      !shelved.some((each) => each.key !== key && each.key[part] === key[part]);
    const qualified = `${cut(title, 38) || "Book"} (${cut(author, 20) || "highlights"})`;
    let name = [isOnly("shortTitle") ? shortTitleOf(title) : "", isOnly("title") ? title : ""]
      .map(safeFileName)
      .concat(qualified)
      .find((each) => each !== "" && isFree(each));
    for (let count = 2; name === undefined; count++) {
      if (isFree(`${qualified} ${count}`)) name = `${qualified} ${count}`;
    }
    taken.add(foldedPath(pathOf(name)));
    return pathOf(name);
  };
}
