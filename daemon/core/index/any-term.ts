import { countOf, entryOf, HIGHEST_COUNT, postingOf } from "./postings.js";
import type { Segment } from "./segment.js";
import type { IndexedTerm } from "./term-cache.js";

/** Several terms as if they were one. There must be at least one. */
export function anyOf(segments: Segment[], terms: IndexedTerm[]): IndexedTerm {
  const held = terms.filter(({ entries }) => entries > 0);
  if (held.length <= 1) return held[0] ?? terms[0]!;
  const postings = segments.map((_, at) => held.map((term) => term.postings[at]!).reduce(merged));
  return termWith(segments, postings);
}

/** Counts a term that no segment stores, from one list of postings for each segment. */
export function termWith(segments: Segment[], postings: Uint32Array[]): IndexedTerm {
  const whole: IndexedTerm = { postings, entries: 0, notes: 0 };
  segments.forEach((segment, at) => {
    const { entries, notes } = segment.recount({ postings: postings[at]!, entries: 0, notes: 0, countedAt: -1 });
    whole.entries += entries;
    whole.notes += notes;
  });
  return whole;
}

function merged(one: Uint32Array, other: Uint32Array): Uint32Array {
  if (one.length === 0 || other.length === 0) return one.length === 0 ? other : one;
  const all = new Uint32Array(one.length + other.length);
  let length = 0;
  for (let at = 0, otherAt = 0; at < one.length || otherAt < other.length;) {
    const isFirst = otherAt === other.length || (at < one.length && one[at]! < other[otherAt]!);
    const posting = isFirst ? one[at++]! : other[otherAt++]!;
    const entry = entryOf(posting);
    const earlier = length > 0 && entryOf(all[length - 1]!) === entry ? countOf(all[--length]!) : 0;
    all[length++] = postingOf(entry, Math.min(HIGHEST_COUNT, earlier + countOf(posting)));
  }
  return all.subarray(0, length);
}
