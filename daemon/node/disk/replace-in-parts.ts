import { closeSync, openSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { statOf, uniqueName, renameWhenFree } from "./files.js";

const ABANDONED_MS = 10 * 60_000;

/** Like `writeAtomically`, for a cache file that is too large to hold in memory. It is flushed only if `write` does so. */
export function replaceInParts(file: string, write: (descriptor: number) => void): void {
  removeAbandoned(file);
  const temporary = `${file}.${uniqueName()}.tmp`;
  try {
    const descriptor = openSync(temporary, "wx");
    try {
      write(descriptor);
    } finally {
      closeSync(descriptor);
    }
    if (statOf(file)?.isDirectory()) rmSync(file, { recursive: true });
    renameWhenFree(temporary, file);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** A process that was killed while writing leaves a large file behind. */
function removeAbandoned(file: string): void {
  for (const name of readdirSync(dirname(file))) {
    if (!name.startsWith(`${basename(file)}.`) || !name.endsWith(".tmp")) continue;
    const left = join(dirname(file), name);
    if (Date.now() - (statOf(left)?.mtimeMs ?? Infinity) > ABANDONED_MS) rmSync(left, { force: true });
  }
}
