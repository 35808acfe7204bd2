import { hexToBytes } from "@noble/hashes/utils.js";
import type { Storage } from "../../storage.js";
import { ByteCache } from "./byte-cache.js";
import { applyDelta } from "./delta.js";
import { checksumOf, type GitObject, ID_BYTES } from "./ids.js";
import { indexOfPack, inflateEntry, type PackEntries, parseEntry, writePack } from "./pack-format.js";
import { PackIndex } from "./pack-index.js";

const FOLDER = "objects/pack";
/** Git makes no chain of deltas longer than 4,095, so a longer one is a loop. */
const MAX_CHAIN = 10_000;

export interface Pack {
  /** Its path without the extension. */
  path: string;
  index: PackIndex;
  /** Known once it has been read whole. */
  size?: number;
  /** Finds the bytes of a pack that is too large for the cache, until the memory is needed. */
  held?: WeakRef<Uint8Array>;
  loading?: Promise<Uint8Array | undefined> | undefined;
}

export interface Place {
  pack: Pack;
  offset: number;
}

/** The packs of a repository. Their indexes stay in memory, and their contents come and go. */
export class Packs {
  private packs: Pack[] = [];
  private readonly contents: ByteCache<Uint8Array>;
  private readonly objects: ByteCache<GitObject>;
  private turn: Promise<unknown> = Promise.resolve();
  /** The paths in the folder when it was last listed. */
  files = new Set<string>();

  constructor(
    private readonly storage: Storage,
    cacheBytes: number,
  ) {
    this.contents = new ByteCache(cacheBytes * 0.6);
    this.objects = new ByteCache(cacheBytes * 0.4);
  }

  get all(): readonly Pack[] {
    return this.packs;
  }

  /** Changes to the list take turns, so that an old listing never hides a new pack. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => undefined);
    return result;
  }

  /** Notices the packs that another program has added or removed. */
  refresh(): Promise<void> {
    return this.inTurn(async () => {
      const files = new Set((await this.storage.list(FOLDER)).files.map((name) => `${FOLDER}/${name}`));
      const known = new Map(this.packs.map((pack) => [pack.path, pack]));
      const paths = [...files].filter((file) => file.endsWith(".idx")).map((file) => file.slice(0, -".idx".length));
      const open = async (path: string) => {
        const bytes = await this.storage.read(`${path}.idx`);
        const index = bytes && PackIndex.read(bytes);
        return index ? [{ path, index }] : [];
      };
      const whole = paths.filter((path) => files.has(`${path}.pack`));
      this.packs = (await Promise.all(whole.map(async (path) => known.get(path) ?? open(path)))).flat();
      this.files = files;
    });
  }

  placesOf(id: string): Place[] {
    const bytes = hexToBytes(id);
    const places = [];
    for (const pack of this.packs) {
      const offset = pack.index.offsetOf(bytes);
      if (offset !== undefined) places.push({ pack, offset });
    }
    return places;
  }

  /** Undefined if the pack has gone. It throws a plain error if the pack is damaged. */
  async read({ pack, offset }: Place): Promise<GitObject | undefined> {
    const deltas: { key: string; delta: Uint8Array }[] = [];
    let object: GitObject | undefined;
    for (let at: number | undefined = offset; !object;) {
      if (at === undefined || deltas.length > MAX_CHAIN) throw new RangeError("a delta has no base");
      const key = `${at} ${pack.path}`;
      if ((object = this.objects.get(key))) break;
      const stored = await this.entryAt(pack, at);
      if (!stored) return undefined;
      const entry = parseEntry(stored);
      const bytes = inflateEntry(entry);
      if (entry.type) this.objects.set(key, (object = { type: entry.type, bytes }), bytes.length);
      else {
        deltas.push({ key, delta: bytes });
        at = typeof entry.base === "number" ? at - entry.base : pack.index.offsetOf(hexToBytes(entry.base));
      }
    }
    for (const { key, delta } of deltas.reverse()) {
      object = { type: object.type, bytes: applyDelta(object.bytes, delta) };
      this.objects.set(key, object, object.bytes.length);
    }
    return object;
  }

  private async entryAt(pack: Pack, start: number): Promise<Uint8Array | undefined> {
    const end = pack.index.offsetAfter(start);
    const bytes = this.storage.readRange
      ? await this.storage.readRange(`${pack.path}.pack`, start, end)
      : (await this.contentOf(pack))?.subarray(start, end);
    return end === undefined ? bytes?.subarray(0, -ID_BYTES) : bytes;
  }

  async contentOf(pack: Pack): Promise<Uint8Array | undefined> {
    const held = this.contents.get(pack.path) ?? pack.held?.deref();
    if (held) return held;
    pack.loading ??= this.storage.read(`${pack.path}.pack`).finally(() => (pack.loading = undefined));
    const bytes = await pack.loading;
    if (bytes) this.hold(pack, bytes);
    return bytes;
  }

  private hold(pack: Pack, bytes: Uint8Array): void {
    pack.size = bytes.length;
    if (this.storage.readRange) return;
    pack.held = new WeakRef(bytes);
    this.contents.set(pack.path, bytes, bytes.length);
  }

  /** The index goes last, since a pack counts only once it has one. A promisor pack may name objects that are absent. */
  add(entries: PackEntries, isPromisor: boolean): Promise<Pack> {
    return this.inTurn(async () => {
      const bytes = writePack(entries);
      const index = indexOfPack(entries, bytes);
      const pack: Pack = { path: `${FOLDER}/pack-${checksumOf(bytes)}`, index: PackIndex.read(index)! };
      await this.storage.write(`${pack.path}.pack`, bytes);
      if (isPromisor) await this.storage.write(`${pack.path}.promisor`, new Uint8Array());
      await this.storage.write(`${pack.path}.idx`, index);
      this.hold(pack, bytes);
      this.packs = [pack, ...this.packs.filter(({ path }) => path !== pack.path)];
      return pack;
    });
  }

  remove({ path }: Pack): Promise<void> {
    return this.inTurn(async () => {
      this.packs = this.packs.filter((pack) => pack.path !== path);
      this.contents.delete(path);
      const beside = [`${path}.promisor`, `${path}.rev`].filter((file) => this.files.has(file));
      for (const file of [`${path}.idx`, `${path}.pack`, ...beside]) await this.storage.remove(file);
    });
  }
}
