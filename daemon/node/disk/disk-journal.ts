import * as z from "zod";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { savedText } from "../../core/schemas.js";
import { DAMAGED_ACTION, type Journal, type JournalEntry } from "../../kernel/ports/journal.js";
import { flushFolder, readJsonIfValid, writeAtomically } from "./files.js";
import { toSavedJson } from "../../portable/saved-json.js";

const bytes = z
  .codec(z.string(), z.custom<Uint8Array>(), {
    decode: (text) => Buffer.from(text, "base64"),
    encode: (content) => Buffer.from(content).toString("base64"),
  })
  .optional();

const stored = z.object({
  id: z.string().regex(/^\w+$/),
  askedAt: z.number(),
  place: z.number(),
  request: z.looseObject({ action: z.string() }),
  writing: z.array(z.object({ path: z.string(), before: bytes, after: bytes })).optional(),
  problem: savedText.optional(),
});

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
    const saved = stored.encode(entry);
    writeAtomically(file, toSavedJson(saved), 0o600);
    if (isNew) flushFolder(folder);
  }

  async remove(id: string): Promise<void> {
    rmSync(join(await this.folder(), `${id}.json`), { force: true });
  }
}

function readEntry(file: string): JournalEntry | undefined {
  const saved = readJsonIfValid(file, stored);
  if (saved) {
    const { writing, ...entry } = saved;
    const edits = writing?.map(({ path, before, after }) => ({ path, before, after }));
    return { ...entry, writing: edits };
  }
  // `status` reads without the lock, so another process may just have finished the entry.
  if (!existsSync(file)) return undefined;
  return { id: basename(file, ".json"), askedAt: 0, place: 0, request: { action: DAMAGED_ACTION } };
}
