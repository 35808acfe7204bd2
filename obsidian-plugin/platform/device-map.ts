import type { App } from "obsidian";
import * as z from "zod/mini";

/** A small map in this device's local storage. When it is full, it drops the entry that was set longest ago. */
export class DeviceMap<Value> {
  private loaded: Map<string, Value> | undefined;

  constructor(
    private readonly app: App,
    private readonly key: string,
    private readonly value: z.ZodMiniType<Value>,
    private readonly size: number,
  ) {}

  private get entries(): Map<string, Value> {
    const saved = () => z.array(z.tuple([z.string(), this.value])).safeParse(this.app.loadLocalStorage(this.key)).data;
    return (this.loaded ??= new Map(saved()));
  }

  get(name: string): Value | undefined {
    return this.entries.get(name);
  }

  all(): [string, Value][] {
    return [...this.entries];
  }

  set(name: string, value: Value | undefined): void {
    if (!this.entries.delete(name) && value === undefined) return;
    if (value !== undefined) this.entries.set(name, value);
    if (this.entries.size > this.size) this.entries.delete(this.entries.keys().next().value!);
    try {
      this.app.saveLocalStorage(this.key, [...this.entries]);
    } catch {
      // Storage is full. The value still holds until Obsidian closes.
    }
  }

  rename(from: string, to: string): void {
    const value = this.get(from);
    if (value === undefined) return;
    this.entries.delete(from);
    this.set(to, value);
  }
}
