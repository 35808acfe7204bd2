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

  get date(): string {
    const day = String(this.segment.columns.marks[this.firstEntry]! >>> 1).padStart(8, "0");
    return `${day.slice(0, -4)}-${day.slice(-4, -2)}-${day.slice(-2)}`;
  }

  /** All of the note but its passages. It is parsed at each call, which is too slow to do for every note. */
  head(): Omit<Note, "passages"> {
    return { path: this.path, ...this.details().note! };
  }

  /** The passage's own date, or else the note's, as the number YYYYMMDD. */
  dayAt(passage: number): number {
    return this.segment.columns.marks[this.firstEntry + 1 + passage]! >>> 1;
  }

  isPropertiesAt(passage: number): boolean {
    return (this.segment.columns.marks[this.firstEntry + 1 + passage]! & 1) === 1;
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
    return (await this.segment.passages(this.firstEntry + 1 + at, this.firstEntry + 2 + at))[0]!;
  }

  async read(): Promise<Note> {
    const first = this.firstEntry + 1;
    return { ...this.head(), passages: await this.segment.passages(first, first + this.passageCount) };
  }
}
