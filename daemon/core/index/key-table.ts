const PAIRS_PER_BUCKET = 4;

/** Groups the items by bucket. `order` lists the items, and those of bucket `b` lie from `starts[b]` to `starts[b + 1]`. */
export function groupByBucket(count: number, buckets: number, keyOf: (item: number) => number) {
  const starts = new Uint32Array(buckets + 1);
  for (let item = 0; item < count; item++) starts[(keyOf(item) % buckets) + 1]!++;
  for (let bucket = 0; bucket < buckets; bucket++) starts[bucket + 1]! += starts[bucket]!;
  const [order, next] = [new Uint32Array(count), starts.slice()];
  for (let item = 0; item < count; item++) order[next[keyOf(item) % buckets]!++] = item;
  return { order, starts };
}

/**
 * Makes a hash table that is used just as it is read, so that opening it costs nothing. `pairs` holds a key, its value,
 * the next key and so on. The table holds the number of buckets, where each starts, and then the pairs.
 */
export function keyTableOf(pairs: Uint32Array): Uint32Array {
  const count = pairs.length / 2;
  const buckets = 1 + Math.floor(count / PAIRS_PER_BUCKET);
  const { order, starts } = groupByBucket(count, buckets, (pair) => pairs[2 * pair]!);
  const table = new Uint32Array(buckets + 2 + pairs.length);
  table[0] = buckets;
  table.set(starts, 1);
  order.forEach((pair, at) => {
    table[buckets + 2 + 2 * at] = pairs[2 * pair]!;
    table[buckets + 3 + 2 * at] = pairs[2 * pair + 1]!;
  });
  return table;
}

/** Keys are 32-bit hashes, so the caller must check that each value is really the one that it wants. */
export function forEachValue(table: Uint32Array, key: number, visit: (value: number) => void): void {
  const buckets = table[0]!;
  const bucket = key % buckets;
  for (let pair = table[1 + bucket]!; pair < table[2 + bucket]!; pair++) {
    if (table[buckets + 2 + 2 * pair] === key) visit(table[buckets + 3 + 2 * pair]!);
  }
}
