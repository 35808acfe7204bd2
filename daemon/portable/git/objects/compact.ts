import type { Storage } from "../../storage.js";
import { idOf } from "./ids.js";
import { listLoose, loosePath, parseLoose } from "./loose.js";
import { entriesOfPack, type PackEntries, wholeEntry } from "./pack-format.js";
import type { Pack, Packs } from "./packs.js";
import { withTreeDeltas } from "./tree-deltas.js";

/** A phone reads a pack whole, so joined packs stay small. */
const MAX_JOINED_BYTES = 4_000_000;
const MAX_SMALL_PACKS = 12;
const MAX_LOOSE = 200;

const sizeOf = (pack: Pack) => pack.size ?? pack.index.lastOffset;

/** The packs that may be joined, smallest first. Those that git keeps other records about are left to git. */
export function smallPacks({ all, files }: Packs): Pack[] {
  if ([...files].some((file) => file.includes("multi-pack-index"))) return [];
  const isGits = ({ path }: Pack) => ["keep", "bitmap", "mtimes"].some((kind) => files.has(`${path}.${kind}`));
  return all
    .filter((pack) => sizeOf(pack) < MAX_JOINED_BYTES / 2 && !isGits(pack))
    .sort((a, b) => sizeOf(a) - sizeOf(b));
}

function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** No object is dropped, and a pack is removed only when the one that replaces it is stored. */
export async function joinPacks(packs: Packs): Promise<void> {
  await packs.refresh();
  const waiting = smallPacks(packs);
  if (waiting.length <= MAX_SMALL_PACKS) return;
  while (waiting.length > 1) {
    const parts: PackEntries[] = [];
    const joined: Pack[] = [];
    for (let total = 0; waiting.length > 0 && total + sizeOf(waiting[0]!) <= MAX_JOINED_BYTES;) {
      const pack = waiting.shift()!;
      const bytes = await packs.contentOf(pack);
      const found =
        bytes && bytes.length < MAX_JOINED_BYTES / 2 && unlessDamaged(() => entriesOfPack(bytes, pack.index));
      if (!found) continue;
      // The largest goes first, so that the bases of its deltas stay whole and their chains stay short.
      parts.unshift(found);
      joined.push(pack);
      total += bytes.length;
    }
    if (joined.length < 2) continue;
    // The first copy of an object wins, so no delta leads into a later pack, and none can loop.
    const entries: PackEntries = new Map();
    for (const part of parts) for (const [id, entry] of part) if (!entries.has(id)) entries.set(id, entry);
    const isPromisor = joined.some(({ path }) => packs.files.has(`${path}.promisor`));
    const added = await packs.add(withTreeDeltas(entries), isPromisor);
    for (const pack of joined) if (pack.path !== added.path) await packs.remove(pack);
  }
}

export async function packLoose(storage: Storage, packs: Packs): Promise<void> {
  const waiting = [...(await listLoose(storage))];
  if (waiting.length <= MAX_LOOSE) return;
  while (waiting.length > 0) {
    const entries: PackEntries = new Map();
    for (let total = 0; waiting.length > 0 && total < MAX_JOINED_BYTES;) {
      const id = waiting.pop()!;
      const stored = await storage.read(loosePath(id));
      const object = stored && stored.length < MAX_JOINED_BYTES / 2 && unlessDamaged(() => parseLoose(stored));
      if (!object || idOf(object) !== id) continue;
      entries.set(id, wholeEntry(object));
      total += stored.length;
    }
    if (entries.size > 0) await packs.add(entries, false);
    for (const id of entries.keys()) await storage.remove(loosePath(id));
  }
}
