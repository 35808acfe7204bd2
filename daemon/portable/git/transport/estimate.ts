import { textOf } from "../objects/ids.js";
import { PackIndex } from "../objects/pack-index.js";
import type { GitHttp } from "./http.js";

const MAX_PACKS = 8;

/**
 * The smart protocol tells no sizes, but most servers also offer the indexes of their packs, at 28 bytes an object. The
 * sum counts old versions, and misses loose objects and each pack's last one. Undefined if the server shows no pack.
 */
export async function estimateBytes(http: GitHttp): Promise<number | undefined> {
  const names = textOf(await http.file("objects/info/packs")).match(/\bpack-[\da-f]{40}(?=\.pack)/g) ?? [];
  if (names.length > MAX_PACKS) return undefined;
  let bytes = 0;
  for (const name of names) {
    const index = await http.file(`objects/pack/${name}.idx`);
    // The place of a pack's last object is close to the pack's size.
    bytes += (index && PackIndex.read(index)?.lastOffset) ?? 0;
  }
  return bytes || undefined;
}
