import { constants, existsSync, rmSync, type Stats, statSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, NotewellError } from "../../../../core/errors.js";
import type { Fields } from "../../../../core/json-fields.js";
import { transcriptFileMessages } from "./messages.js";

export interface Database {
  has(table: string): boolean;
  rows(query: string, value: string | number): Generator<Fields>;
  close(): void;
}

const MAX_COPY_ATTEMPTS = 5;

/** The result changes after any write to the file or, for a database, to its write-ahead log. */
export function stampOf(file: string): string {
  const [main, log] = [file, `${file}-wal`].map((each) => statSync(each, { throwIfNoEntry: false }));
  return stampFrom(main, log);
}

type Written = Pick<Stats, "size" | "mtimeMs">;

export function stampFrom(main: Written | undefined, log?: Written): string {
  return [main, log].map((each) => (each ? `${each.size} ${each.mtimeMs}` : "")).join();
}

/**
 * Opens a copy of the database. The agent may be writing to the original, and SQLite in WebAssembly cannot share its
 * locks, so opening the original could damage it.
 */
export async function openCopy(file: string, scratch: string): Promise<Database> {
  const copy = join(scratch, "copy.db");
  for (let attempt = 1, before = ""; before !== stampOf(file); attempt++) {
    if (attempt > MAX_COPY_ATTEMPTS) throw new NotewellError("unavailable", transcriptFileMessages.databaseBusy());
    before = stampOf(file);
    rmSync(`${copy}-wal`, { force: true });
    await copyFile(file, copy, constants.COPYFILE_FICLONE);
    if (existsSync(`${file}-wal`)) await copyFile(`${file}-wal`, `${copy}-wal`);
  }
  const { default: sqlite } = await import("node-sqlite3-wasm");
  const database = new sqlite.Database(copy);
  try {
    // Without shared memory, this is the only mode in which SQLite reads the write-ahead log.
    database.exec("PRAGMA locking_mode = EXCLUSIVE");
    const tables = new Set(database.all("SELECT name FROM sqlite_master").map(({ name }) => name));
    return {
      has: (table) => tables.has(table),
      *rows(query, value) {
        const statement = database.prepare(query);
        try {
          yield* statement.iterate([value]);
        } finally {
          statement.finalize();
        }
      },
      close: () => database.close(),
    };
  } catch (error) {
    database.close();
    throw new NotewellError("invalid", transcriptFileMessages.databaseDamaged({ cause: messageOf(error) }));
  }
}
