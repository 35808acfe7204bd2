import type { Storage } from "../../storage.js";
import type { WorkFile } from "../work-tree.js";
import { RECORDS, textOf } from "./saved.js";
import { bytesOf } from "../objects/ids.js";

const FILE = `${RECORDS}/stats.json`;
/** A file can be saved again within one tick of a coarse disk's clock, and keep its stamp. */
const CLOCK_GRAIN_MS = 3000;
/** The record is saved once reading its new files again would cost more than writing it. */
const WORTH_SAVING = 30;
const BYTES_PER_READ = 100_000;

type Row = [path: string, stamp: string, size: number, id: string];

/** Call it before the file is read. */
export const hasSettled = ({ modifiedMs }: WorkFile) => Math.abs(Date.now() - modifiedMs) > CLOCK_GRAIN_MS;

/**
 * Remembers which blob a file held when it had a given stamp. That stays true whatever happens later, so an old or
 * lost record only costs reading.
 */
export class StatCache {
  private unsaved = 0;

  private constructor(
    private readonly storage: Storage,
    private readonly rows: Map<string, Row>,
  ) {}

  static async open(storage: Storage): Promise<StatCache> {
    try {
      const rows = JSON.parse(textOf(await storage.read(FILE)) ?? "[]") as Row[];
      return new StatCache(storage, new Map(rows.map((row) => [row[0], row])));
    } catch {
      return new StatCache(storage, new Map());
    }
  }

  idOf(path: string, { stamp }: WorkFile): string | undefined {
    const row = this.rows.get(path);
    return row?.[1] === stamp ? row[3] : undefined;
  }

  /** The size that the file had when it was last read. */
  sizeOf(path: string): number | undefined {
    return this.rows.get(path)?.[2];
  }

  note(path: string, file: WorkFile, id: string, isSettled: boolean): void {
    if (this.idOf(path, file) === id) return;
    this.rows.set(path, [path, isSettled ? file.stamp : "", file.size, id]);
    if (isSettled) this.unsaved += 1 + file.size / BYTES_PER_READ;
  }

  forget(path: string): void {
    this.rows.delete(path);
  }

  async saveIfWorthIt(): Promise<void> {
    if (this.unsaved < WORTH_SAVING) return;
    this.unsaved = 0;
    await this.storage.write(FILE, bytesOf(JSON.stringify([...this.rows.values()])));
  }
}
