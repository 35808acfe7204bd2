/** A posting is one number: the entry in the high bits, and the term's count in that entry in the lowest byte. */
const COUNT_BITS = 8;
export const HIGHEST_COUNT = 2 ** COUNT_BITS - 1;
export const MAX_ENTRIES = 2 ** (32 - COUNT_BITS);

export const entryOf = (posting: number) => posting >>> COUNT_BITS;
export const countOf = (posting: number) => posting & HIGHEST_COUNT;
export const postingOf = (entry: number, count: number) => ((entry << COUNT_BITS) | count) >>> 0;

/** The place of the first posting at or after `entry`, which must lie between `from` and `to`. */
export function search(postings: Uint32Array, entry: number, from = 0, to = postings.length): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (entryOf(postings[middle]!) < entry) from = middle + 1;
    else to = middle;
  }
  return from;
}

/** As `search`, for a place that is likely to be near `from`. It looks ahead in steps that double. */
export function seek(postings: Uint32Array, entry: number, from: number): number {
  let to = from;
  for (let step = 1; to < postings.length && entryOf(postings[to]!) < entry; step *= 2) {
    from = to + 1;
    to += step;
  }
  return search(postings, entry, from, Math.min(to, postings.length));
}

export function holds(postings: Uint32Array, entry: number): boolean {
  const at = search(postings, entry);
  return at < postings.length && entryOf(postings[at]!) === entry;
}
