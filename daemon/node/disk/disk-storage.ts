import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Listing, Storage } from "../../portable/storage.js";
import { isMissing, readIfThere, writeAtomically } from "./files.js";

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

/** The built-in git's `Storage` on a real folder. */
export function diskStorage(root: string): Storage {
  const soon = <T>(call: () => T) => Promise.resolve().then(call);
  return {
    read: (path) => soon(() => readIfThere(join(root, path))),
    write: (path, bytes) => soon(() => writeAtomically(join(root, path), bytes)),
    remove: (path) => soon(() => rmSync(join(root, path), { force: true })),
    list: (folder) => soon(() => listFolder(join(root, folder))),
  };
}
