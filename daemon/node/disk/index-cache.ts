import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { SegmentFile } from "../../core/index/segment.js";
import { MEGABYTE } from "../../core/limits.js";
import type { IndexStore } from "../../kernel/ports/index-store.js";
import { statOf } from "./files.js";
import type { VaultFolder } from "./vault-folder.js";

const FOLDER = ".notewell/cache";
const SEGMENT = /^index-(.+)\.bin$/;
/** Any other file of the index was left by a write that was cut short, or by an earlier format. */
const LEFTOVER = /^index[-.]/;
const ABANDONED_MS = 10 * 60_000;

const fileNameOf = (segment: string) => `index-${segment}.bin`;

/** Keeps each segment in a file. Nothing is flushed, because a checksum finds what a power cut has lost. */
export function indexCache(vault: VaultFolder): IndexStore {
  return {
    maxSegmentSize: 32 * MEGABYTE,

    async list() {
      const folder = vault.fileOf(FOLDER);
      const names = await readdir(folder);
      for (const name of names.filter((each) => LEFTOVER.test(each) && !SEGMENT.test(each))) {
        const isAbandoned = Date.now() - (statOf(join(folder, name))?.mtimeMs ?? 0) > ABANDONED_MS;
        if (isAbandoned) await rm(join(folder, name), { force: true }).catch(() => undefined);
      }
      return names.flatMap((name) => SEGMENT.exec(name)?.[1] ?? []);
    },

    open: (name) => Promise.resolve().then(() => openSegment(vault.fileOf(`${FOLDER}/${fileNameOf(name)}`))),

    async write(name, bytes) {
      const file = join(vault.untracked("cache"), fileNameOf(name));
      try {
        await writeFile(`${file}.tmp`, bytes, { flag: "wx" });
        await rename(`${file}.tmp`, file);
      } finally {
        await rm(`${file}.tmp`, { force: true });
      }
    },

    remove: async (name) => rm(join(vault.fileOf(FOLDER), fileNameOf(name)), { force: true, recursive: true }),
  };
}

/**
 * The file stays open, so it can still be read after another process has deleted it. Reads are synchronous, because
 * they are small and many, and a trip through the thread pool would take ten times as long.
 */
function openSegment(file: string): SegmentFile {
  let descriptor: number | undefined = openSync(file, "r");
  const { size } = fstatSync(descriptor);
  const read = (start: number, length: number) => {
    if (descriptor === undefined) throw new Error("it is closed");
    const bytes = new Uint8Array(Math.max(0, Math.min(length, size - start)));
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
  };
  return {
    read: (start, length) => new Promise((resolve) => resolve(read(start, length))),
    close() {
      if (descriptor !== undefined) closeSync(descriptor);
      descriptor = undefined;
    },
  };
}
