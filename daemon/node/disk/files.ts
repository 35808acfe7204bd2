import { createHash, randomBytes } from "node:crypto";
import {
  closeSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { dirname, sep } from "node:path";
import { codeOf } from "../../core/system-errors.js";
import { fromSavedJson } from "../../portable/saved-json.js";

export function isMissing(error: unknown): boolean {
  return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
}

export function readIfThere(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Does not follow a symbolic link. It returns nothing for a file that is missing or cannot be reached. */
export function statOf(file: string): Stats | undefined {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}

/** Puts `/` between folders, on Windows too. */
export const withSlashes = (path: string) => path.split(sep).join("/");

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** Returns nothing for a missing or damaged file, so use it only for state that can be rebuilt. */
export function readJsonIfValid<T>(file: string, schema: { parse(data: unknown): T }): T | undefined {
  try {
    return schema.parse(fromSavedJson(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}

export function uniqueName(): string {
  return randomBytes(8).toString("hex");
}

/** On Windows, a virus scanner, the search indexer or a sync client holds a file for a moment after it is written. */
const RENAME_WAITS_MS = [5, 10, 25, 50, 100, 200, 400];
const HELD_OPEN = new Set(["EBUSY", "EPERM", ...(process.platform === "win32" ? ["EACCES"] : [])]);

/** Renames a file, and tries again for most of a second while another program has it open. */
export function renameWhenFree(from: string, to: string): void {
  for (const ms of RENAME_WAITS_MS) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!HELD_OPEN.has(codeOf(error) ?? "")) throw error;
      // The wait blocks, because no other task may run between the steps of a swap. Obsidian's workers have no shared
      // memory to sleep on.
      for (const end = performance.now() + ms; performance.now() < end;);
    }
  }
  renameSync(from, to);
}

/** Creates the file, and does not return until its bytes would survive a power cut. */
export function writeNewFile(file: string, content: string | Uint8Array, mode?: number): void {
  const descriptor = openSync(file, "wx", mode);
  try {
    writeFileSync(descriptor, content);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Makes the names in a folder survive a power cut. Windows, and some network disks, have no such call. */
export function flushFolder(folder: string): void {
  let descriptor: number | undefined;
  try {
    fsyncSync((descriptor = openSync(folder, "r")));
  } catch {
    // The file's own bytes have been flushed, which is all that such a system offers.
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Captures the vault's folder from the path of something that Notewell keeps in it, outside git's history. */
const KEPT_IN_VAULT = /^(.+?)[\\/](?:\.git[\\/]notewell|\.notewell[\\/](?:cache|run|originals|local))(?:[\\/]|$)/;

/**
 * Makes a folder and those above it, but throws if that would include a vault's own. A late write to a vault that was
 * moved would otherwise leave an empty one in its old place, which the daemon would go on serving.
 */
export function makeFolder(folder: string): void {
  const vault = KEPT_IN_VAULT.exec(folder)?.[1];
  if (vault !== undefined) statSync(vault);
  mkdirSync(folder, { recursive: true });
}

/** Identifies a file or folder across renames on one disk. The creation time guards against a reused inode number. */
export const identityOf = ({ ino, birthtimeMs }: Stats) => `${ino} ${birthtimeMs}`;

/**
 * Writes Notewell's own state so that a reader sees the old file or the new one, never a part. The write-file-atomic
 * package would not do: it follows a symbolic link at the target, and does not notice a short write on a full disk.
 */
export function writeAtomically(file: string, content: string | Uint8Array, mode?: number): void {
  makeFolder(dirname(file));
  const temporary = `${file}.${uniqueName()}.tmp`;
  try {
    writeNewFile(temporary, content, mode);
    renameWhenFree(temporary, file);
  } finally {
    rmSync(temporary, { force: true });
  }
}
