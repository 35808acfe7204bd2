import type { VaultPath } from "../vault/paths.js";
import type { KeywordMatches } from "./by-keyword.js";
import { type LinkHit, spreadAlongLinks } from "./by-links.js";
import type { MeaningMatches } from "./by-meaning.js";
import type { MentionHit } from "./by-mention.js";
import type { Catalog } from "./catalog.js";
import type { IndexedNote } from "./keywords.js";
import { WEIGHTS } from "./weights.js";

/** What each route found. A route that is off has nothing here. */
export interface Matches {
  isDraft: boolean;
  keyword?: KeywordMatches;
  meaning?: MeaningMatches;
  mentions?: Map<VaultPath, MentionHit>;
}

export interface RankedNote {
  indexed: IndexedNote;
  score: number;
  /** What each kind of evidence added to the score. */
  keyword: number;
  meaning: number;
  mention: number;
  link?: LinkHit;
}

const CANDIDATES = 400;

const byScore = (a: RankedNote, b: RankedNote) =>
  b.score - a.score || (a.indexed.note.path < b.indexed.note.path ? -1 : 1);

/** Adds up the routes' scores, each scaled to its best. Empty when nothing bears on the query. */
export function rankNotes(catalog: Catalog, matches: Matches, isOpen: (note: IndexedNote) => boolean): RankedNote[] {
  const { isDraft, keyword, meaning, mentions } = matches;
  const ranked = new Map<IndexedNote, RankedNote>();
  const credit = (indexed: IndexedNote, amount: number, part?: "keyword" | "meaning" | "mention") => {
    const entry = ranked.get(indexed) ?? { indexed, score: 0, keyword: 0, meaning: 0, mention: 0 };
    ranked.set(indexed, entry);
    entry.score += amount;
    if (part) entry[part] = amount;
    return entry;
  };
  const openAt = (path: VaultPath) => {
    const indexed = catalog.notes.get(path);
    return indexed && isOpen(indexed) ? indexed : undefined;
  };

  const worded = [...(keyword?.hits ?? [])].sort(([, a], [, b]) => b.score - a.score);
  const best = worded[0]?.[1];
  if (best) {
    // The best of some poor matches, such as one shared number in another language, must not count as a good one.
    const trust = Math.min(1, best.coverage / (isDraft ? WEIGHTS.draftSure : WEIGHTS.sureCoverage));
    worded.forEach(([indexed, hit], rank) => {
      if (rank < CANDIDATES || meaning?.hits.has(indexed) || mentions?.has(indexed.note.path))
        credit(indexed, (trust * hit.score) / best.score, "keyword");
    });
  }
  for (const [indexed, hit] of meaning?.hits ?? [])
    credit(indexed, (isDraft ? WEIGHTS.draftSemantic : WEIGHTS.semantic) * hit.score, "meaning");
  const seedScores = new Map([...ranked].map(([n, r]) => [n, r.score]));
  const matchTop = Math.max(1, ...seedScores.values());
  for (const [path, hit] of mentions ?? []) {
    const indexed = openAt(path);
    if (indexed)
      credit(indexed, matchTop * (isDraft ? WEIGHTS.draftMention : WEIGHTS.mention) * hit.strength, "mention");
  }

  if (mentions) {
    const leaders = [...ranked.values()].sort(byScore).slice(0, isDraft ? WEIGHTS.draftSeeds : WEIGHTS.seeds);
    const top = leaders[0]?.score ?? 1;
    const seeds = new Map(leaders.map(({ indexed, score }) => [indexed.note.path, score / top]));
    for (const [path, hit] of spreadAlongLinks(catalog.graph, seeds, (each) => Boolean(openAt(each)), isDraft)) {
      credit(openAt(path)!, top * hit.score).link = hit;
    }
    for (const entry of ranked.values()) {
      entry.score *=
        1 +
        (isDraft ? WEIGHTS.draftPrior : WEIGHTS.prior) *
          Math.log1p(catalog.graph.backlinks(entry.indexed.note.path).length);
    }
  }
  return [...ranked.values()].sort(byScore);
}
