import { LinkGraph } from "../links/graph.js";
import { nameKey } from "../links/resolver.js";
import { wordsOf } from "../notes/plain-text.js";
import type { Layout } from "../vault/layout.js";
import { isWithin, noteNameOf, type VaultPath } from "../vault/paths.js";
import { type KeyKind, keyOf } from "./format.js";
import { type IndexedFile, IndexedNote } from "./indexed-note.js";
import { forEachValue } from "./key-table.js";
import { NameIndex } from "./names.js";
import type { Segment } from "./segment.js";
import { TermCache, type Terms } from "./term-cache.js";

/**
 * The index of a vault: its segments, and which row of which segment is current for each file. It must not change while
 * a query is reading it.
 */
export class Catalog {
  readonly files = new Map<VaultPath, IndexedFile>();
  readonly segments: Segment[] = [];
  readonly terms: Terms = new TermCache(this.segments);
  readonly names = new NameIndex({
    nameLengths: (unit) => this.nameLengths(unit),
    named: (key) => this.notesUnder("name", key).map((note) => note.head()),
  });
  readonly graph = new LinkGraph({
    filesNamed: (key) => this.filesUnder("file", key).flatMap(({ path }) => (nameKey(path) === key ? path : [])),
    mayLinkTo: (key) => this.notesUnder("link", key).map(({ path }) => path),
    targetsIn: (path) => this.note(path)?.head().links ?? [],
  });
  /** Every file that is searched, including the PDFs. */
  noteCount = 0;
  pdfCount = 0;
  passageCount = 0;
  termCount = 0;
  /** Increases whenever a file is added or removed. */
  revision = 0;
  private readonly own = new Set<IndexedNote>();

  constructor(readonly layout: Layout) {}

  note(path: VaultPath): IndexedNote | undefined {
    const file = this.files.get(path);
    return file instanceof IndexedNote ? file : undefined;
  }

  /** The searched text of a passage, or at -1 that of the note's label. */
  async textsAt(note: IndexedNote, at: number): Promise<string[]> {
    if (at === -1) return [noteNameOf(note.path), note.head().title, ...note.head().aliases];
    const passage = await note.passage(at);
    return [wordsOf(passage), ...passage.headings];
  }

  /** The same files, found by other words. It is only for reading. */
  searchedBy(words: Pick<Catalog, "terms" | "textsAt">): Catalog {
    return Object.assign(Object.create(this) as Catalog, words);
  }

  notesWhere(isWanted: (note: IndexedNote) => boolean): IndexedNote[] {
    const notes: IndexedNote[] = [];
    for (const file of this.files.values()) if (file instanceof IndexedNote && isWanted(file)) notes.push(file);
    return notes;
  }

  /**
   * The notes in Notewell's folder, or in a folder inside it. They are kept in their own set, because scheduled jobs
   * ask after every edit.
   */
  ownNotes(folder = this.layout.folder): IndexedNote[] {
    return [...this.own].filter(({ path }) => isWithin(path, folder));
  }

  topics(): string[] {
    return [...new Set(this.ownNotes(this.layout.topics).flatMap(({ path }) => this.layout.topicOf(path) ?? []))];
  }

  /** The notes that have this tag, or one nested in it. */
  tagged(tag: string): IndexedNote[] {
    return this.notesUnder("tag", tag).filter((note) => note.head().tags.some((held) => isWithin(held, tag)));
  }

  /** Several notes share a passage's hash if they share its title, headings and text. A note is given once a passage. */
  notesHolding(hash: number): IndexedNote[] {
    const notes: IndexedNote[] = [];
    for (const { columns, passageHashes, files } of this.segments) {
      forEachValue(columns.entriesByHash, hash >>> 0, (entry) => {
        const note = files[columns.owners[entry]!];
        if (note && passageHashes[entry] === hash) notes.push(note as IndexedNote);
      });
    }
    return notes;
  }

  /** The segment's files replace those of the same path. */
  add(segment: Segment): void {
    this.segments.push(segment);
    for (const file of segment.files) {
      if (!file) continue;
      const old = this.files.get(file.path);
      if (old) this.unlist(old);
      // A merge can replace a row while a scan runs, and the scan must not take the file for deleted.
      file.lastScan = old?.lastScan ?? 0;
      this.files.set(file.path, file);
      if (!(file instanceof IndexedNote)) continue;
      if (old instanceof IndexedNote && old.contentHash === file.contentHash) file.age = old.age;
      this.tally(file, 1);
      if (this.layout.owns(file.path) && file.kind !== "pdf") this.own.add(file);
    }
    this.changed();
  }

  remove(paths: VaultPath[]): void {
    for (const path of paths) {
      const old = this.files.get(path);
      if (old) this.unlist(old);
      this.files.delete(path);
    }
    this.changed();
  }

  /** Takes out the segments that have no current file left, and gives them. */
  takeEmptySegments(): Segment[] {
    const empty = this.segments.filter(({ fileCount }) => fileCount === 0);
    for (const segment of empty) this.segments.splice(this.segments.indexOf(segment), 1);
    return empty;
  }

  private unlist(file: IndexedFile): void {
    file.segment.remove(file.row);
    if (!(file instanceof IndexedNote)) return;
    this.tally(file, -1);
    this.own.delete(file);
  }

  private tally({ kind, passageCount, length }: IndexedNote, sign: 1 | -1): void {
    if (kind === "pdf") this.pdfCount += sign;
    this.noteCount += sign;
    this.passageCount += sign * passageCount;
    this.termCount += sign * length;
  }

  private changed(): void {
    this.revision++;
    this.graph.clearCache();
    this.names.clearCache();
  }

  /** It may give a few other files too, whose keys have the same hash. */
  private filesUnder(kind: KeyKind, text: string): IndexedFile[] {
    const key = keyOf(kind, text);
    const found: IndexedFile[] = [];
    for (const { columns, files } of this.segments) {
      // Rows come in order, so two keys of one file that have the same hash are neighbours.
      forEachValue(columns.keys, key, (row) => files[row] && files[row] !== found.at(-1) && found.push(files[row]));
    }
    return found;
  }

  private notesUnder(kind: KeyKind, text: string): IndexedNote[] {
    return this.filesUnder(kind, text).filter((file) => file instanceof IndexedNote);
  }

  private nameLengths(unit: string): number {
    const key = keyOf("opening", unit);
    let lengths = 0;
    for (const { columns } of this.segments) forEachValue(columns.keys, key, (mask) => (lengths |= mask));
    return lengths;
  }
}
