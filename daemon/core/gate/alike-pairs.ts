/**
 * The pairs of word sets whose `similarity` is at least `min`, which must be above zero, by position and in order. Only
 * sets that share a word are compared, because comparing all with all grows with the square of their number.
 */
export function alikePairs(sets: Set<string>[], min: number): { first: number; second: number; likeness: number }[] {
  const holders = new Map<string, number[]>();
  const pairs = [];
  for (const [second, words] of sets.entries()) {
    const shared = new Map<number, number>();
    for (const word of words) {
      const earlier = holders.get(word) ?? [];
      for (const first of earlier) shared.set(first, (shared.get(first) ?? 0) + 1);
      earlier.push(second);
      holders.set(word, earlier);
    }
    for (const [first, count] of shared) {
      const likeness = count / Math.max(words.size, sets[first]!.size);
      if (likeness >= min) pairs.push({ first, second, likeness });
    }
  }
  return pairs.sort((a, b) => a.first - b.first || a.second - b.second);
}
