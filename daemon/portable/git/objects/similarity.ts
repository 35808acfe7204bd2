/** How many of a file's bytes lie in each distinct piece of it. As for git, a piece is a line, or 64 bytes of one. */
export interface Pieces {
  size: number;
  counts: Map<number, number>;
}

const MAX_PIECE = 64;
const HASH_START = 0x811c9dc5 | 0;

export function piecesOf(bytes: Uint8Array): Pieces {
  const counts = new Map<number, number>();
  const isText = !bytes.subarray(0, 8000).includes(0);
  for (let at = 0, length = 0, hash = HASH_START; at < bytes.length; at++) {
    const byte = bytes[at]!;
    if (isText && byte === 0x0d && bytes[at + 1] === 0x0a) continue;
    hash = Math.imul(hash ^ byte, 0x01000193);
    if (++length < MAX_PIECE && byte !== 0x0a && at < bytes.length - 1) continue;
    counts.set(hash, (counts.get(hash) ?? 0) + length);
    length = 0;
    hash = HASH_START;
  }
  return { size: bytes.length, counts };
}

/** Returns a function that tells, for each of the sources, what share of the larger file it has in common with another. */
export function comparerWith(sources: Pieces[]): (target: Pieces) => Float64Array {
  const holders = new Map<number, number[]>();
  for (const [at, { counts }] of sources.entries()) {
    for (const hash of counts.keys()) if (!holders.get(hash)?.push(at)) holders.set(hash, [at]);
  }
  return (target) => {
    const shared = new Float64Array(sources.length);
    for (const [hash, count] of target.counts) {
      for (const at of holders.get(hash) ?? []) shared[at]! += Math.min(count, sources[at]!.counts.get(hash)!);
    }
    return shared.map((bytes, at) => bytes / Math.max(1, target.size, sources[at]!.size));
  };
}
