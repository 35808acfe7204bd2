import {
  appendFileSync,
  closeSync,
  fstatSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../../core/system-errors.js";
import type { Listing, Storage } from "../../portable/storage.js";
import { isMissing, readIfThere, renameWhenFree, uniqueName, writeNewFile } from "./files.js";

export function listFolder(folder: string): Listing {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return {
      files: entries.filter((entry) => entry.isFile()).map(({ name }) => name),
      folders: entries.filter((entry) => entry.isDirectory()).map(({ name }) => name),
    };
  } catch (error) {
    if (isMissing(error)) return { files: [], folders: [] };
    throw error;
  }
}

function readRange(file: string, start: number, end: number | undefined): Uint8Array | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const bytes = new Uint8Array(Math.max(0, (end ?? fstatSync(descriptor).size) - start));
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function withFolder(file: string): string {
  mkdirSync(dirname(file), { recursive: true });
  return file;
}

/** Git would take a file that a crash left beside a ref for a branch, unless its name ends as a lock's does. */
function viaTemporary(file: string, bytes: Uint8Array, place: (temporary: string, file: string) => void): void {
  const temporary = `${withFolder(file)}.${uniqueName()}.lock`;
  try {
    writeNewFile(temporary, bytes);
    place(temporary, file);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** The file is linked into place, because a lock that a crash left empty would look like another program's. */
function create(file: string, bytes: Uint8Array): boolean {
  try {
    try {
      viaTemporary(file, bytes, linkSync);
    } catch {
      // Some file systems have no hard links.
      writeFileSync(file, bytes, { flag: "wx" });
    }
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** The built-in git's `Storage` on a real folder. */
export function diskStorage(root: string): Storage {
  const soon = <T>(call: () => T) => Promise.resolve().then(call);
  return {
    read: (path) => soon(() => readIfThere(join(root, path))),
    write: (path, bytes) => soon(() => viaTemporary(join(root, path), bytes, renameWhenFree)),
    remove: (path) => soon(() => rmSync(join(root, path), { force: true })),
    readRange: (path, start, end) => soon(() => readRange(join(root, path), start, end)),
    append: (path, bytes) => soon(() => appendFileSync(withFolder(join(root, path)), bytes)),
    create: (path, bytes) => soon(() => create(join(root, path), bytes)),
    list: (folder) => soon(() => listFolder(join(root, folder))),
  };
}
