import type { IndexedNote } from "./keywords.js";
import { normalised, type VectorIndex } from "./vectors.js";
import { WEIGHTS } from "./weights.js";

export interface EmbeddedQuery {
  vectors: VectorIndex;
  /** One unit vector for each section of the query. */
  sections: Float32Array[];
  /** The cosine that this model gives to texts with nothing in common. */
  unrelated: number;
}

export interface MeaningHit {
  /** From 0 for a note no closer than usual to 1 for the closest. */
  score: number;
  /** From 0 for unrelated to 1 for identical, whatever else the vault holds. */
  closeness: number;
}

export interface MeaningMatches {
  hits: Map<IndexedNote, MeaningHit>;
  passageCloseness(note: IndexedNote, passage: number): number;
}

const COMPARED_BY_SECTION = 150;

export function matchMeaning(
  { vectors, sections, unrelated }: EmbeddedQuery,
  notes: Iterable<IndexedNote>,
): MeaningMatches {
  const whole = normalised(sections.reduce((sum, section) => sum.map((value, i) => value + section[i]!)));
  const closeness = (hash: number, query: Float32Array) =>
    ((vectors.similarity(hash, query) ?? unrelated) - unrelated) / (1 - unrelated);
  const toAnySection = (hash: number) => Math.max(...sections.map((section) => closeness(hash, section)));

  const scored: { note: IndexedNote; value: number; closeness: number }[] = [];
  for (const note of notes) {
    let [best, second] = [-Infinity, -Infinity];
    for (const { hash } of note.note.passages) {
      const value = closeness(hash, whole);
      [best, second] = value > best ? [value, best] : [best, Math.max(second, value)];
    }
    if (best > -Infinity)
      scored.push({
        note,
        closeness: best,
        value: second > -Infinity ? best + WEIGHTS.semSecond * (second - best) : best,
      });
  }
  scored.sort((a, b) => b.value - a.value);
  if (sections.length > 1) {
    for (const each of scored.slice(0, COMPARED_BY_SECTION)) {
      const best = each.note.note.passages.reduce((most, { hash }) => Math.max(most, toAnySection(hash)), -Infinity);
      each.value += WEIGHTS.sectionMax * Math.max(0, best - each.closeness);
    }
    scored.sort((a, b) => b.value - a.value);
  }

  const top = scored[0]?.value ?? 0;
  const usual = scored[WEIGHTS.semFloorRank]?.value ?? Math.min(scored.at(-1)?.value ?? 0, top - WEIGHTS.semZ);
  const hits = new Map<IndexedNote, MeaningHit>();
  for (const { note, value, closeness } of scored) {
    if (value <= usual) break;
    hits.set(note, { score: (value - usual) / (top - usual), closeness });
  }
  return { hits, passageCloseness: (note, passage) => toAnySection(note.note.passages[passage]!.hash) };
}
