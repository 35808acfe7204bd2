/** Android holds a reply as text in a small heap, so each transfer is kept near this size. */
export const BATCH_BYTES = 4_000_000;

/** A tree gives no sizes, so a blob's name is the only hint of one. These are how many go into a batch. */
const COUNTS = {
  text: { first: 500, max: 2000 },
  other: { first: 6, max: 24 },
  unnamed: { first: 16, max: 256 },
};
const MAX_GROWTH = 4;

export const isText = (name: string) => /\.(?:md|txt|ya?ml|json|canvas|base)$|^\.[^.]*$/i.test(name);
const kindOf = (name: string) => (name === "" ? "unnamed" : isText(name) ? "text" : "other");

/**
 * Hands over blobs, given from id to name, in batches. `transfer` returns the bytes that a batch took, and the next is
 * sized by that. The versions of one file stay together, so that the server can send them as deltas.
 */
export async function inBatches(blobs: Map<string, string>, transfer: (ids: string[]) => Promise<number>) {
  const sorted = [...blobs].sort(([, a], [, b]) => (a < b ? -1 : a > b ? 1 : 0));
  for (const [kind, { first, max }] of Object.entries(COUNTS)) {
    const waiting = sorted.filter(([, name]) => kindOf(name) === kind).map(([id]) => id);
    for (let count = first; waiting.length > 0;) {
      const bytes = await transfer(waiting.splice(0, count));
      count = Math.max(1, Math.min(max, count * MAX_GROWTH, Math.floor((count * BATCH_BYTES) / (bytes + 1))));
    }
  }
}
