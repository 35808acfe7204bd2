import { statSync } from "node:fs";
import { join } from "node:path";
import type { z } from "zod";
import type { State, StateFile } from "../../kernel/ports/state.js";
import { readJsonIfValid, writeAtomically } from "./files.js";
import { toSavedJson } from "../../portable/saved-json.js";

/** The `State` port, with one JSON file for each record. The folder is looked up on first use. */
export function diskState(folder: () => string): State {
  return {
    open: <T extends object>(name: string, schema: z.ZodType<T>) => {
      let opened: JsonFile<T> | undefined;
      const file = () => (opened ??= new JsonFile(join(folder(), `${name}.json`), schema));
      return { read: () => file().read(), update: (change: (data: T) => void) => file().update(change) };
    },
  };
}

/** A record that another process may rewrite. A missing or damaged file reads as empty. */
export class JsonFile<T extends object> implements StateFile<T> {
  private known: { stamp: string; data: T } | undefined;

  constructor(
    private readonly file: string,
    private readonly schema: z.ZodType<T>,
  ) {}

  read(): T {
    const stamp = this.stamp();
    if (this.known?.stamp !== stamp) {
      this.known = { stamp, data: readJsonIfValid(this.file, this.schema) ?? this.schema.parse({}) };
    }
    return this.known.data;
  }

  update(change: (data: T) => void): void {
    const data = this.read();
    this.known = undefined;
    change(data);
    writeAtomically(this.file, toSavedJson(data), 0o600);
    this.known = { stamp: this.stamp(), data };
  }

  private stamp(): string {
    const stats = statSync(this.file, { throwIfNoEntry: false });
    return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
  }
}
