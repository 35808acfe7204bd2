import { readBookNote, type Quote, type Splice, withSplices, writeNote, writePlace, writeQuote } from "./book-note.js";
import { type Highlight, highlightId, noteId } from "./highlight.js";
import { covers, Nearby } from "./nearby.js";

export interface Additions {
  /** The book's note with everything new in it. */
  text: string;
  /** The ids to record, so that none of it is added again. It is empty if nothing is new. */
  ids: string[];
  highlights: number;
  notes: number;
}

/** Adds the highlights and notes whose ids have not been `seen` to a book's note. */
export function withAdditions(note: string, highlights: Highlight[], seen: ReadonlySet<string>): Additions {
  const { quotes, end, sectionHeading } = readBookNote(note);
  const quoteFor = quoteFinder(quotes);
  const added: Omit<Additions, "text"> = { ids: [], highlights: 0, notes: 0 };
  const splices: Splice[] = [];
  const entries: string[] = [];
  const extended = new Set<Quote>();
  for (const highlight of highlights) {
    const { text, page, start, versions = [] } = highlight;
    const id = text === "" ? `${start ?? page}` : highlightId(text);
    const quote = text === "" ? undefined : quoteFor(highlight, id);
    const isNew = text !== "" && !seen.has(id) && !(quote && covers(quote, highlight));
    const grows = isNew && quote && covers(highlight, quote) && isAsImported(quote, seen) && !extended.has(quote);
    if (isNew) {
      added.highlights++;
      added.ids.push(id, ...versions.filter((each) => !seen.has(each)));
    }
    // The block keeps its id, so that links to it still work.
    if (grows) {
      splices.push({ lines: quote.lines, markdown: writeQuote(text, quote.id) });
      extended.add(quote);
    }

    const owners = [...new Set([id, ...versions, ...(quote ? [quote.id] : [])])];
    const fresh = highlight.notes.filter((each) => !owners.some((owner) => seen.has(noteId(each, owner))));
    const notes = fresh.map((each) => writeNote(each, noteId(each, id)));
    added.notes += fresh.length;
    added.ids.push(...fresh.flatMap((each) => owners.map((owner) => noteId(each, owner))));

    if (isNew && !grows) entries.push(writePlace(highlight), writeQuote(text, id), ...notes);
    else if (notes.length === 0) continue;
    else if (quote) splices.push({ lines: [quote.notesEnd, quote.notesEnd], markdown: notes.join("\n\n") });
    else entries.push(writePlace({ ...highlight, text: "" }), ...notes);
  }
  if (entries.length > 0) splices.push({ lines: [end, end], markdown: [...sectionHeading, ...entries].join("\n\n") });
  return { ...added, text: splices.length === 0 ? note : withSplices(note, splices) };
}

/** Makes the function that finds a highlight in the note, or else a longer or shorter version of it. */
function quoteFinder(quotes: Quote[]): (highlight: Highlight, id: string) => Quote | undefined {
  const nearby = new Nearby<Quote>();
  const byId = new Map<string, Quote>();
  for (const quote of quotes) {
    nearby.add(quote);
    byId.set(quote.id, quote).set(highlightId(quote.text), quote);
  }
  return (highlight, id) =>
    [id, ...(highlight.versions ?? [])].map((each) => byId.get(each)).find(Boolean) ??
    nearby.at(highlight).find((quote) => covers(quote, highlight) || covers(highlight, quote));
}

/** A quote is rewritten only if the user has changed neither its words nor its formatting. */
const isAsImported = ({ id, text, markdown }: Quote, seen: ReadonlySet<string>) =>
  seen.has(highlightId(text)) && markdown === writeQuote(text, id);
