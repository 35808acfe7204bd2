import type { Message } from "../../i18n.js";
import type { Catalog } from "../../index/catalog.js";
import type { IndexedNote } from "../../index/indexed-note.js";
import { fileNameOf, isWithin } from "../../vault/paths.js";
import type { Filters } from "../filters.js";
import { recallMessages } from "../messages.js";
import type { Operator } from "./operators.js";
import { entriesHolding, holdersOf, MAX_READ } from "./phrases.js";
import type { Place } from "./place.js";
import type { Search } from "./search.js";

/** The notes and passages that a query's own operators and place allow, and what the user should know of that. */
export interface Scope extends Omit<Filters, "isInPeriod" | "until"> {
  notices: Message[];
}

const folded = (text: string) => text.normalize("NFC").toLowerCase();

export async function scopeOf(catalog: Catalog, { operators, place, subject }: Search, asked: Filters): Promise<Scope> {
  const tests = place ? [isAt(place, catalog)] : [];
  const phrases: Map<IndexedNote, Set<number>>[] = [];
  const notices: Message[] = [];
  const admits = (note: IndexedNote) => tests.every((test) => test(note));
  // Phrases come last, because the other operators leave fewer passages to read.
  for (const operator of operators.toSorted((a, b) => Number(a.field === "text") - Number(b.field === "text"))) {
    const { field, value, isNegated } = operator;
    let matches: (note: IndexedNote) => boolean;
    if (field !== "text") matches = testOf(operator, catalog);
    else if (isNegated && /^[a-z\d]+$/i.test(value)) {
      const holders = new Set((await entriesHolding(catalog, value)).map(([note]) => note));
      matches = (note) => holders.has(note);
    } else {
      const { notes, isComplete } = await holdersOf(catalog, value, (note) => asked.admits(note) && admits(note));
      if (!isComplete) notices.push(recallMessages.phraseTooCommon({ phrase: value, count: MAX_READ }));
      if (!isNegated && notes.size === 0) {
        notices.push(recallMessages.noPhrase({ phrase: value }));
        // A title or an error may be quoted loosely, and the other words may still find it.
        if (/\p{L}/u.test(operators.reduce((rest, each) => rest.replace(each.value, " "), subject))) continue;
      }
      if (!isNegated) phrases.push(notes);
      matches = (note) => notes.has(note);
    }
    tests.push((note) => matches(note) !== isNegated);
  }
  const admitsPassage = (note: IndexedNote, at: number) =>
    phrases.length === 0 || phrases.some((notes) => notes.get(note)?.has(at) === true || notes.get(note)?.has(-1));
  return { admits, admitsPassage, notices };
}

/** As in Obsidian, `path:` and `file:` match any part of a path or name, and a tag finds those nested in it. */
function testOf({ field, value }: Operator, catalog: Catalog): (note: IndexedNote) => boolean {
  const wanted = folded(value);
  if (field === "path") return ({ path }) => folded(path).includes(wanted.replaceAll("\\", "/"));
  if (field === "file") return ({ path }) => folded(fileNameOf(path)).includes(wanted);
  const tagged = new Set(catalog.tagged(wanted.replace(/^#/, "")));
  return (note) => tagged.has(note);
}

function isAt({ kinds, folders, tags }: Place, catalog: Catalog): (note: IndexedNote) => boolean {
  const tagged = new Set(tags.flatMap((tag) => catalog.tagged(tag)));
  return (note) =>
    kinds.includes(note.kind) || tagged.has(note) || folders.some((folder) => isWithin(note.path, folder));
}
