import * as z from "zod";
import type { State } from "../../kernel/ports/state.js";
import { fromSavedJson, toSavedJson } from "../saved-json.js";
import type { Storage } from "../storage.js";

export function parsedIfValid<T>(text: string | undefined, schema: z.core.$ZodType<T>): T | undefined {
  try {
    return text === undefined ? undefined : z.safeParse(schema, fromSavedJson(text)).data;
  } catch {
    return undefined;
  }
}

/** The `State` port where storage is slow to answer: records are held in memory, and saved just after each update. */
export class RecordState implements State {
  /** Why the last save failed, if it did. */
  failure: unknown;
  private readonly unsaved = new Set<string>();
  private saving: Promise<void> = Promise.resolve();

  constructor(
    private readonly texts: Map<string, string>,
    private readonly write: (name: string, text: string) => Promise<void>,
  ) {}

  /** The records that a folder holds, one in each file. */
  static async in(storage: Storage): Promise<RecordState> {
    const names = (await storage.list("")).files.filter((name) => name.endsWith(".json"));
    const read = async (file: string) => [nameOf(file), new TextDecoder().decode(await storage.read(file))] as const;
    const write = (name: string, text: string) => storage.write(fileOf(name), new TextEncoder().encode(text));
    return new RecordState(new Map(await Promise.all(names.map(read))), write);
  }

  open<T extends object>(name: string, schema: z.ZodType<T>) {
    let known: { text: string | undefined; data: T } | undefined;
    const read = () => {
      const text = this.texts.get(name);
      if (!known || known.text !== text) known = { text, data: parsedIfValid(text, schema) ?? schema.parse({}) };
      return known.data;
    };
    const update = (change: (data: T) => void) => {
      const data = read();
      known = undefined;
      change(data);
      known = { text: toSavedJson(data), data };
      if (known.text === this.texts.get(name)) return;
      this.texts.set(name, known.text!);
      // A record that changes again moves to the end, so that records are saved in the order of their updates.
      this.unsaved.delete(name);
      this.unsaved.add(name);
      this.save().catch(() => undefined);
    };
    return { read, update };
  }

  /** Resolves once every update so far would survive a crash. */
  save(): Promise<void> {
    return (this.saving = this.saving.catch(() => undefined).then(() => this.saveAll()));
  }

  private async saveAll(): Promise<void> {
    for (const name of [...this.unsaved]) {
      this.unsaved.delete(name);
      try {
        await this.write(name, this.texts.get(name)!);
        this.failure = undefined;
      } catch (error) {
        this.unsaved.add(name);
        this.failure = error;
        throw error;
      }
    }
  }
}

/** All records are in one folder, so that one listing finds them. */
const fileOf = (name: string) => `${name.replaceAll("/", "+")}.json`;
const nameOf = (file: string) => file.slice(0, -".json".length).replaceAll("+", "/");

/** Each write waits for the records that were updated before it, so a crash leaves what a synchronous `State` would. */
export function afterRecords(state: RecordState, storage: Storage): Storage {
  return {
    ...storage,
    write: (path, bytes) => state.save().then(() => storage.write(path, bytes)),
    remove: (path) => state.save().then(() => storage.remove(path)),
    ...(storage.append && { append: (path, bytes) => state.save().then(() => storage.append!(path, bytes)) }),
  };
}
