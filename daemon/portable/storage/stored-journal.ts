import type { Journal, JournalEntry } from "../../kernel/ports/journal.js";
import { entryFrom, storedEntry } from "../journal-entries.js";
import { toSavedJson } from "../saved-json.js";
import type { Storage } from "../storage.js";
import { parsedIfValid } from "./record-state.js";

/** The `Journal` port for a device with one engine, with one file for each entry. The files are read only once. */
export function storedJournal(storage: Storage): Journal {
  let loading: Promise<Map<string, string>> | undefined;

  async function load(): Promise<Map<string, string>> {
    const texts = new Map<string, string>();
    for (const name of (await storage.list("")).files.filter((each) => each.endsWith(".json"))) {
      texts.set(name.slice(0, -".json".length), new TextDecoder().decode(await storage.read(name)));
    }
    return texts;
  }

  /** After a failure, only the files can say what the journal holds. */
  async function withTexts<T>(use: (texts: Map<string, string>) => T | Promise<T>): Promise<T> {
    try {
      return await use(await (loading ??= load()));
    } catch (error) {
      loading = undefined;
      throw error;
    }
  }

  return {
    unfinished: () =>
      withTexts((texts) =>
        [...texts]
          .map(([id, text]) => entryFrom(id, parsedIfValid(text, storedEntry)))
          .sort((a, b) => a.place - b.place),
      ),
    save: (entry: JournalEntry) =>
      withTexts(async (texts) => {
        const text = toSavedJson(storedEntry.encode(entry));
        await storage.write(`${entry.id}.json`, new TextEncoder().encode(text));
        texts.set(entry.id, text);
      }),
    remove: (id) =>
      withTexts(async (texts) => {
        await storage.remove(`${id}.json`);
        texts.delete(id);
      }),
  };
}
