import type { NoteAge } from "../ages/note-age.js";
import { dateOfDay } from "../notes/dates.js";
import type { Note, NoteSummary, Passage } from "../notes/note.js";
import { type Kind, KINDS } from "../vault/layout.js";
import type { VaultPath } from "../vault/paths.js";
import { type Columns, type Details, type FileRecord, FLAGS, STAMPS } from "./format.js";
import { textIn } from "./records.js";

/** What a file needs from its segment. */
export interface FileHolder {
  readonly columns: Columns;
  readonly stamps: Float64Array;
  readonly contentHashes: Float64Array;
  readonly passageHashes: Float64Array;
  readonly isDamaged: boolean;
  passages(from: number, to: number): Promise<Passage[]>;
  remove(row: number): void;
}

/** One row of a segment. There is one of these for every file in the vault, so it holds little and reads the columns. */
export class IndexedFile implements FileRecord {
  /** The number of the last scan that found the file. */
  lastScan = 0;

  constructor(
    readonly segment: FileHolder,
    readonly row: number,
    readonly path: VaultPath,
  ) {}

  get stamp(): number {
    return this.segment.isDamaged ? STAMPS.unsure : this.segment.stamps[this.row]!;
  }

  get contentHash(): number {
    return this.segment.contentHashes[this.row]!;
  }

  get size(): number {
    return this.segment.columns.sizes[this.row]!;
  }

  get skipped() {
    return this.has(FLAGS.isSkipped) ? this.details().skipped : undefined;
  }

  protected has(flag: number): boolean {
    return (this.segment.columns.flags[this.row]! & flag) !== 0;
  }

  protected details(): Details {
    const { details, detailStarts } = this.segment.columns;
    return JSON.parse(textIn(details.subarray(detailStarts[this.row], detailStarts[this.row + 1]))) as Details;
  }
}

/** A file that is searched. Only `passage` and `read` touch the disk. A passage is named by its place in the note. */
export class IndexedNote extends IndexedFile implements NoteSummary {
  /** What history says of this text. It is set after indexing, and only where there is a repository. */
  age: NoteAge | undefined;

  /** The entry of the note's label. Those of its passages follow. */
  get firstEntry(): number {
    return this.segment.columns.firstEntries[this.row]!;
  }

  get passageCount(): number {
    return this.segment.columns.firstEntries[this.row + 1]! - this.firstEntry - 1;
  }

  /** The number of terms in the whole note. */
  get length(): number {
    return this.segment.columns.lengths[this.firstEntry]!;
  }

  get kind(): Kind {
    return KINDS[this.segment.columns.flags[this.row]! & 0xff]!;
  }

  get isHelp(): boolean {
    return this.has(FLAGS.isHelp);
  }

  get isInboxRequest(): boolean {
    return this.has(FLAGS.isInboxRequest);
  }

  get isUntrusted(): boolean {
    return this.has(FLAGS.isUntrusted);
  }

  get hasOwnDate(): boolean {
    return this.has(FLAGS.hasOwnDate);
  }

  /** Whether its title or its first passages hold Chinese, Japanese or Korean. */
  get hasCjk(): boolean {
    return this.has(FLAGS.hasCjk);
  }

  /** The note's own date, or else the day on which it was begun, or else that of its file's time. */
  get date(): string {
    return dateOfDay(this.dayBegun || this.storedDay);
  }

  /** The note's own date, or else that of its file's time, as the number YYYYMMDD. */
  get storedDay(): number {
    return this.segment.columns.marks[this.firstEntry]! >>> 1;
  }

  /** It is 0 if the note has a date of its own, or no history. */
  private get dayBegun(): number {
    return this.age && !this.hasOwnDate ? this.age.day : 0;
  }

  /** All of the note but its passages. It is parsed at each call, which is too slow to do for every note. */
  head(): Omit<Note, "passages"> {
    return { path: this.path, ...this.details().note!, date: this.date };
  }

  /**
   * The passage's own date, or else the note's, as the number YYYYMMDD. A passage can join paragraphs of several days.
   * It then has the latest of them that is not after `until`.
   */
  dayAt(passage: number, until = Infinity): number {
    const days = this.age?.passages?.get(passage);
    if (days) return days.filter((day) => day <= until).at(-1) ?? days[0]!;
    const stored = this.segment.columns.marks[this.firstEntry + 1 + passage]! >>> 1;
    return stored === this.storedDay ? this.dayBegun || stored : stored;
  }

  /** Whether `dayAt` tells when the passage was written, and not perhaps when its file was copied or imported. */
  isDatedAt(passage: number, until = Infinity): boolean {
    return this.hasOwnDate || !!this.age?.isSure || this.dayAt(passage, until) !== (this.dayBegun || this.storedDay);
  }

  /** The number of terms in the passage. */
  lengthAt(passage: number): number {
    return this.segment.columns.lengths[this.firstEntry + 1 + passage]!;
  }

  /** How many characters of the passage are prose. */
  proseAt(passage: number): number {
    return this.segment.columns.substances[this.firstEntry + 1 + passage]! >>> 1;
  }

  isClippedAt(passage: number): boolean {
    return (this.segment.columns.substances[this.firstEntry + 1 + passage]! & 1) === 1;
  }

  passageHashes(): Float64Array {
    return this.segment.passageHashes.subarray(this.firstEntry + 1, this.firstEntry + 1 + this.passageCount);
  }

  async passage(at: number): Promise<Passage> {
    const [stored] = await this.segment.passages(this.firstEntry + 1 + at, this.firstEntry + 2 + at);
    return this.withDates(stored!, at);
  }

  async read(): Promise<Note> {
    const note = await this.readStored();
    return { ...note, date: this.date, passages: note.passages.map((passage, at) => this.withDates(passage, at)) };
  }

  /** The note as it was parsed, without the dates from history, which a segment must not store. */
  async readStored(): Promise<Note> {
    const first = this.firstEntry + 1;
    const passages = await this.segment.passages(first, first + this.passageCount);
    return { path: this.path, ...this.details().note!, passages };
  }

  private withDates(passage: Passage, at: number): Passage {
    const dates = this.age?.passages?.get(at)?.map(dateOfDay);
    return dates ? { ...passage, date: dates.at(-1)!, dates } : passage;
  }
}
