import { hexToBytes } from "@noble/hashes/utils.js";
import type { Entry, PathChange, TreeEdits } from "../../../core/merge/tree.js";
import type { TreeEntry } from "../repository.js";
import { bytesOf, EMPTY_TREE, type GitObject, idOf, joinBytes } from "./ids.js";
import { badName } from "./messages.js";
import { bytesOfName, partsOf, pathIn } from "./names.js";
import { FOLDER_MODE, TreeCursor } from "./tree-format.js";

export type ReadTree = (id: string) => Promise<Uint8Array>;

/** The files that differ between two trees, in git's order. */
export async function diffTrees(
  read: ReadTree,
  from: string,
  to: string,
  folder = "",
  changes = new Map<string, PathChange>(),
): Promise<Map<string, PathChange>> {
  if (from === to) return changes;
  const [old, next] = [new TreeCursor(await read(from)), new TreeCursor(await read(to))];
  while (!old.isDone || !next.isDone) {
    const isSame = old.isSameAs(next);
    const order = isSame ? 0 : old.compare(next);
    if (!isSame) {
      const [before, after] = [order <= 0 ? old.entry() : undefined, order >= 0 ? next.entry() : undefined];
      const { name, mode } = (before ?? after)!;
      const path = pathIn(folder, name);
      const file = (entry?: TreeEntry): Entry | undefined => entry && { mode: entry.mode, id: entry.id, path };
      if (mode === FOLDER_MODE) await diffTrees(read, before?.id ?? EMPTY_TREE, after?.id ?? EMPTY_TREE, path, changes);
      else if (before?.id !== after?.id || before?.mode !== after?.mode) {
        changes.set(path, { before: file(before), after: file(after) });
      }
    }
    if (order <= 0) old.next();
    if (order >= 0) next.next();
  }
  return changes;
}

function entryNamed(tree: Uint8Array, name: string): TreeEntry | undefined {
  const bytes = bytesOfName(name);
  for (const cursor = new TreeCursor(tree); !cursor.isDone; cursor.next()) {
    if (cursor.hasName(bytes)) return cursor.entry();
  }
  return undefined;
}

/** The file or folder at a path. The empty path is the tree itself. */
export async function entryAt(read: ReadTree, tree: string, path: string): Promise<TreeEntry | undefined> {
  let entry: TreeEntry | undefined = { name: "", mode: FOLDER_MODE, id: tree };
  for (const part of partsOf(path)) {
    if (part !== "" && part !== ".") {
      entry = entry?.mode === FOLDER_MODE ? entryNamed(await read(entry.id), part) : undefined;
    }
  }
  return entry;
}

interface FolderEdits {
  files: Map<string, Entry | undefined>;
  folders: Map<string, FolderEdits>;
}

function byFolder(edits: TreeEdits): FolderEdits {
  const top: FolderEdits = { files: new Map(), folders: new Map() };
  for (const [path, entry] of edits) {
    const parts = partsOf(path);
    if (entry && parts.some((part) => /^(?:\.{0,2}|\.git)$|\0/i.test(part))) throw badName(path);
    let folder = top;
    for (const part of parts.slice(0, -1)) {
      if (!folder.folders.has(part)) folder.folders.set(part, { files: new Map(), folders: new Map() });
      folder = folder.folders.get(part)!;
    }
    folder.files.set(parts.at(-1)!, entry);
  }
  return top;
}

/** Splices entries into a tree. The others keep their bytes. */
function withEntries(tree: Uint8Array, isReplaced: (name: string) => boolean, added: TreeEntry[]): Uint8Array {
  const waiting = added
    .map(({ mode, name, id }) => [bytesOf(`${mode} `), bytesOfName(name), Uint8Array.of(0), hexToBytes(id)])
    .map((parts) => new TreeCursor(joinBytes(parts)))
    .sort((a, b) => b.compare(a));
  const parts: Uint8Array[] = [];
  for (const old = new TreeCursor(tree); ; old.next()) {
    while (waiting.length > 0 && waiting.at(-1)!.compare(old) < 0) parts.push(waiting.pop()!.bytes);
    if (old.isDone) return joinBytes(parts);
    if (!isReplaced(old.name())) parts.push(tree.subarray(old.start, old.end));
  }
}

/**
 * Applies edits to a tree, and adds the new trees to `made`. As in git, deletions go first, a file and a folder replace
 * each other, and a folder that is left empty goes.
 */
export function editTree(read: ReadTree, tree: string, edits: TreeEdits, made: Map<string, GitObject>) {
  const edit = async (id: string, { files, folders }: FolderEdits): Promise<string> => {
    const old = made.get(id)?.bytes ?? (await read(id));
    const changed = new Map<string, Entry | undefined>(files);
    for (const [name, inside] of folders) {
      if (files.get(name)) continue;
      const present = files.has(name) ? undefined : entryNamed(old, name);
      const isFolder = present?.mode === FOLDER_MODE;
      const next = await edit(isFolder ? present.id : EMPTY_TREE, inside);
      if (next !== EMPTY_TREE) changed.set(name, { mode: FOLDER_MODE, id: next });
      else if (isFolder) changed.set(name, undefined);
    }
    const added = [...changed].flatMap(([name, entry]) => (entry ? { name, mode: entry.mode, id: entry.id } : []));
    const object: GitObject = { type: "tree", bytes: withEntries(old, (name) => changed.has(name), added) };
    const next = idOf(object);
    if (next !== id && next !== EMPTY_TREE) made.set(next, object);
    return next;
  };
  return edits.size === 0 ? Promise.resolve(tree) : edit(tree, byFolder(edits));
}
