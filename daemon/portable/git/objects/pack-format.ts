import { hexToBytes } from "@noble/hashes/utils.js";
import { unzlibSync, zlibSync } from "fflate";
import { bytesOf, checksumOf, type GitObject, ID_BYTES, idAt, joinBytes, viewOf, withChecksum } from "./ids.js";
import { type IndexEntry, type PackIndex, writeIndex } from "./pack-index.js";

export const PACK_HEADER_BYTES = 12;
const TYPES = [undefined, "commit", "tree", "blob", "tag"] as const;
const OFFSET_DELTA = 6;
const ID_DELTA = 7;

/** One object as a pack stores it: whole, or as a delta from a base that is named by its id or by its distance. */
export type PackEntry = { size: number; compressed: Uint8Array } & (
  { type: GitObject["type"]; base?: undefined } | { type?: undefined; base: string | number }
);

export function parseEntry(bytes: Uint8Array): PackEntry {
  let at = 0;
  let byte = bytes[at++]!;
  const kind = (byte >> 4) & 7;
  let size = byte & 15;
  for (let scale = 16; byte & 0x80; scale *= 128) size += ((byte = bytes[at++]!) & 0x7f) * scale;
  if (kind === ID_DELTA) return { size, base: idAt(bytes, at), compressed: bytes.subarray(at + ID_BYTES) };
  if (kind === OFFSET_DELTA) {
    let distance = (byte = bytes[at++]!) & 0x7f;
    while (byte & 0x80) distance = (distance + 1) * 128 + ((byte = bytes[at++]!) & 0x7f);
    return { size, base: distance, compressed: bytes.subarray(at) };
  }
  const type = TYPES[kind];
  if (!type) throw new RangeError("unknown kind of pack entry");
  return { size, type, compressed: bytes.subarray(at) };
}

function adlerOf(bytes: Uint8Array): number {
  let [low, high] = [1, 0];
  for (let at = 0; at < bytes.length; low %= 65521, high %= 65521) {
    for (const end = Math.min(bytes.length, at + 2048); at < end; at++) high += low += bytes[at]!;
  }
  return high * 65536 + low;
}

/** fflate does not look at zlib's checksum, so we do. */
export function inflateEntry({ size, compressed }: PackEntry): Uint8Array {
  const bytes = unzlibSync(compressed, { out: new Uint8Array(size) });
  const isIntact = bytes.length === size && adlerOf(bytes) === viewOf(compressed).getUint32(compressed.length - 4);
  if (!isIntact) throw new RangeError("a pack entry is damaged");
  return bytes;
}

function entryHeader(kind: number, size: number): Uint8Array {
  const header = [(kind << 4) | (size & 15)];
  for (let rest = Math.floor(size / 16); rest > 0; rest = Math.floor(rest / 128)) {
    header[header.length - 1]! |= 0x80;
    header.push(rest & 0x7f);
  }
  return Uint8Array.from(header);
}

export const wholeEntry = ({ type, bytes }: GitObject) =>
  joinBytes([entryHeader(TYPES.indexOf(type), bytes.length), zlibSync(bytes, { level: 3 })]);

export const deltaEntry = (base: string, { size, compressed }: Pick<PackEntry, "size" | "compressed">) =>
  joinBytes([entryHeader(ID_DELTA, size), hexToBytes(base), compressed]);

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

function crcOf(bytes: Uint8Array): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]!) & 0xff]! ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** The stored entries of objects, by id. */
export type PackEntries = Map<string, Uint8Array>;

export function writePack(entries: PackEntries): Uint8Array {
  const header = joinBytes([bytesOf("PACK")], 8);
  viewOf(header).setUint32(4, 2);
  viewOf(header).setUint32(8, entries.size);
  return withChecksum([header, ...entries.values()]);
}

export function indexOfPack(entries: PackEntries, pack: Uint8Array): Uint8Array {
  const listed: IndexEntry[] = [];
  let offset = PACK_HEADER_BYTES;
  for (const [id, entry] of entries) {
    listed.push({ id, offset, crc: crcOf(entry) });
    offset += entry.length;
  }
  return writeIndex(listed, checksumOf(pack));
}

/** Takes a pack apart. Each delta then names its base by id, so it can go anywhere in another pack. */
export function entriesOfPack(pack: Uint8Array, index: PackIndex): PackEntries {
  const listed = index.entries();
  const ids = new Map(listed.map(({ offset, id }) => [offset, id]));
  return new Map(
    listed.map(({ id, offset, crc }, at) => {
      const stored = pack.subarray(offset, listed[at + 1]?.offset ?? -ID_BYTES);
      if (crcOf(stored) !== crc) throw new RangeError("a pack does not match its index");
      const entry = parseEntry(stored);
      return [id, typeof entry.base === "number" ? deltaEntry(ids.get(offset - entry.base)!, entry) : stored];
    }),
  );
}
