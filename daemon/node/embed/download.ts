import { createHash, randomUUID } from "node:crypto";
import { constants } from "node:fs";
import { mkdir, open, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Response } from "undici";
import { EmbeddingError } from "../../portable/embed/embedding-error.js";
import type { OnDownload } from "../../portable/embed/fetch-model.js";
import { embedMessages } from "../../portable/embed/messages.js";
import { request } from "../net/request.js";
import { isChecksum, matchesChecksum } from "./checksum.js";

export interface Download {
  url: URL;
  /** Holds this file's partial download, named after its version. The folder outlives the process. */
  folder: string;
  /** Used if the server gives no version of the file, because such a download cannot be resumed safely. */
  temporaryFolder: string;
  env: NodeJS.ProcessEnv;
  onDownload: OnDownload;
  signal?: AbortSignal | undefined;
}

const STALL_MS = 60_000;
const HEAD_TIMEOUT_MS = 10_000;
const MAX_REDIRECTS = 10;
const MAX_ATTEMPTS = 5;
/** Ranges and tags must refer to the file itself. */
const UNCOMPRESSED = { "accept-encoding": "identity" };

/** The partial download cannot be resumed, and has been removed. */
class StalePart extends EmbeddingError {}

/** Gives the path of the whole and checked file, or nothing if the server has none. */
export async function download(job: Download): Promise<string | undefined> {
  for (let attempt = 1; ; attempt++) {
    const before = await partIn(job.folder);
    job.signal?.throwIfAborted();
    try {
      return await transfer(job, before);
    } catch (error) {
      const hasAdvanced = ((await partIn(job.folder))?.size ?? 0) > (before?.size ?? 0);
      if (attempt === MAX_ATTEMPTS || !(hasAdvanced || error instanceof StalePart)) throw error;
    }
  }
}

interface Part {
  path: string;
  size: number;
}

async function partIn(folder: string): Promise<Part | undefined> {
  const [name] = (await readdir(folder).catch(() => [])).filter((each) => /^[0-9a-f]{16}$/.test(each));
  return name ? { path: join(folder, name), size: (await stat(join(folder, name))).size } : undefined;
}

async function transfer(job: Download, part: Part | undefined): Promise<string | undefined> {
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new EmbeddingError(embedMessages.stalled())), STALL_MS);
  const stop = () => stalled.abort(job.signal?.reason);
  job.signal?.addEventListener("abort", stop);
  // The last byte is requested again, because a finished file would give an empty range, which servers refuse.
  const offset = Math.max(0, (part?.size ?? 0) - 1);
  const headers = { ...UNCOMPRESSED, ...(offset > 0 && { range: `bytes=${offset}-` }) };
  try {
    return await followRedirects(job, { headers, signal: stalled.signal }, async (reply, version) => {
      if (reply.status === 404) return undefined;
      if (!reply.ok && !(part && reply.status === 416)) throw new Error(`HTTP ${reply.status}`);
      const { tag, checksum } = version.tag ? version : await versionByHead(job, reply.status !== 200);
      const folder = tag ? job.folder : job.temporaryFolder;
      const path = join(folder, tag ? createHash("sha256").update(tag).digest("hex").slice(0, 16) : randomUUID());
      const start = reply.status === 200 ? 0 : offset;
      const continues = path === part?.path && reply.headers.get("content-range")?.startsWith(`bytes ${offset}-`);
      if (part && (start > 0 ? !continues : path !== part.path)) {
        await rm(part.path, { force: true });
        if (start > 0) throw new StalePart(embedMessages.changedMeanwhile());
      }
      await mkdir(folder, { recursive: true });
      await save(reply, path, start, (done, total) => {
        timer.refresh();
        job.onDownload(done, total);
      });
      if (!checksum || (await matchesChecksum(path, checksum))) return path;
      await rm(path, { force: true });
      throw new (part ? StalePart : EmbeddingError)(embedMessages.badChecksum());
    });
  } finally {
    clearTimeout(timer);
    job.signal?.removeEventListener("abort", stop);
  }
}

/** Writes by position and never appends, so that two daemons that fetch the same version write the same bytes. */
async function save(reply: Response, path: string, start: number, onDownload: OnDownload): Promise<void> {
  const total = start + Number(reply.headers.get("content-length") ?? 0);
  const file = await open(path, constants.O_CREAT | constants.O_WRONLY);
  try {
    let done = start;
    for await (const chunk of (reply.body ?? []) as AsyncIterable<Uint8Array>) {
      for (let at = 0; at < chunk.length;) {
        at += (await file.write(chunk, at, chunk.length - at, done + at)).bytesWritten;
      }
      done += chunk.length;
      onDownload(done, Math.max(done, total));
    }
  } finally {
    await file.close();
  }
}

interface Version {
  /** It changes whenever the file does. */
  tag: string | undefined;
  checksum: string | undefined;
}

const NO_VERSION: Version = { tag: undefined, checksum: undefined };

/** Some mirrors give the version only on HEAD, which is where the hub's own client looks. Others do not support HEAD. */
function versionByHead(job: Download, isResuming: boolean): Promise<Version> {
  const init = { method: "HEAD" as const, headers: UNCOMPRESSED, signal: AbortSignal.timeout(HEAD_TIMEOUT_MS) };
  const version = followRedirects(job, init, (reply, found) => Promise.resolve(reply.ok ? found : NO_VERSION));
  // When resuming, a temporary failure is thrown, because "no version" would discard the partial download.
  return isResuming ? version : version.catch(() => NO_VERSION);
}

const tagIn = (reply: Response, header: string) => reply.headers.get(header)?.replace(/^W\/|"/g, "") || undefined;

/** Follows redirects. The checksum comes with the hub's redirect; the storage behind it has tags that only look like one. */
async function followRedirects<T>(
  { url, env }: Download,
  init: { method?: "HEAD"; headers: Record<string, string>; signal: AbortSignal },
  read: (reply: Response, version: Version) => Promise<T>,
): Promise<T> {
  let linked: string | undefined;
  for (let [hop, address] = [0, url]; hop <= MAX_REDIRECTS; hop++) {
    const outcome = await request(address, { ...init, env }, async (reply) => {
      linked ??= tagIn(reply, "x-linked-etag");
      const location = reply.status >= 300 && reply.status < 400 && reply.headers.get("location");
      if (location) return new URL(location, address);
      const tag = linked ?? tagIn(reply, "etag");
      const isFromHub = linked !== undefined || address.origin === url.origin || reply.headers.has("x-repo-commit");
      return { result: await read(reply, { tag, checksum: tag && isFromHub && isChecksum(tag) ? tag : undefined }) };
    });
    if (!(outcome instanceof URL)) return outcome.result;
    address = outcome;
  }
  throw new EmbeddingError(embedMessages.tooManyRedirects());
}
