import { GitConfigManager } from "isomorphic-git/managers";
import PQueue from "p-queue";
import { NotewellError } from "../../../core/errors.js";
import type { Storage } from "../../storage.js";
import type { BuiltInRepository } from "../repository.js";
import { bytesOf, textOf } from "./ids.js";
import { withLock } from "./lock.js";
import { objectMessages } from "./messages.js";

/** isomorphic-git's own types leave these untyped. It turns a few of the `core` settings into booleans and numbers. */
interface ParsedConfig {
  getall(key: string): Promise<(string | boolean | number)[]>;
  getSubsections(section: string): Promise<(string | null | undefined)[]>;
  set(key: string, value: string | undefined): Promise<void>;
  toString(): string;
}

export async function readConfig(storage: Storage): Promise<ParsedConfig> {
  const text = textOf(await storage.read("config"));
  return GitConfigManager.get({ fs: { read: () => Promise.resolve(text) } as never, gitdir: "" });
}

export function configIn(storage: Storage): BuiltInRepository["config"] {
  const writes = new PQueue({ concurrency: 1 });
  const getAll = async (key: string) => (await (await readConfig(storage)).getall(key)).map(String);
  async function write(key: string, value: string | undefined): Promise<true> {
    const config = await readConfig(storage);
    const before = config.toString();
    if (value !== undefined) await config.set(key, value);
    else for (let left = (await config.getall(key)).length; left > 0; left--) await config.set(key, undefined);
    if (config.toString() !== before) await storage.write("config", bytesOf(`${config.toString().trimEnd()}\n`));
    return true;
  }
  return {
    get: async (key) => (await getAll(key)).at(-1),
    getAll,
    subsections: async (section) =>
      [...new Set(await (await readConfig(storage)).getSubsections(section))].flatMap((name) => name ?? []),
    async set(key, value) {
      if (await writes.add(() => withLock(storage, "config", () => write(key, value)))) return;
      throw new NotewellError("unavailable", objectMessages.locked({ file: "config.lock" }));
    },
  };
}
