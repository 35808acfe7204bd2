import { textOf, viewOf } from "../objects/ids.js";
import type { GitHttp } from "./http.js";

const MAX_PACKS = 8;
const INDEX_V2 = [0xff744f63, 2];
const HEADER_BYTES = 8 + 256 * 4;

/** The place of a pack's last object is close to the pack's size. */
function packBytes(index: Uint8Array): number {
  const view = viewOf(index);
  if (index.length < HEADER_BYTES || INDEX_V2.some((word, at) => view.getUint32(at * 4) !== word)) return 0;
  const count = view.getUint32(HEADER_BYTES - 4);
  if (index.length < HEADER_BYTES + count * 28) return 0;
  let last = 0;
  for (let at = 0; at < count; at++) last = Math.max(last, view.getUint32(HEADER_BYTES + count * 24 + at * 4));
  return last;
}

/**
 * The smart protocol tells no sizes, but most servers also offer the indexes of their packs, at 28 bytes an object. The
 * sum counts old versions, and misses loose objects and each pack's last one. Undefined if the server shows no pack.
 */
export async function estimateBytes(http: GitHttp): Promise<number | undefined> {
  const names = textOf(await http.file("objects/info/packs")).match(/\bpack-[\da-f]{40}(?=\.pack)/g) ?? [];
  if (names.length > MAX_PACKS) return undefined;
  let bytes = 0;
  for (const name of names) bytes += packBytes((await http.file(`objects/pack/${name}.idx`)) ?? new Uint8Array());
  return bytes || undefined;
}
