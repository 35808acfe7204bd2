import { nameKey } from "../links/resolver.js";
import type { Note } from "../notes/note.js";
import type { Steps } from "../slices.js";
import { hasCjk } from "../text/script.js";
import { KINDS, type Layout } from "../vault/layout.js";
import { foldersAbove, type VaultPath } from "../vault/paths.js";
import { DictionaryBuilder } from "./dictionary.js";
import { extraTermsFor } from "./extra-terms.js";
import {
  COLUMNS,
  type Columns,
  type Contents,
  dayOf,
  type FileRecord,
  FLAGS,
  HEADER,
  INDEX_FORMAT,
  type KeyKind,
  keyOf,
} from "./format.js";
import { keyTableOf } from "./key-table.js";
import { namingsOf } from "./names.js";
import { MAX_ENTRIES } from "./postings.js";
import { RecordWriter, WordList } from "./records.js";
import { labelOf, searchedTextOf } from "./searched-text.js";
import { clippedIn, proseMeasure } from "./substance.js";

const SAMPLED_PASSAGES = 3;

const float = new Float64Array(1);
const floatWords = new Uint32Array(float.buffer);

function pushFloat(list: WordList, value: number): void {
  float[0] = value;
  list.push(floatWords[0]!);
  list.push(floatWords[1]!);
}

/** Builds one segment, in steps, so that a host can answer queries in between. `format.ts` describes the result. */
export class SegmentBuilder {
  private readonly out: RecordWriter;
  private readonly dictionary = new DictionaryBuilder();
  private readonly paths: VaultPath[] = [];
  /** Until `finish`, the two key tables hold plain pairs. */
  private readonly columns = Object.fromEntries(COLUMNS.map((name) => [name, new WordList()])) as Record<
    keyof Columns,
    WordList
  >;
  private readonly openings = new Map<string, number>();

  /** A segment takes about twice the bytes of its notes, and `noteBytes` lets it make that room at once. */
  constructor(
    private readonly layout: Layout,
    noteBytes = 0,
  ) {
    this.out = new RecordWriter(1024 + Math.ceil((2.5 * noteBytes) / 4));
    this.out.leaveRoom(HEADER[1]);
  }

  /** Without a note, the file is only a target for links. */
  *add({ path, stamp, contentHash, size, skipped }: FileRecord, note?: Note): Steps {
    const { columns } = this;
    this.paths.push(path);
    pushFloat(columns.stamps, stamp);
    pushFloat(columns.contentHashes, contentHash);
    columns.sizes.push(size);
    columns.flags.push((note ? this.flagsOf(note) : 0) | (skipped ? FLAGS.isSkipped : 0));
    columns.firstEntries.push(columns.owners.length);
    columns.detailStarts.push(columns.details.length);
    const details = { note: note && { ...note, path: undefined, passages: undefined }, skipped };
    columns.details.pushText(JSON.stringify(details));
    this.addKey("file", nameKey(path));
    if (!note) return;
    this.addKeys(note);
    yield* this.addEntries(note);
  }

  *finish(): Steps<Uint32Array<ArrayBuffer>> {
    const { out, columns } = this;
    columns.firstEntries.push(columns.owners.length);
    columns.detailStarts.push(columns.details.length);
    columns.passageStarts.push(out.length);
    for (const [unit, lengths] of this.openings) this.addKey("opening", unit, lengths);
    const { bucketStarts, vocabulary } = yield* this.dictionary.write(out);
    const made: Partial<Columns> = {
      bucketStarts,
      keys: keyTableOf(columns.keys.all()),
      entriesByHash: keyTableOf(columns.entriesByHash.all()),
    };
    const spans = COLUMNS.map((name) => [name, out.add(made[name] ?? columns[name].all())]);
    const contents: Contents = {
      folder: this.layout.folder,
      paths: this.paths,
      columns: Object.fromEntries(spans) as Contents["columns"],
      vocabulary,
    };
    const header = [INDEX_FORMAT, ...out.addText(JSON.stringify(contents))];
    out.words.set(header, HEADER[0]);
    out.seal(...HEADER);
    return out.all();
  }

  private flagsOf(note: Note): number {
    const isCjk = hasCjk(note.title) || note.passages.slice(0, SAMPLED_PASSAGES).some(({ text }) => hasCjk(text));
    let flags = KINDS.indexOf(this.layout.kindOf(note.path)) | FLAGS.isNote | (isCjk ? FLAGS.hasCjk : 0);
    for (const name of ["isHelp", "isInboxRequest", "isUntrusted", "hasOwnDate"] as const) {
      if (note[name]) flags |= FLAGS[name];
    }
    return flags;
  }

  private addKeys(note: Note): void {
    for (const key of new Set(note.links.map((target) => nameKey(target || note.path)))) this.addKey("link", key);
    // As in Obsidian, a parent tag finds its children.
    for (const tag of new Set(note.tags.flatMap((each) => [...foldersAbove(each), each]))) this.addKey("tag", tag);
    for (const key of namingsOf(note).keys()) {
      const units = key.split(" ");
      this.addKey("name", key);
      this.openings.set(units[0]!, (this.openings.get(units[0]!) ?? 0) | (1 << units.length));
    }
  }

  private addKey(kind: KeyKind, text: string, value = this.paths.length - 1): void {
    this.columns.keys.push(keyOf(kind, text));
    this.columns.keys.push(value);
  }

  private *addEntries(note: Note): Steps {
    const { owners, lengths, substances, entriesByHash } = this.columns;
    const first = owners.length;
    if (first + note.passages.length >= MAX_ENTRIES) throw new Error(`a segment holds at most ${MAX_ENTRIES} passages`);
    const extra = extraTermsFor(note, this.layout);
    this.addEntry(labelOf(note), first, 2 * dayOf(note.date), 0, extra.ofLabel);
    substances.push(0);
    const [proseLengthOf, isClipped] = [proseMeasure(), clippedIn(note, this.layout.kindOf(note.path))];
    for (const [at, passage] of note.passages.entries()) {
      substances.push(2 * proseLengthOf(passage) + Number(isClipped(passage)));
      const isProperties = passage.values !== undefined && passage.date === undefined;
      const mark = 2 * dayOf(passage.date ?? note.date) + Number(isProperties);
      entriesByHash.push(passage.hash >>> 0);
      entriesByHash.push(owners.length);
      const text = searchedTextOf(note, passage, note.passages[at - 1]);
      const length = this.addEntry(text, first, mark, passage.hash, extra.ofPassage(passage, text));
      lengths.words[first]! += length;
      this.out.addText(JSON.stringify(passage));
      yield;
    }
  }

  /** Gives the number of terms. */
  private addEntry(text: string, firstEntry: number, mark: number, hash: number, extraTerms: string[]): number {
    const { owners, lengths, marks, passageHashes, passageStarts } = this.columns;
    const length = this.dictionary.add(text, owners.length, firstEntry, extraTerms);
    owners.push(this.paths.length - 1);
    lengths.push(length);
    marks.push(mark);
    pushFloat(passageHashes, hash);
    passageStarts.push(this.out.length);
    return length;
  }
}
