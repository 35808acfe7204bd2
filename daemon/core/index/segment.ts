import type { Passage } from "../notes/note.js";
import { bucketSpan, findInBucket } from "./dictionary.js";
import { COLUMNS, type Columns, type Contents, FLAGS, HEADER, INDEX_FORMAT } from "./format.js";
import { IndexedFile, IndexedNote } from "./indexed-note.js";
import { entryOf } from "./postings.js";
import { bytesOf, recordIn, type Span, textIn, wordsOf } from "./records.js";

/** The bytes of one segment, which never change. */
export interface SegmentFile {
  /** Gives fewer bytes than asked for, or throws, if they are not all there. They start at a multiple of four. */
  read(start: number, length: number): Promise<Uint8Array>;
  close(): void;
}

export function fileInMemory(words: Uint32Array): SegmentFile {
  return { read: (start, length) => Promise.resolve(bytesOf(words).slice(start, start + length)), close: () => {} };
}

/** A part of a segment could not be read, or its checksum was wrong. */
export class DamagedSegment extends Error {
  constructor(cause: unknown) {
    super("the index is damaged", { cause });
  }
}

/** A term in one segment. The counts leave out removed notes, but the postings still hold them. */
export interface TermInSegment {
  postings: Uint32Array;
  entries: number;
  notes: number;
  /** How many files the segment had when it was counted. */
  countedAt: number;
}

const NO_POSTINGS = new Uint32Array();

const floatsOf = ({ buffer, byteOffset, length }: Uint32Array) => new Float64Array(buffer, byteOffset, length / 2);

async function readRecord(file: SegmentFile, span: Span): Promise<Uint32Array> {
  return recordIn(wordsOf(await file.read(4 * span[0], 4 * (span[1] + 1))), span[0], span);
}

/**
 * The index of some of the vault's files. Its columns are in memory, and its postings and passages are read when a query
 * needs them. A file that has changed since is only marked as removed.
 */
export class Segment {
  /** By row. A removed file leaves a gap. */
  readonly files: (IndexedFile | undefined)[];
  readonly stamps: Float64Array;
  readonly contentHashes: Float64Array;
  readonly passageHashes: Float64Array;
  fileCount: number;
  /** Once this is set, every file in the segment counts as changed, and so is indexed again. */
  isDamaged = false;
  private readonly vocabulary: Contents["vocabulary"];

  private constructor(
    readonly name: string,
    public file: SegmentFile,
    { paths, vocabulary }: Contents,
    readonly columns: Columns,
  ) {
    this.vocabulary = vocabulary;
    this.stamps = floatsOf(columns.stamps);
    this.contentHashes = floatsOf(columns.contentHashes);
    this.passageHashes = floatsOf(columns.passageHashes);
    this.files = paths.map(
      (path, row) => new (columns.flags[row]! & FLAGS.isNote ? IndexedNote : IndexedFile)(this, row, path),
    );
    this.fileCount = paths.length;
  }

  /** Throws if the segment is damaged, has another format, or was made for another name of Notewell's folder. */
  static async open(name: string, file: SegmentFile, folder: string): Promise<Segment> {
    const [format, start, length] = await readRecord(file, HEADER);
    if (format !== INDEX_FORMAT) throw new Error(`its format is ${format}`);
    const contents = JSON.parse(textIn(await readRecord(file, [start!, length!]))) as Contents;
    if (contents.folder !== folder) throw new Error(`it was made for the folder ${contents.folder}`);
    const columns = await Promise.all(
      COLUMNS.map(async (column) => [column, await readRecord(file, contents.columns[column])]),
    );
    return new Segment(name, file, contents, Object.fromEntries(columns) as Columns);
  }

  remove(row: number): void {
    this.files[row] = undefined;
    this.fileCount--;
  }

  get hasRemovedFiles(): boolean {
    return this.fileCount < this.files.length;
  }

  /** `hash` is the term's fingerprint. */
  async term(hash: number): Promise<TermInSegment> {
    const found = await this.find(hash);
    const postings = found ? await this.record(found.postings) : NO_POSTINGS;
    return this.recount({ postings, entries: postings.length, notes: found?.notes ?? 0, countedAt: this.files.length });
  }

  /** This includes the postings of removed files. */
  async postingCount(hash: number): Promise<number> {
    return (await this.find(hash))?.postings[1] ?? 0;
  }

  /** Updates a term's counts if files were removed. Counting only what is left keeps scores equal to a fresh index's. */
  recount(term: TermInSegment): TermInSegment {
    if (term.countedAt === this.fileCount) return term;
    const { files, fileCount, columns } = this;
    const { postings } = term;
    let entries = 0;
    let notes = 0;
    for (let at = 0, lastRow = -1; at < postings.length; at++) {
      const row = columns.owners[entryOf(postings[at]!)]!;
      if (files[row] === undefined) continue;
      entries++;
      notes += Number(row !== lastRow);
      lastRow = row;
    }
    return Object.assign(term, { entries, notes, countedAt: fileCount });
  }

  /** One term to a line. */
  async termsStartingWith(letter: string): Promise<string> {
    const span = this.vocabulary[letter];
    return span ? textIn(await this.record(span)) : "";
  }

  /** The passages of some consecutive entries of one note. */
  async passages(from: number, to: number): Promise<Passage[]> {
    const starts = this.columns.passageStarts;
    try {
      const words = wordsOf(await this.file.read(4 * starts[from]!, 4 * (starts[to]! - starts[from]!)));
      return Array.from(starts.subarray(from, to), (start, at) => {
        const record = recordIn(words, starts[from]!, [start, starts[from + at + 1]! - start - 1]);
        return JSON.parse(textIn(record)) as Passage;
      });
    } catch (error) {
      throw this.damaged(error);
    }
  }

  private async find(hash: number) {
    return findInBucket(await this.record(bucketSpan(this.columns.bucketStarts, hash)), hash);
  }

  private record(span: Span): Promise<Uint32Array> {
    return readRecord(this.file, span).catch((error: unknown) => Promise.reject(this.damaged(error)));
  }

  private damaged(cause: unknown): DamagedSegment {
    this.isDamaged = true;
    return new DamagedSegment(cause);
  }
}
