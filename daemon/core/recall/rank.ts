import type { VaultPath } from "../vault/paths.js";
import type { KeywordMatches } from "./by-keyword.js";
import { type LinkHit, spreadAlongLinks } from "./by-links.js";
import type { MeaningMatches } from "./by-meaning.js";
import type { MentionHit } from "./by-mention.js";
import type { Catalog } from "../index/catalog.js";
import type { IndexedNote } from "../index/indexed-note.js";
import { isDatedNear, type Period } from "./request/period.js";
import { BY_QUERY, type QueryType, WEIGHTS } from "./weights.js";

/** What each route found among the notes that may be results. A route that is off has nothing here. */
export interface Matches {
  type: QueryType;
  /** A note in another script than the query can share hardly a word with it. */
  isInOtherLanguage: (note: IndexedNote) => boolean;
  keyword?: KeywordMatches;
  meaning?: MeaningMatches;
  mentions?: Map<VaultPath, MentionHit>;
  /** The days that a question names. */
  period?: Period;
}

export interface RankedNote {
  note: IndexedNote;
  score: number;
  /** What each kind of evidence added to the score. */
  keyword: number;
  meaning: number;
  mention: number;
  link: number;
  linkedBy?: LinkHit;
}

/**
 * Discounts conversations for a draft, because a writer wants their own material first and most of a conversation is
 * the assistant's.
 */
const CONVERSATION_FOR_DRAFT = 0.6;

/** The share of a draft's mention score that is not spread along links. */
const IN_PASSING = 0.8;

const byScore = (a: RankedNote, b: RankedNote) => b.score - a.score || (a.note.path < b.note.path ? -1 : 1);

/** Adds up the routes' scores, each scaled to its best, then spreads part of the top notes' scores along their links. */
export function rankNotes(
  catalog: Catalog,
  { type, keyword, meaning, mentions, period, isInOtherLanguage }: Matches,
  isOpen: (path: VaultPath) => boolean,
): RankedNote[] {
  const weights = BY_QUERY[type];
  const ranked = new Map<IndexedNote, RankedNote>();
  const credit = (note: IndexedNote, amount: number, part?: "keyword" | "meaning" | "mention" | "link") => {
    const entry = ranked.get(note) ?? { note, score: 0, keyword: 0, meaning: 0, mention: 0, link: 0 };
    ranked.set(note, entry);
    entry.score += amount;
    if (part) entry[part] = amount;
    return entry;
  };
  const inOrder = () => favouringBrevity([...ranked.values()], catalog, weights.brevity).sort(byScore);
  const topScore = () => [...ranked.values()].reduce((max, { score }) => Math.max(max, score), 0);

  const [best] = keyword?.hits.values() ?? [];
  if (keyword && best) {
    // Scale down if even the best match is poor, such as one shared number in a note in another language.
    const trust = Math.min(1, best.coverage / weights.fullCoverage);
    const named = [...(mentions?.keys() ?? [])].map((path) => catalog.note(path)!);
    for (const note of new Set([...keyword.hits.keys(), ...(meaning?.hits.keys() ?? []), ...named])) {
      const hit = keyword.hitOf(note);
      if (hit) credit(note, (trust * hit.score) / best.score, "keyword");
    }
  }
  const meant = type === "draft" ? meaning?.wholeNoteHits() : meaning?.hits;
  for (const [note, { score }] of meant ?? []) {
    credit(note, (isInOtherLanguage(note) ? weights.meaningAlone : weights.meaning) * score, "meaning");
  }
  for (const entry of ranked.values()) {
    const { note } = entry;
    if (type === "draft" && note.kind === "conversation") entry.score *= CONVERSATION_FOR_DRAFT;
    if (period && isDatedNear(note, period)) entry.score *= WEIGHTS.dated;
  }
  if (!mentions) return inOrder();

  const bestMatch = Math.max(1, topScore());
  for (const [path, { strength }] of mentions) {
    credit(catalog.note(path)!, bestMatch * weights.mention * strength, "mention");
  }
  const top = topScore();
  const seeds = seedsOf([...ranked.values()], mentions, type);
  for (const [path, hit] of spreadAlongLinks(catalog.graph, seeds, isOpen)) {
    credit(catalog.note(path)!, top * weights.links * hit.score, "link").linkedBy = hit;
  }
  return inOrder();
}

function favouringBrevity(notes: RankedNote[], catalog: Catalog, brevity: number): RankedNote[] {
  const usualLength = Math.max(1, catalog.termCount / catalog.noteCount);
  for (const each of notes) each.score *= (1 + each.note.length / usualLength) ** -brevity;
  return notes;
}

/**
 * The notes whose links are followed, with scores scaled to the best. Mentions in a draft are discounted, because it
 * names many notes in passing.
 */
function seedsOf(ranked: RankedNote[], mentions: Map<VaultPath, MentionHit>, type: QueryType): Map<VaultPath, number> {
  const leaders = ranked
    .map(({ note, score, mention }) => {
      const isInPassing = type === "draft" && mentions.get(note.path)?.name !== undefined;
      return { path: note.path, score: isInPassing ? score - IN_PASSING * mention : score };
    })
    .sort((a, b) => b.score - a.score || (a.path < b.path ? -1 : 1))
    .slice(0, BY_QUERY[type].leaders);
  return new Map(leaders.map(({ path, score }) => [path, score / leaders[0]!.score]));
}
