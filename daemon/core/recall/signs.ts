export const signWordsFor = (dimensions: number) => Math.ceil(dimensions / 32);

/** One bit for each value: whether it is above zero. Vectors at a small angle differ in few of these. */
export function signsOf(values: Float32Array): Int32Array {
  const signs = new Int32Array(signWordsFor(values.length));
  for (let i = 0; i < values.length; i++) signs[i >> 5]! |= Number(values[i]! > 0) << (i % 32);
  return signs;
}

/** Like `signsOf` for whole numbers, with no branch and no new array, since it runs over every stored vector. */
export function writeSigns(steps: Int8Array, signs: Int32Array, at: number): void {
  for (let from = 0; from < steps.length; from += 32) {
    let word = 0;
    for (let i = Math.min(from + 32, steps.length) - 1; i >= from; i--) word = (word << 1) | (-steps[i]! >>> 31);
    signs[at++] = word;
  }
}

/** Each group of four bits becomes the number of its bits that are set. */
function countByFours(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  return ((pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333)) | 0;
}

/** The bits set in three words, counted by byte. They are first added into ones and twos, so two counts serve for three. */
function countByBytes(a: number, b: number, c: number): number {
  const fours = (countByFours(a ^ b ^ c) + (countByFours((a & b) | ((a ^ b) & c)) << 1)) | 0;
  return ((fours & 0x0f0f0f0f) + ((fours >>> 4) & 0x0f0f0f0f)) | 0;
}

const sumOfBytes = (bytes: number) => Math.imul(bytes, 0x01010101) >>> 24;

/** Each pass takes six words of the query, which stay in registers. Each `| 0` spares a check for overflow. */
function measure(signs: Int32Array, query: Int32Array, distances: Uint16Array): void {
  const words = query.length;
  let i = 0;
  for (; i + 6 <= words; i += 6) {
    const [a, b, c, d, e, f] = [query[i]!, query[i + 1]!, query[i + 2]!, query[i + 3]!, query[i + 4]!, query[i + 5]!];
    for (let row = 0, at = i; row < distances.length; row++, at = (at + words) | 0) {
      const first = countByBytes(signs[at]! ^ a, signs[(at + 1) | 0]! ^ b, signs[(at + 2) | 0]! ^ c);
      const second = countByBytes(signs[(at + 3) | 0]! ^ d, signs[(at + 4) | 0]! ^ e, signs[(at + 5) | 0]! ^ f);
      distances[row]! += sumOfBytes((first + second) | 0);
    }
  }
  for (; i < words; i++) {
    for (let row = 0; row < distances.length; row++) {
      distances[row]! += sumOfBytes(countByBytes(signs[row * words + i]! ^ query[i]!, 0, 0));
    }
  }
}

function countEach(distances: Uint16Array, largest: number): Uint32Array {
  const counts = new Uint32Array(largest + 1);
  for (let row = 0; row < distances.length; row++) counts[distances[row]!]!++;
  return counts;
}

/** A counting sort of the rows whose distance is at least `from` and below `to`. */
function rowsBetween(distances: Uint16Array, counts: Uint32Array, from: number, to: number): Uint32Array {
  const nextPlaces = new Uint32Array(to + 1);
  for (let distance = from; distance < to; distance++) {
    nextPlaces[distance + 1] = nextPlaces[distance]! + counts[distance]!;
  }
  const rows = new Uint32Array(nextPlaces[to]!);
  for (let row = 0; row < distances.length; row++) {
    const distance = distances[row]!;
    if (distance < to && distance >= from) rows[nextPlaces[distance]!++] = row;
  }
  return rows;
}

const FIRST_BAND_ROWS = 8192;

/**
 * Orders the first `count` vectors of `signs` by Hamming distance from the query. They come in growing bands, because
 * most searches end within the first.
 */
export function* bandsByDistance(signs: Int32Array, count: number, query: Int32Array): Generator<Uint32Array> {
  const distances = new Uint16Array(count);
  measure(signs, query, distances);
  const counts = countEach(distances, 32 * query.length);
  for (let to = 0, wanted = FIRST_BAND_ROWS; to < counts.length; wanted *= 8) {
    const from = to;
    for (let rows = 0; rows < wanted && to < counts.length; to++) rows += counts[to]!;
    yield rowsBetween(distances, counts, from, to);
  }
}
