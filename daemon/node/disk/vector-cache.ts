import { appendFileSync, fsyncSync, rmSync, statSync, writeFileSync } from "node:fs";
import { SignTable } from "../../core/recall/sign-table.js";
import { type PackedVector, type StoredVector, VectorIndex } from "../../core/recall/vectors.js";
import { codeOf } from "../../core/system-errors.js";
import type { EmbeddingModel } from "../../kernel/ports/embedder.js";
import { TEXT_VERSION, type VectorStore } from "../../kernel/ports/vector-store.js";
import { statOf } from "./files.js";
import { replaceInParts } from "./replace-in-parts.js";
import { readSignsFile, type SavedSigns, writeSignsFile } from "./signs-file.js";
import type { VaultFolder } from "./vault-folder.js";
import { recordBytesFor, recordOf, VectorFile } from "./vector-file.js";

/** The signs are saved again once this many records are missing from them. Fewer are quicker to read at each opening. */
const unlistedLimitFor = (records: number) => Math.max(2000, records / 50);
const RECORDS_A_WRITE = 1024;

/** A failure of the disk is not an error here: recall goes on with what it has, and the next write tries again. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/**
 * One model's embeddings. Each is appended as it is made and checked alone, so a crash or a damaged part of the file
 * loses only a few passages and not hours of work. A place is learned only by reading the file, never assumed from a
 * write, because another process may be appending too.
 */
export class VectorCache implements VectorStore {
  readonly vectors: VectorIndex;
  private readonly path: string;
  private readonly signsPath: string;
  private file: VectorFile | undefined;
  private inode = 0;
  private table: SignTable;
  /** How many of the file's records the table has taken in, and how many of those the saved signs cover. */
  private readCount = 0;
  private listedCount = 0;
  private isClosed = false;

  constructor(
    private readonly vault: VaultFolder,
    model: EmbeddingModel,
  ) {
    this.path = `.notewell/cache/vectors-${TEXT_VERSION}-${model.id}.bin`;
    this.signsPath = `.notewell/cache/signs-${TEXT_VERSION}-${model.id}.bin`;
    this.table = new SignTable(model.dimensions);
    this.vectors = new VectorIndex(model.dimensions, (hash, place) => this.read(hash, place));
    this.vectors.useTable(this.table);
    attempt(() => this.open());
  }

  add(hash: number, vector: PackedVector): void {
    this.vectors.set(hash, vector);
    if (!this.isClosed) attempt(() => this.saveUnsaved());
  }

  keepOnly(hashes: Set<number>): void {
    if (this.isClosed) return;
    attempt(() => this.catchUp());
    this.vectors.keepOnly(hashes);
    attempt(() => this.rewrite());
    // If the old file could not be replaced, it has been read again. Its unused vectors must not cause another try.
    this.vectors.keepOnly(hashes);
  }

  close(): void {
    if (!this.isClosed && this.vectors.unsaved.size > 0) attempt(() => this.saveUnsaved());
    attempt(() => this.saveSignsIfWorthwhile());
    this.isClosed = true;
    this.closeFile();
  }

  private read(hash: number, place: number): StoredVector | undefined {
    try {
      const vector = this.file?.read(hash, place);
      if (vector) return vector;
    } catch {
      // A record that cannot be read is treated as a damaged one.
    }
    this.table.delete(hash);
    // Damage is seldom alone, so the next opening checks every record.
    if (this.file && this.listedCount !== Infinity) this.discardSigns();
    return undefined;
  }

  private open(): void {
    const { dimensions } = this.vectors;
    const path = this.vault.fileOf(this.path);
    const stats = statOf(path);
    if (!stats?.isFile()) return;
    const file = new VectorFile(path, dimensions);
    this.closeFile();
    [this.file, this.inode] = [file, stats.ino];
    const saved = attempt(() => this.savedSignsOf(file));
    this.table = saved?.table ?? new SignTable(dimensions);
    this.readCount = this.listedCount = saved?.recordCount ?? 0;
    try {
      this.readNewRecords();
    } finally {
      this.vectors.useTable(this.table);
    }
    attempt(() => this.saveSignsIfWorthwhile());
  }

