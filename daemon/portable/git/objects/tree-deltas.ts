import { zlibSync } from "fflate";
import { writeDelta } from "./delta.js";
import { deltaEntry, inflateEntry, type PackEntries, parseEntry } from "./pack-format.js";
import { TreeCursor } from "./tree-format.js";

const MIN_TREE_BYTES = 2000;
/** About so many large folders are changed in turn. */
const MAX_BASES = 8;
/** A tree that differs by more than this share stays whole, and is a better base for those that follow. */
const MAX_NEW_SHARE = 0.05;

function treeDelta(base: Uint8Array, tree: Uint8Array): Uint8Array | undefined {
  const parts: Parameters<typeof writeDelta>[2] = [];
  let newBytes = 0;
  for (const [old, next] = [new TreeCursor(base), new TreeCursor(tree)]; !next.isDone; next.next()) {
    while (old.compare(next) < 0) old.next();
    const last = parts.at(-1);
    if (!old.isSameAs(next)) {
      if ((newBytes += next.end - next.start) > tree.length * MAX_NEW_SHARE) return undefined;
      parts.push(tree.subarray(next.start, next.end));
    } else if (last && "end" in last && last.end === old.start) last.end = old.end;
    else parts.push({ start: old.start, end: old.end });
  }
  return writeDelta(base.length, tree.length, parts);
}

/**
 * Each commit in a folder of thousands of notes makes a new copy of its listing. This stores such copies as deltas. Their
 * bases stay whole, so no chain of deltas can loop.
 */
export function withTreeDeltas(entries: PackEntries): PackEntries {
  const large = [...entries].flatMap(([id, stored]) => {
    const entry = parseEntry(stored);
    return entry.type === "tree" && entry.size >= MIN_TREE_BYTES ? { id, entry } : [];
  });
  if (large.length < 2) return entries;
  const shrunk = new Map(entries);
  const bases: { id: string; tree: Uint8Array }[] = [];
  for (const { id, entry } of large) {
    const tree = inflateEntry(entry);
    const isShrunk = bases.some((base) => {
      const delta = treeDelta(base.tree, tree);
      return delta && shrunk.set(id, deltaEntry(base.id, { size: delta.length, compressed: zlibSync(delta) }));
    });
    if (!isShrunk && bases.unshift({ id, tree }) > MAX_BASES) bases.pop();
  }
  return shrunk;
}
