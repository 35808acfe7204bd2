import type { KeywordMatches } from "../by-keyword.js";
import { cosineOf } from "../vectors.js";
import type { Candidate } from "./pool.js";

/** A text as each route knows it. A route that is off has nothing here. */
export interface Probe {
  isCjk: boolean;
  keyword?: KeywordMatches | undefined;
  vector?: Float32Array | undefined;
}

/** How well each candidate, and each candidate's note, matches a text. The best of each list is at most 1. */
export interface Fit {
  /** Not scaled. It is 0 for a passage that has no vector. */
  cosines: Float32Array;
  meaning: Float32Array;
  words: Float32Array;
  noteMeaning: Float32Array;
  noteWords: Float32Array;
}

/** Words count less if even the best note holds under this share of them, as with one name in another language. */
const FULL_COVERAGE = 0.15;
/** A note in another language can share no words, so this share of its match in meaning stands in for them. */
const FOR_WORDS = 0.6;

/** A draft has a dozen texts and over a thousand candidates, so these functions use plain loops over typed arrays. */
export function fitOf({ isCjk, keyword, vector }: Probe, candidates: Candidate[]): Fit {
  const column = () => new Float32Array(candidates.length);
  const [cosines, words, noteWords] = [column(), column(), column()];
  const hits: ({ score: number; passages: Int32Array } | undefined)[] = [];
  let isMixed = false;
  for (let place = 0; place < candidates.length; place++) {
    const { note, at, noteNumber, vector: own } = candidates[place]!;
    if (vector && own) cosines[place] = cosineOf(own, vector);
    if (noteNumber === hits.length) {
      const hit = keyword?.hits.get(note);
      hits.push(hit && { score: hit.score, passages: keyword!.passageScores(note) });
    }
    words[place] = hits[noteNumber]?.passages[at] ?? 0;
    noteWords[place] = hits[noteNumber]?.score ?? 0;
    isMixed ||= words[place]! > 0 && note.hasCjk === isCjk;
  }
  const [best] = keyword?.hits.values() ?? [];
  const trust = Math.min(1, (best?.coverage ?? 0) / FULL_COVERAGE);
  scale(words, trust);
  scale(noteWords, trust);
  const meaning = scale(cosines.slice(), 1);
  // A passage with no vector yet is judged by its words, or it would lose to any that has one.
  for (let place = 0; place < candidates.length; place++) if (cosines[place] === 0) meaning[place] = words[place]!;
  const noteMeaning = byNote(meaning, candidates);
  for (let place = 0; isMixed && place < candidates.length; place++) {
    if (candidates[place]!.note.hasCjk === isCjk) continue;
    words[place] = Math.max(words[place]!, trust * FOR_WORDS * meaning[place]!);
    noteWords[place] = Math.max(noteWords[place]!, trust * FOR_WORDS * noteMeaning[place]!);
  }
  return { cosines, meaning, words, noteMeaning, noteWords };
}

/** Scales the values in place, so that the highest is `best` and none is below 0. */
function scale(values: Float32Array, best: number): Float32Array {
  let top = 1e-9;
  for (let at = 0; at < values.length; at++) top = Math.max(top, values[at]!);
  for (let at = 0; at < values.length; at++) values[at] = (best * Math.max(0, values[at]!)) / top;
  return values;
}

/** A note matches as well as its best passage and, counting half as much, its second best. */
function byNote(values: Float32Array, candidates: Candidate[]): Float32Array {
  const [first, second] = [new Float32Array(values.length), new Float32Array(values.length)];
  for (let place = 0; place < values.length; place++) {
    const note = candidates[place]!.noteNumber;
    second[note] = Math.max(second[note]!, Math.min(first[note]!, values[place]!));
    first[note] = Math.max(first[note]!, values[place]!);
  }
  return values.map(
    (_, place) => (2 * first[candidates[place]!.noteNumber]! + second[candidates[place]!.noteNumber]!) / 3,
  );
}
