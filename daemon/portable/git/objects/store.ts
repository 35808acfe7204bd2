import QuickLRU from "quick-lru";
import type { Storage } from "../../storage.js";
import type { CommitObject, ObjectStore, TreeEntry } from "../repository.js";
import { parseCommit } from "./commits.js";
import { joinPacks, packLoose, smallPacks } from "./compact.js";
import { blobId, EMPTY_TREE, type GitObject, idOf, isId, type ObjectType } from "./ids.js";
import { readIncomingPack } from "./incoming-pack.js";
import { listLoose, loosePath, parseLoose } from "./loose.js";
import { AbsentObject, damaged } from "./messages.js";
import { type PackEntries, wholeEntry, writePack } from "./pack-format.js";
import { Packs } from "./packs.js";
import { withTreeDeltas } from "./tree-deltas.js";
import { parseTree } from "./tree-format.js";

/** Past this, a write joins the packs itself, in case nothing else asks for it. */
const MAX_SMALL_PACKS = 40;
const MAX_NEW_PACK_BYTES = 4_000_000;

interface Surroundings {
  cacheBytes: number;
  isShallow(commit: string): boolean;
  isPartial(): Promise<boolean>;
}

/** Git's objects. It writes only packs, which take two writes however many objects a commit needs. */
export class Store implements ObjectStore {
  fetchMissing: ObjectStore["fetchMissing"];
  private readonly packs: Packs;
  private readonly commits = new QuickLRU<string, CommitObject>({ maxSize: 25_000 });
  private readonly verified = new WeakSet<GitObject>();
  private opening: Promise<void> | undefined;
  private compacting: Promise<void> | undefined;

  constructor(
    private readonly storage: Storage,
    private readonly around: Surroundings,
  ) {
    this.packs = new Packs(storage, around.cacheBytes);
  }

  private isPacked = (id: string) => isId(id) && this.packs.placesOf(id).length > 0;

  async missing(ids: string[]): Promise<string[]> {
    if (ids.length === 0) return [];
    await this.packs.refresh();
    const unpacked = ids.filter((id) => id !== EMPTY_TREE && !this.isPacked(id));
    const loose = unpacked.length > 0 ? await listLoose(this.storage, unpacked) : undefined;
    return unpacked.filter((id) => !loose?.has(id));
  }

  /** Undefined if the object is not on this device. Its bytes are checked, and must not be changed. */
  async find(id: string): Promise<GitObject | undefined> {
    if (id === EMPTY_TREE) return { type: "tree", bytes: new Uint8Array() };
    if (!isId(id)) return undefined;
    await (this.opening ??= this.packs.refresh().catch(() => undefined));
    let failure: Error | undefined;
    const fromCopy = async (read: () => Promise<GitObject | undefined>, isPacked = false) => {
      try {
        const object = await read();
        // A walk reads thousands of large trees, so a packed one passes on its entry's checksum alone.
        if (!object || (isPacked && object.type === "tree") || this.verified.has(object)) return object;
        if (idOf(object) !== id) throw damaged(id);
        this.verified.add(object);
        return object;
      } catch (error) {
        // The decompressor numbers its errors. Anything else is the storage's own failure, which names its cause.
        const isDamage = error instanceof RangeError || typeof (error as { code?: unknown }).code === "number";
        failure = isDamage ? damaged(id) : (error as Error);
        return undefined;
      }
    };
    const fromPacks = async () => {
      for (const place of this.packs.placesOf(id)) {
        const object = await fromCopy(() => this.packs.read(place), true);
        if (object) return object;
      }
      return undefined;
    };
    const readLoose = () => this.storage.read(loosePath(id)).then((stored) => stored && parseLoose(stored));
    const object = (await fromPacks()) ?? (await fromCopy(readLoose)) ?? (await this.packs.refresh().then(fromPacks));
    if (!object && failure) throw failure;
    return object;
  }

