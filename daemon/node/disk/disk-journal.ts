import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Journal, JournalEntry } from "../../kernel/ports/journal.js";
import { entryFrom, storedEntry } from "../../portable/journal-entries.js";
import { flushFolder, readJsonIfValid, writeAtomically } from "./files.js";
import { toSavedJson } from "../../portable/saved-json.js";

/** The `Journal` port, with one file for each entry. */
export class DiskJournal implements Journal {
  constructor(private readonly folder: () => Promise<string>) {}

  async unfinished(): Promise<JournalEntry[]> {
    const folder = await this.folder();
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
    return names.flatMap((name) => readEntry(join(folder, name)) ?? []).sort((a, b) => a.place - b.place);
  }

  async save(entry: JournalEntry): Promise<void> {
    const folder = await this.folder();
    const file = join(folder, `${entry.id}.json`);
    const isNew = !existsSync(file);
    const saved = storedEntry.encode(entry);
    writeAtomically(file, toSavedJson(saved), 0o600);
    if (isNew) flushFolder(folder);
  }

  async remove(id: string): Promise<void> {
    rmSync(join(await this.folder(), `${id}.json`), { force: true });
  }
}

function readEntry(file: string): JournalEntry | undefined {
  const saved = readJsonIfValid(file, storedEntry);
  // `status` reads without the lock, so another process may just have finished the entry.
  return saved || existsSync(file) ? entryFrom(basename(file, ".json"), saved) : undefined;
}
