import { SUBMODULE_MODE } from "../../../core/merge/tree.js";
import { FOLDER_MODE } from "../objects/tree-format.js";
import type { ObjectStore, TreeEntry } from "../repository.js";

export const isBlob = ({ mode }: { mode: string }) => mode !== FOLDER_MODE && mode !== SUBMODULE_MODE;

export interface Walked {
  trees: Map<string, TreeEntry[]>;
  /** From id to file name. */
  blobs: Map<string, string>;
}

/** The trees and blobs at and below a tree. It passes over any that `isWanted` turns down, with all that is below it. */
export async function walkTree(
  objects: ObjectStore,
  root: string,
  isWanted: (id: string, isTree: boolean) => boolean = () => true,
): Promise<Walked> {
  const found: Walked = { trees: new Map(), blobs: new Map() };
  for (const waiting = [root]; waiting.length > 0;) {
    const id = waiting.pop()!;
    if (found.trees.has(id) || !isWanted(id, true)) continue;
    const entries = await objects.readTree(id);
    found.trees.set(id, entries);
    for (const entry of entries) {
      if (entry.mode === FOLDER_MODE) waiting.push(entry.id);
      else if (isBlob(entry) && isWanted(entry.id, false)) found.blobs.set(entry.id, entry.name);
    }
  }
  return found;
}
