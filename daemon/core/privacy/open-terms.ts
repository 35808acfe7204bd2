import { termWith } from "../index/any-term.js";
import type { Catalog } from "../index/catalog.js";
import { bareTermOf, extraTermsFor } from "../index/extra-terms.js";
import type { IndexedNote } from "../index/indexed-note.js";
import { entryOf } from "../index/postings.js";
import { labelOf, searchedTextOf } from "../index/searched-text.js";
import type { Segment } from "../index/segment.js";
import type { IndexedTerm, Terms } from "../index/term-cache.js";
import { nameKey } from "../links/resolver.js";
import type { Note } from "../notes/note.js";
import { wordsOf } from "../notes/plain-text.js";
import { parseNote } from "../recall/parse-note.js";
import { pieceTermsOf, termsOf } from "../recall/terms.js";
import { atOnce } from "../slices.js";
import { cleanText } from "../text/lines.js";
import { isNotePath, type VaultPath } from "../vault/paths.js";
import type { PrivacyPolicy } from "./policy.js";

/** What is hidden from whoever will see the results, and how to read a note that may hold some of it. */
export interface Hiding {
  policy: PrivacyPolicy;
  textOf(path: VaultPath): Promise<string | undefined>;
}

/** What is left of one entry of the index once its note is masked. */
interface ShownEntry {
  terms: Set<string>;
  texts: string[];
}

/** A word in more passages than this tells little, and is checked only against the names that a note links to. */
const MAX_READ = 300;

/**
 * The catalog for a search whose results others will see. It matches nothing that is hidden from them. Otherwise an
 * agent could confirm a private note's name by searching for it, and seeing where a masked link comes up.
 */
export function withOpenTerms(catalog: Catalog, hiding: Hiding | undefined): Catalog {
  if (!hiding || hiding.policy.hidesNothing) return catalog;
  const terms = new OpenTerms(catalog, hiding);
  const textsAt = async (note: IndexedNote, at: number) =>
    (await terms.shownAt(note, at))?.texts ?? catalog.textsAt(note, at);
  return catalog.searchedBy({ terms, textsAt });
}

class OpenTerms implements Terms {
  private readonly privateNotes = new Set<IndexedNote | undefined>();
  /** The notes that may link to private files, with the terms of those files' paths. */
  private readonly linkers = new Map<VaultPath, string[]>();
  private readonly shown = new Map<IndexedNote, Promise<ShownEntry[] | undefined>>();

  constructor(
    private readonly catalog: Catalog,
    private readonly hiding: Hiding,
  ) {
    for (const file of hiding.policy.files) {
      this.privateNotes.add(catalog.note(file));
      const paths = catalog.graph.mayLinkTo(nameKey(file));
      const terms = paths.length > 0 ? termsOf(file) : [];
      for (const path of paths) this.linkers.set(path, [...(this.linkers.get(path) ?? []), ...terms]);
    }
  }

  async term(term: string): Promise<IndexedTerm> {
    const all = await this.catalog.terms.term(term);
    const open: Uint32Array[] = [];
    for (const [at, segment] of this.catalog.segments.entries()) {
      open.push(await this.openAmong(all.postings[at]!, segment, term, all.entries <= MAX_READ));
    }
    return termWith(this.catalog.segments, open);
  }

  /** This only weighs a word, so it is not worth the reading. */
  holdersOf(term: string): Promise<number> {
    return this.catalog.terms.holdersOf(term);
  }

  /** The note's label is at -1. It gives nothing if the entry is shown as it was indexed. */
  async shownAt(note: IndexedNote, at: number): Promise<ShownEntry | undefined> {
    const mayBeMasked =
      this.linkers.has(note.path) || (at >= 0 && this.hiding.policy.cites((await note.passage(at)).text, note.path));
    if (!mayBeMasked) return undefined;
    if (!this.shown.has(note)) this.shown.set(note, this.shownEntriesOf(note));
    return (await this.shown.get(note))?.[at + 1];
  }

  private async openAmong(postings: Uint32Array, { files, columns }: Segment, term: string, isRare: boolean) {
    const open: number[] = [];
    for (const posting of postings) {
      const entry = entryOf(posting);
      const note = files[columns.owners[entry]!] as IndexedNote | undefined;
      if (!note || this.privateNotes.has(note)) continue;
      const isChecked = isRare || this.linkers.get(note.path)?.includes(bareTermOf(term));
      const shown = isChecked ? await this.shownAt(note, entry - note.firstEntry - 1) : undefined;
      if (shown?.terms.has(term) ?? true) open.push(posting);
    }
    return Uint32Array.from(open);
  }

  /** The masked note may be cut into other passages, so each indexed passage gets those that share its lines. */
  private async shownEntriesOf(indexed: IndexedNote): Promise<ShownEntry[] | undefined> {
    const note = await indexed.readStored();
    const masked = await this.masked(note);
    if (!masked) return undefined;
    const extra = extraTermsFor(masked, this.catalog.layout);
    const passages = masked.passages.map((passage, at) => {
      const text = searchedTextOf(masked, passage, masked.passages[at - 1]);
      return { passage, terms: [...pieceTermsOf(text), ...extra.ofPassage(passage, text)] };
    });
    const label = labelOf(masked);
    return [
      { terms: new Set([...pieceTermsOf(label), ...extra.ofLabel]), texts: label.split("\n") },
      ...note.passages.map(({ startLine, endLine }) => {
        const same = passages.filter(({ passage }) => passage.startLine <= endLine && passage.endLine >= startLine);
        return {
          terms: new Set(same.flatMap(({ terms }) => terms)),
          texts: same.flatMap(({ passage }) => [wordsOf(passage), ...passage.headings]),
        };
      }),
    ];
  }

  /** The index keeps headings without their markup, so a Markdown note is masked as a file and parsed again. */
  private async masked(note: Note): Promise<Note | undefined> {
    const { policy } = this.hiding;
    if (!isNotePath(note.path)) return policy.maskNote(note);
    const text = cleanText((await this.hiding.textOf(note.path)) ?? "");
    const shown = policy.shown(note.path, text) ?? "";
    return shown === text ? undefined : atOnce(parseNote(note.path, shown, 0, this.catalog.layout));
  }
}
