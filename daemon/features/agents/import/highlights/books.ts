import { type BookKey, isNamed, isSameBook, keyOf } from "./book-key.js";
import { type Book, type Clipping, folded, type Highlight, highlightId, isDistinctive } from "./highlight.js";
import { covers, isShifted, Nearby } from "./nearby.js";

/** Sorts a file's clippings into books, with each highlight once, in reading order and with its notes. */
export function booksOf(clippings: Clipping[]): Book[] {
  const books: { key: BookKey; own: Clipping[] }[] = [];
  const byName = new Map<string, Clipping[]>();
  for (const clipping of clippings) {
    const name = `${clipping.title}\n${clipping.author}`;
    if (!byName.has(name)) {
      const key = keyOf(clipping);
      const same = books.find((each) => isSameBook(each.key, key));
      if (!same) books.push({ key, own: [] });
      byName.set(name, (same ?? books.at(-1)!).own);
    }
    byName.get(name)!.push(clipping);
  }
  return books.map(({ own }) => {
    const { title, author } = own[0]!;
    return { title, author: isNamed(author) ? author : "", highlights: highlightsOf(own) };
  });
}

function highlightsOf(clippings: Clipping[]): Highlight[] {
  const all = withoutNearCopies(withNotesAttached(clippings));
  const days = new Map(clippings.flatMap(({ notes, date }) => notes.map((note) => [note, date] as const)));
  const isByPage = all.every(({ page }) => page !== undefined);
  const positionOf = ({ page, start, order }: Clipping) => start ?? order ?? (Number(page) || 0);
  return all
    .sort((a, b) => (isByPage ? (Number(a.page) || 0) - (Number(b.page) || 0) : 0) || positionOf(a) - positionOf(b))
    .map(({ text, notes, versions, page, start, date, tags }) => {
      return { text, notes: withoutDrafts(notes, days), versions, page, start, date, tags };
    });
}

/** A Kindle saves a note as a clipping of its own, just before or after its highlight and at the highlight's end. */
function withNotesAttached(given: Clipping[]): Clipping[] {
  const clippings = given.map((each, at) => ({ ...each, notes: [...each.notes], at }));
  const highlights = new Nearby<(typeof clippings)[number]>();
  for (const each of clippings) if (each.text !== "") highlights.add(each);
  const alone = new Map<string, Clipping>();
  return clippings.filter((note) => {
    if (note.text !== "") return true;
    const hasLocation = note.start !== undefined;
    const [best] = highlights
      .at(note)
      // A page holds many highlights, so there a note belongs only to its neighbour in the file.
      .filter(({ at }) => hasLocation || Math.abs(at - note.at) === 1)
      .sort(
        (a, b) =>
          Number(b.end === note.start) - Number(a.end === note.start) ||
          Number(b.time === note.time) - Number(a.time === note.time) ||
          Math.abs(a.at - note.at) - Math.abs(b.at - note.at),
      );
    const place = `${note.page} ${note.start}`;
    const owner = best ?? alone.get(place);
    if (owner) owner.notes.push(...note.notes);
    else alone.set(place, note);
    return !owner;
  });
}

/** A Kindle never removes a clipping, so each change to a highlight leaves the version before it in the file. */
function withoutNearCopies(clippings: Clipping[]): Clipping[] {
  const nearby = new Nearby<Clipping>();
  const byId = new Map<string, Clipping>();
  const kept = new Set<Clipping>();
  const absorb = (into: Clipping, copy: Clipping, notes: string[]) => {
    into.notes = notes;
    into.tags ??= copy.tags;
    // A short phrase may be highlighted again elsewhere in the book, so its id does not stand for this highlight.
    const own = isDistinctive(copy.text) ? [highlightId(copy.text)] : [];
    into.versions = [...new Set([...(into.versions ?? []), ...(copy.versions ?? []), ...own])];
    kept.delete(copy);
  };
  for (const clipping of clippings) {
    kept.add(clipping);
    if (clipping.text === "") continue;
    const id = highlightId(clipping.text);
    const others = nearby.at(clipping).filter((each) => kept.has(each));
    const twin = byId.get(id);
    const whole = twin && kept.has(twin) ? twin : others.find((each) => covers(each, clipping));
    if (whole) {
      absorb(whole, clipping, [...whole.notes, ...clipping.notes]);
      continue;
    }
    for (const earlier of others.filter((each) => covers(clipping, each) || isShifted(clipping, each))) {
      absorb(clipping, earlier, [...earlier.notes, ...clipping.notes]);
    }
    nearby.add(clipping);
    byId.set(id, clipping);
  }
  return [...kept];
}

const UNCONVERTED_PINYIN = /(?<=\p{sc=Han})[a-z']+$/u;

/** A Kindle also saves a note while it is being typed. A note is dropped only if a later one of that day carries on from it. */
function withoutDrafts(notes: string[], days: Map<string, string | undefined>): string[] {
  const words = notes.map(folded);
  return notes.filter((note, at) => {
    const typed = folded(note.replace(UNCONVERTED_PINYIN, ""));
    const carriesOn = (later: string, place: number) =>
      later.startsWith(typed) && later !== typed && days.get(notes[place]!) === days.get(note);
    return !words.some((later, place) => place > at && (later === words[at] || carriesOn(later, place)));
  });
}
