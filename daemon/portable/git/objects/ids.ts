import { sha1 } from "@noble/hashes/legacy.js";
import { bytesToHex } from "@noble/hashes/utils.js";

export type ObjectType = "commit" | "tree" | "blob" | "tag";

export interface GitObject {
  type: ObjectType;
  bytes: Uint8Array;
}

export const ID_BYTES = 20;
export const NO_COMMIT = "0".repeat(40);
export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
export const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const bytesOf = (text: string | Uint8Array) => (typeof text === "string" ? encoder.encode(text) : text);
export const textOf = (bytes: Uint8Array | undefined) => decoder.decode(bytes);
export const isId = (text: string) => /^[0-9a-f]{40}$/.test(text);
export const idAt = (bytes: Uint8Array, at: number) => bytesToHex(bytes.subarray(at, at + ID_BYTES));
export const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

export const headerOf = ({ type, bytes }: GitObject) => bytesOf(`${type} ${bytes.length}\0`);
export const idOf = (object: GitObject) =>
  bytesToHex(sha1.create().update(headerOf(object)).update(object.bytes).digest());
export const blobId = (bytes: Uint8Array) => idOf({ type: "blob", bytes });

/** It takes a list, because a pack has too many parts to pass as arguments. */
export function joinBytes(parts: Uint8Array[], spare = 0): Uint8Array {
  const joined = new Uint8Array(parts.reduce((sum, part) => sum + part.length, spare));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** Packs and their indexes end with the hash of all that comes before it. */
export function withChecksum(parts: Uint8Array[]): Uint8Array {
  const joined = joinBytes(parts, ID_BYTES);
  joined.set(sha1(joined.subarray(0, -ID_BYTES)), joined.length - ID_BYTES);
  return joined;
}

export const checksumOf = (file: Uint8Array) => idAt(file, file.length - ID_BYTES);
export const hasChecksum = (file: Uint8Array) =>
  file.length > ID_BYTES && bytesToHex(sha1(file.subarray(0, -ID_BYTES))) === checksumOf(file);
