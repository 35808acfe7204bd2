import type { IndexedNote } from "../../index/indexed-note.js";
import type { KeywordMatches } from "../by-keyword.js";
import type { VectorIndex } from "../vectors.js";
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
  cosines: number[];
  meaning: number[];
  words: number[];
  noteMeaning: number[];
  noteWords: number[];
}

/** Words count less if even the best note holds under this share of them, as with one name in another language. */
const FULL_COVERAGE = 0.15;
/** A note in another language can share no words, so this share of its match in meaning stands in for them. */
const FOR_WORDS = 0.6;

function scaled(values: number[], best = 1): number[] {
  const top = values.reduce((max, value) => Math.max(max, value), 1e-9);
  return values.map((value) => (best * Math.max(0, value)) / top);
}

export function fitOf({ isCjk, keyword, vector }: Probe, candidates: Candidate[], vectors?: VectorIndex): Fit {
  const [best] = keyword?.hits.values() ?? [];
  const trust = Math.min(1, (best?.coverage ?? 0) / FULL_COVERAGE);
  const ownWords = scaled(
    candidates.map(({ note, at }) => (keyword?.hits.has(note) ? keyword.passageScores(note)[at]! : 0)),
    trust,
  );
  const ownNoteWords = scaled(
    candidates.map(({ note }) => keyword?.hits.get(note)?.score ?? 0),
    trust,
  );
  const cosines = candidates.map(({ hash }) => (vector ? vectors!.similarity(hash, vector) : 0));
  // A passage with no vector yet is judged by its words, or it would lose to any that has one.
  const meaning = scaled(cosines).map((value, at) => (cosines[at] === 0 ? ownWords[at]! : value));
  const noteMeaning = byNote(meaning, candidates);
  const isMixed = candidates.some(({ note }, at) => note.hasCjk === isCjk && ownWords[at]! > 0);
  const orMeaning = (words: number[], meant: number[]) =>
    words.map((value, at) =>
      isMixed && candidates[at]!.note.hasCjk !== isCjk ? Math.max(value, trust * FOR_WORDS * meant[at]!) : value,
    );
  return {
    cosines,
    meaning,
    words: orMeaning(ownWords, meaning),
    noteMeaning,
    noteWords: orMeaning(ownNoteWords, noteMeaning),
  };
}

/** A note matches as well as its best passage and, counting half as much, its second best. */
function byNote(values: number[], candidates: Candidate[]): number[] {
  const bestTwo = new Map<IndexedNote, [number, number]>();
  candidates.forEach(({ note }, at) => {
    const [first, second] = bestTwo.get(note) ?? [0, 0];
    bestTwo.set(note, [Math.max(first, values[at]!), Math.max(second, Math.min(first, values[at]!))]);
  });
  return candidates.map(({ note }) => (2 * bestTwo.get(note)![0] + bestTwo.get(note)![1]) / 3);
}
