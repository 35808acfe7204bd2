import { plainText } from "../notes/plain-text.js";
import { forEachWord } from "./terms.js";

/** The hashes of a text's three-word runs, sorted and distinct. */
export type Wording = Int32Array;

const RUN = 3;

function hashOf(word: string, from: number, to: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}

/** A text's wording, for telling copies from texts that merely share a subject. A Chinese character is a word. */
export function wordingOf(text: string): Wording {
  const units: number[] = [];
  forEachWord(plainText(text), (word, isCjkRun) => {
    if (!isCjkRun) units.push(hashOf(word, 0, word.length));
    else for (let at = 0; at < word.length; at++) units.push(hashOf(word, at, at + 1));
  });
  const runs = new Int32Array(Math.max(Math.min(1, units.length), units.length - RUN + 1));
  for (let at = 0; at < runs.length; at++) {
    for (let next = at; next < Math.min(at + RUN, units.length); next++) {
      runs[at] = Math.imul(runs[at]! ^ (runs[at]! >>> 15), 0x85ebca6b) + units[next]!;
    }
  }
  runs.sort();
  let kept = 0;
  for (let at = 0; at < runs.length; at++) if (at === 0 || runs[at] !== runs[kept - 1]) runs[kept++] = runs[at]!;
  return runs.subarray(0, kept);
}

/** How many runs two wordings have in common. */
export function sharedRuns(one: Wording, other: Wording): number {
  let shared = 0;
  for (let at = 0, otherAt = 0; at < one.length && otherAt < other.length;) {
    if (one[at] === other[otherAt]) shared++;
    if (one[at]! < other[otherAt]!) at++;
    else otherAt++;
  }
  return shared;
}

/** The share of `part` that is also in `whole`. */
export function shareWithin(part: Set<string>, whole: Set<string>): number {
  let shared = 0;
  for (const word of part) if (whole.has(word)) shared++;
  return shared / Math.max(1, part.size);
}
