import type { Catalog } from "../index/catalog.js";
import { bareTermOf } from "../index/extra-terms.js";
import type { IndexedNote } from "../index/indexed-note.js";
import { entryOf } from "../index/postings.js";
import type { Segment } from "../index/segment.js";
import type { IndexedTerm, Terms } from "../index/term-cache.js";
import { nameKey } from "../links/resolver.js";
import { termsOf } from "../recall/terms.js";
import { PRIVATE_NOTE, type PrivacyPolicy } from "./policy.js";

type Shows = (term: string) => boolean;

/**
 * The catalog for a search whose results others will see. Its terms lack the private notes and the links to them.
 * Otherwise an agent could confirm a private note's name by searching for it, and seeing where a masked link comes up.
 */
export const withOpenTerms = (catalog: Catalog, policy: PrivacyPolicy | undefined): Catalog =>
  !policy || policy.hidesNothing ? catalog : catalog.withTerms(new OpenTerms(catalog, policy));

class OpenTerms implements Terms {
  private readonly privateNotes: Set<IndexedNote>;
  /** The notes that may link to a private file, with what each entry that has been read shows. */
  private readonly linkers: Map<IndexedNote, Map<number, Promise<Shows>>>;

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: PrivacyPolicy,
  ) {
    const notesAt = (paths: readonly string[]) => paths.flatMap((path) => catalog.note(path) ?? []);
    const linkers = notesAt(policy.files.flatMap((path) => catalog.graph.mayLinkTo(nameKey(path))));
    this.privateNotes = new Set(notesAt(policy.files));
    this.linkers = new Map(linkers.map((note) => [note, new Map()]));
  }

  async term(term: string): Promise<IndexedTerm> {
    const all = await this.catalog.terms.term(term);
    const open: IndexedTerm = { postings: [], entries: 0, notes: 0 };
    for (const [at, segment] of this.catalog.segments.entries()) {
      const postings = await this.openAmong(all.postings[at]!, segment, bareTermOf(term));
      const { entries, notes } = segment.recount({ postings, entries: 0, notes: 0, countedAt: -1 });
      open.postings.push(postings);
      open.entries += entries;
      open.notes += notes;
    }
    return open;
  }

  async holdersOf(term: string): Promise<number> {
    return (await this.term(term)).entries;
  }

  private async openAmong(postings: Uint32Array, { files, columns }: Segment, term: string): Promise<Uint32Array> {
    const open: number[] = [];
    for (const posting of postings) {
      const entry = entryOf(posting);
      const note = files[columns.owners[entry]!] as IndexedNote | undefined;
      if (!note || this.privateNotes.has(note)) continue;
      const read = this.linkers.get(note);
      if (read && !read.has(entry)) read.set(entry, this.shownAt(note, entry - note.firstEntry - 1));
      if (!read || (await read.get(entry)!)(term)) open.push(posting);
    }
    return Uint32Array.from(open);
  }

  /** The note's label is at -1. */
  private async shownAt(note: IndexedNote, at: number): Promise<Shows> {
    const { path, links } = note.head();
    const { text, headings } = at === -1 ? { text: path, headings: [] } : await note.passage(at);
    const shown = this.policy.mask(text, path);
    // The index keeps titles and headings without their markup, so a link there is known only by its target's name.
    const names = termsOf(links.filter((target) => this.policy.cites(`[[${target}]]`, path)).join("\n"));
    if (shown === text) return (term) => !names.includes(term) || termsOf(text).includes(term);
    const terms = new Set([
      ...termsOf(shown.replaceAll(PRIVATE_NOTE, " ")),
      ...termsOf(headings.join("\n")).filter((term) => !names.includes(term)),
    ]);
    return (term) => terms.has(term);
  }
}