  private closeFile(): void {
    attempt(() => this.file?.close());
    this.file = undefined;
  }

  /** A new file may get the inode of a deleted one, so the last row must also be where the signs say. */
  private savedSignsOf(file: VectorFile): SavedSigns | undefined {
    const saved = readSignsFile(this.vault.fileOf(this.signsPath), this.vectors.dimensions);
    if (saved?.inode !== this.inode || saved.recordCount > file.count()) return undefined;
    const { columns, rowCount } = saved.table;
    return file.read(columns.hashes[rowCount - 1]!, columns.places[rowCount - 1]!) && saved;
  }

  /** The signs stand for the file, so they are not saved while the table has a row more or fewer. */
  private saveSignsIfWorthwhile(): void {
    const { file, table, readCount } = this;
    if (!file || this.vectors.unsaved.size > 0 || table.size < table.rowCount) return;
    if (readCount - this.listedCount < unlistedLimitFor(readCount)) return;
    writeSignsFile(this.vault.fileOf(this.signsPath), { table, recordCount: readCount, inode: this.inode });
    this.listedCount = readCount;
  }

  /** This process saves no signs for the file afterwards. */
  private discardSigns(): void {
    this.listedCount = Infinity;
    attempt(() => rmSync(this.vault.fileOf(this.signsPath), { force: true }));
  }

  private readNewRecords(): void {
    const count = this.file!.count();
    this.table.reserve(this.table.rowCount + count - this.readCount);
    this.file!.forEach(this.readCount, count, (hash, { steps }, place) => {
      this.table.set(hash, steps, place);
      this.vectors.unsaved.delete(hash);
    });
    this.readCount = count;
  }

  /** Takes in what other processes did to the file. Gives false if there is no file to append to. */
  private catchUp(): boolean {
    const stats = statOf(this.vault.fileOf(this.path));
    if (!stats?.isFile()) return false;
    // Some disks have no inode numbers, but a file that is longer than the open one is not the same either.
    const leastCount = Math.max(this.readCount, Math.floor(stats.size / recordBytesFor(this.vectors.dimensions)));
    if (this.file && stats.ino === this.inode && this.file.count() >= leastCount) this.readNewRecords();
    else this.open();
    return true;
  }

  private saveUnsaved(): void {
    try {
      if (this.catchUp()) for (const [hash, vector] of this.vectors.unsaved) this.append(hash, vector);
      else this.rewrite();
    } catch (error) {
      // A file that another user left cannot be written, but can be replaced.
      if (codeOf(error) === "EACCES") this.rewrite();
    }
  }

  private append(hash: number, vector: PackedVector): void {
    const [path, record] = [this.vault.fileOf(this.path), recordOf(hash, vector)];
    appendFileSync(path, record);
    this.readNewRecords();
    if (!this.vectors.unsaved.has(hash)) return;
    // An earlier write was cut short, so the file is filled up to a whole record, which then fails its check. The size
    // alone would not have shown this, because another process may be in the middle of a write.
    const filling = Buffer.alloc(record.length - (statSync(path).size % record.length || record.length));
    appendFileSync(path, Buffer.concat([filling, record]));
    this.readNewRecords();
  }

  /** Writes a new file of the vectors in the table. */
  private rewrite(): void {
    this.vault.untracked("cache");
    try {
      replaceInParts(this.vault.fileOf(this.path), (descriptor) => {
        this.writeAll(descriptor);
        fsyncSync(descriptor);
        this.discardSigns();
        // Windows does not replace a file that is open.
        this.closeFile();
      });
    } finally {
      if (!this.file) this.open();
    }
  }

  private writeAll(descriptor: number): void {
    const records: Buffer[] = [];
    const flush = () => writeFileSync(descriptor, Buffer.concat(records.splice(0)));
    const write = (hash: number, vector: PackedVector) => {
      if (records.push(recordOf(hash, vector)) === RECORDS_A_WRITE) flush();
    };
    this.file?.forEach(0, this.readCount, (hash, vector, place) => {
      if (this.table.placeOf(hash) === place) write(hash, vector);
    });
    for (const [hash, vector] of this.vectors.unsaved) write(hash, vector);
    flush();
  }
}
