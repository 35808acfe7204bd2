import { concatBytes } from "@noble/hashes/utils.js";
import pTimeout from "p-timeout";
import { detailOf } from "../../../daemon/core/errors.js";
import { EmbeddingError } from "../../../daemon/portable/embed/embedding-error.js";
import type { OnDownload } from "../../../daemon/portable/embed/fetch-model.js";
import { embedMessages } from "../../../daemon/portable/embed/messages.js";
import { type AskForRange, inRanges } from "./in-ranges.js";
import { meaningMessages } from "./messages.js";
import { type ModelDatabase, PIECE_BYTES, type StoredFile } from "./model-database.js";

const STALL_MS = 60_000;

export interface Download {
  url: string;
  /** Used if the server refuses `fetch`. */
  askForRange: AskForRange;
  database: ModelDatabase;
  path: string;
  /** The file's checksum, if it is pinned. A browser often may not read the server's own tag. */
  version: string | undefined;
  signal: AbortSignal;
  onDownload: OnDownload;
}

/** Streams a file into the database, from where an earlier try stopped. It gives false if the server has no such file. */
export async function download(job: Download): Promise<boolean> {
  const stored = await job.database.stat(job.path);
  if (stored?.isWhole) {
    job.onDownload(stored.size, stored.size);
    return true;
  }
  job.signal.throwIfAborted();
  return transfer(job, stored?.version ? stored : undefined);
}

async function transfer(job: Download, part: StoredFile | undefined): Promise<boolean> {
  const ending = new AbortController();
  const stop = () => ending.abort(job.signal.reason);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const expectMore = () => {
    clearTimeout(timer);
    timer = setTimeout(() => ending.abort(new EmbeddingError(embedMessages.stalled())), STALL_MS);
  };
  job.signal.addEventListener("abort", stop);
  try {
    expectMore();
    const reply = await fetch(job.url, {
      headers: part ? { range: `bytes=${part.size}-` } : {},
      signal: ending.signal,
      cache: "no-store",
      credentials: "omit",
      referrerPolicy: "no-referrer",
    }).catch(() => {
      ending.signal.throwIfAborted();
      const ask: AskForRange = (...given) =>
        pTimeout(job.askForRange(...given), { milliseconds: Infinity, signal: ending.signal });
      return inRanges(ask, part?.size ?? 0);
    });
    if (reply.status === 404) return false;
    const version = job.version ?? reply.headers.get("etag") ?? undefined;
    const continues = reply.status === 206;
    if (part && (reply.status === 416 || (continues && version !== part.version))) {
      ending.abort();
      return await transfer(job, undefined);
    }
    if (!reply.ok || !reply.body) throw new Error(`HTTP ${reply.status}`);
    const start = continues && part ? part.size : 0;
    const total = start + Number(reply.headers.get("content-length") ?? 0);
    await save(job, reply.body, { size: start, isWhole: false, version }, (done) => {
      expectMore();
      job.onDownload(done, Math.max(done, total));
    });
    return true;
  } finally {
    clearTimeout(timer);
    job.signal.removeEventListener("abort", stop);
    ending.abort();
  }
}

async function save(
  { database, path }: Download,
  body: ReadableStream<Uint8Array>,
  file: StoredFile,
  onBytes: (done: number) => void,
): Promise<void> {
  // Safari cannot iterate over a stream.
  const reader = body.getReader();
  const chunks: Uint8Array[] = [];
  let size = file.size;
  while (!file.isWhole) {
    const { value, done } = await reader.read();
    if (value) chunks.push(value);
    onBytes((size += value?.length ?? 0));
    if (!done && size - file.size < PIECE_BYTES) continue;
    file = { ...file, size, isWhole: done };
    await database.append(path, concatBytes(...chunks.splice(0)), file).catch((error: unknown) => {
      throw new EmbeddingError(meaningMessages.noRoom({ cause: detailOf(error) }));
    });
  }
}
