/** How many words in a row make a shingle. A Chinese character counts as a word. */
const SHINGLE = 3;
const BINS = 16;
const BANDS = BINS / 2;

const isWordPart = (unit: number) =>
  (unit >= 0x61 && unit <= 0x7a) || (unit >= 0x30 && unit <= 0x39) || (unit >= 0xc0 && unit < 0x2000);
const isIdeograph = (unit: number) => unit >= 0x3040 && unit < 0xd800;

function mixed(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}

/** Calls back with a hash of each run of three words, whatever their case, spacing and punctuation. */
function forEachShingle(text: string, onShingle: (hash: number) => void): void {
  const lower = text.toLowerCase();
  let [word, last, beforeLast, words] = [0, 0, 0, 0];
  const endWord = () => {
    if (++words >= SHINGLE) onShingle(mixed(Math.imul(Math.imul(beforeLast, 31) + last, 0x01000193) + word));
    beforeLast = last;
    last = word;
    word = 0;
  };
  for (let at = 0; at <= lower.length; at++) {
    const unit = at < lower.length ? lower.charCodeAt(at) : 0;
    if (isWordPart(unit)) word = Math.imul(word ^ unit, 0x01000193) || 1;
    else if (word !== 0) endWord();
    if (!isIdeograph(unit)) continue;
    word = mixed(unit);
    endWord();
  }
}

export function shinglesOf(text: string): Set<number> {
  const shingles = new Set<number>();
  forEachShingle(text, (hash) => shingles.add(hash));
  return shingles;
}

/**
 * A MinHash signature, cut into bands. Two texts that share 70% of their shingles have a band in common 199 times in
 * 200, and unrelated ones almost never do. So pairs are found without comparing every note with every other.
 */
export function bandsOf(text: string): number[] {
  const lowest = new Array<number>(BINS).fill(Infinity);
  forEachShingle(text, (hash) => (lowest[hash % BINS] = Math.min(lowest[hash % BINS]!, hash)));
  const bands: number[] = [];
  for (let band = 0; band < BANDS; band++) {
    const pair = [lowest[2 * band]!, lowest[2 * band + 1]!];
    if (pair.some(Number.isFinite)) bands.push(mixed(mixed(pair[0]!) ^ pair[1]!));
  }
  return bands;
}
