import { createWriteStream, existsSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../core/refusal.js";

export const DEFAULT_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2";

export interface ModelChoice {
  /** A hub name such as `owner/model`, or a folder. */
  name: string;
  hub: string;
  cacheFolder: string;
}

export type OnDownload = (done: number, total: number) => void;

/** Gives the local path of one of a model's files, or nothing if the model has no such file. */
export type ModelSource = (file: string) => Promise<string | undefined>;

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const STALL_MS = 60_000;

export function localFolderOf({ name }: ModelChoice): string | undefined {
  return statSync(name, { throwIfNoEntry: false })?.isDirectory() ? resolve(name) : undefined;
}

export function sourceOf(choice: ModelChoice, downloads: string, onDownload: OnDownload): ModelSource {
  const folder = localFolderOf(choice);
  if (folder) return (file) => Promise.resolve(existsSync(join(folder, file)) ? join(folder, file) : undefined);
  if (!HUB_NAME.test(choice.name)) throw new Error("it is neither a folder nor a hub name like owner/model");
  return async (file) => {
    const url = `${choice.hub.replace(/\/$/, "")}/${choice.name}/resolve/main/${file}`;
    const target = join(downloads, file);
    try {
      return (await download(url, target, onDownload)) ? target : undefined;
    } catch (error) {
      const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      throw new Error(`${file} could not be downloaded from ${choice.hub} (${cause})`, { cause: error });
    }
  };
}

async function download(url: string, target: string, onDownload: OnDownload): Promise<boolean> {
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new Error("no answer for a minute")), STALL_MS);
  try {
    const reply = await fetch(url, { signal: stalled.signal });
    if (!reply.ok || !reply.body) {
      await reply.body?.cancel();
      if (reply.status === 404) return false;
      throw new Error(`HTTP ${reply.status}`);
    }
    const total = Number(reply.headers.get("content-length") ?? 0);
    await mkdir(dirname(target), { recursive: true });
    const counted = async function* (chunks: AsyncIterable<Uint8Array>) {
      let done = 0;
      for await (const chunk of chunks) {
        timer.refresh();
        done += chunk.length;
        onDownload(done, Math.max(done, total));
        yield chunk;
      }
    };
    await pipeline(counted(reply.body), createWriteStream(target));
    return true;
  } finally {
    clearTimeout(timer);
  }
}