  async read(id: string, type?: ObjectType): Promise<GitObject> {
    const object = await this.find(id);
    if (!object) throw new AbsentObject(id);
    if (type && object.type !== type) throw damaged(id);
    return object;
  }

  async readCommit(id: string): Promise<CommitObject> {
    let commit = this.commits.get(id);
    if (!commit) this.commits.set(id, (commit = parseCommit(id, (await this.read(id, "commit")).bytes)));
    return { ...commit, parents: this.around.isShallow(id) ? [] : [...commit.parents] };
  }

  async readTree(id: string): Promise<TreeEntry[]> {
    return parseTree((await this.read(id, "tree")).bytes);
  }

  /** Orders ids by their place, so that each pack is loaded once. */
  inStoredOrder(ids: Iterable<string>): string[] {
    const placed = [...new Set(ids)].map((id) => {
      const place = isId(id) ? this.packs.placesOf(id)[0] : undefined;
      return { id, pack: place ? this.packs.all.indexOf(place.pack) : -1, offset: place?.offset ?? 0 };
    });
    return placed.sort((a, b) => a.pack - b.pack || a.offset - b.offset).map(({ id }) => id);
  }

  async readBlobs(ids: string[]): Promise<Map<string, Uint8Array>> {
    const absent = await this.missing([...new Set(ids.filter((id) => !this.isPacked(id)))]);
    if (absent.length > 0) await this.fetchMissing?.(absent);
    const found = new Map<string, Uint8Array>();
    // Callers get copies, which they may change or hand to another thread without harm to the cache.
    for (const id of this.inStoredOrder(ids)) found.set(id, (await this.read(id)).bytes.slice());
    return new Map(ids.map((id) => [id, found.get(id)!]));
  }

  async writeBlobs(contents: Uint8Array[]): Promise<string[]> {
    const ids = contents.map(blobId);
    await this.write(new Map(contents.map((bytes, at) => [ids[at]!, { type: "blob", bytes }])));
    return ids;
  }

  /** Stores objects in the order given, so an object must come after those that it names. */
  async write(objects: Map<string, GitObject>): Promise<void> {
    if (objects.size === 0) return;
    await this.packs.refresh();
    let entries: PackEntries = new Map();
    let size = 0;
    for (const [id, object] of objects) {
      if (this.isPacked(id)) continue;
      const entry = wholeEntry(object);
      if (size > 0 && size + entry.length > MAX_NEW_PACK_BYTES) {
        await this.packs.add(withTreeDeltas(entries), false);
        entries = new Map();
        size = 0;
      }
      entries.set(id, entry);
      size += entry.length;
    }
    if (size > 0) await this.keep(withTreeDeltas(entries), false);
  }

  private async keep(entries: PackEntries, isPromisor: boolean): Promise<void> {
    await this.packs.add(entries, isPromisor);
    const isCrowded = this.packs.all.length > MAX_SMALL_PACKS && smallPacks(this.packs).length > MAX_SMALL_PACKS;
    // The objects are stored whether or not this succeeds, and the next write tries again.
    if (isCrowded) await this.compact().catch(() => undefined);
  }

  async addPack(pack: Uint8Array): Promise<string[]> {
    const { entries, bases } = await readIncomingPack(pack, (id) => this.find(id));
    const whole = new Map([...bases, ...[...entries].filter(([id]) => !bases.has(id))]);
    if (whole.size > 0) await this.keep(whole, await this.around.isPartial());
    return [...entries.keys()];
  }

  async packOf(ids: string[]): Promise<Uint8Array> {
    const entries: PackEntries = new Map();
    for (const id of this.inStoredOrder(ids)) entries.set(id, wholeEntry(await this.read(id)));
    return writePack(withTreeDeltas(entries));
  }

  compact(): Promise<void> {
    return (this.compacting ??= packLoose(this.storage, this.packs)
      .then(() => joinPacks(this.packs))
      .finally(() => (this.compacting = undefined)));
  }
}
