import type { DisplayText } from "../../core/i18n.js";
import type { Catalog } from "../../core/index/catalog.js";
import { isWithin, type VaultPath } from "../../core/vault/paths.js";
import type { FileToIndex } from "../ports/index-workers.js";
import type { NoteSource } from "../ports/note-source.js";
import { stampOf } from "./batches.js";

export interface StaleFiles {
  /** The files that are new, or differ from the index. */
  changed: FileToIndex[];
  removed: VaultPath[];
  /** What could not be listed, and why. */
  problems: Map<VaultPath, DisplayText>;
}

let scans = 0;

/** Compares some files or folders with the index. Only the differences are kept, so a sweep takes little memory. */
export async function findStaleFiles(
  source: Pick<NoteSource, "scan">,
  { files }: Catalog,
  scopes: VaultPath[],
  isSearched: (path: VaultPath) => boolean,
): Promise<StaleFiles> {
  const changed = new Map<VaultPath, FileToIndex>();
  const problems = new Map<VaultPath, DisplayText>();
  const folders: VaultPath[] = [];
  const scan = ++scans;
  for (const scope of scopes) {
    let isSameFile = false;
    const unlisted = await source.scan(scope, (path, found) => {
      const [known, file] = [files.get(path), { path, found, isSearched: isSearched(path) }];
      if (known) known.lastScan = scan;
      if (known?.stamp !== stampOf(file)) changed.set(path, file);
      isSameFile = known !== undefined && path === scope;
    });
    for (const [path, problem] of unlisted) problems.set(path, problem);
    if (!isSameFile) folders.push(scope);
  }
  const removed: VaultPath[] = [];
  for (const { path, lastScan } of folders.length > 0 ? files.values() : []) {
    if (lastScan !== scan && folders.some((folder) => isWithin(path, folder))) removed.push(path);
  }
  return { changed: [...changed.values()], removed, problems };
}
