import type { VaultPath } from "../vault/paths.js";
import type { KeywordMatches } from "./by-keyword.js";
import { type LinkHit, spreadAlongLinks } from "./by-links.js";
import type { MeaningMatches } from "./by-meaning.js";
import type { MentionHit } from "./by-mention.js";
import type { Catalog } from "../index/catalog.js";
import type { IndexedNote } from "../index/indexed-note.js";
import { isDatedNear, type Period } from "./request/period.js";
import { wholeTermsOf } from "./terms.js";
import { BY_QUERY, type QueryType, WEIGHTS } from "./weights.js";

/** What each route found among the notes that may be results. A route that is off has nothing here. */
export interface Matches {
  type: QueryType;
  isCjk: boolean;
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
  /** What was added for being the best memory. */
  lift: number;
  linkedBy?: LinkHit;
}

const MAX_GAP_CLOSED = 0.95;

/** The share of a draft's mention score that is not spread along links. */
const IN_PASSING = 0.8;

const byScore = (a: RankedNote, b: RankedNote) => b.score - a.score || (a.note.path < b.note.path ? -1 : 1);

/** Adds up the routes' scores, each scaled to its best, then spreads part of the top notes' scores along their links. */
export function rankNotes(catalog: Catalog, matches: Matches, isOpen: (path: VaultPath) => boolean): RankedNote[] {
  const { type, meaning, mentions, period, isInOtherLanguage } = matches;
  const weights = BY_QUERY[type];
  const ranked = new Map<IndexedNote, RankedNote>();
  const credit = (note: IndexedNote, amount: number, part: "keyword" | "meaning" | "mention" | "link") => {
    const entry = ranked.get(note) ?? { note, score: 0, keyword: 0, meaning: 0, mention: 0, link: 0, lift: 0 };
    ranked.set(note, entry);
    entry.score += entry[part] = amount;
    return entry;
  };
  const topScore = () => [...ranked.values()].reduce((max, { score }) => Math.max(max, score), 0);
  const inOrder = () => {
    const notes = favouringBrevity([...ranked.values()], catalog, weights.brevity).sort(byScore);
    return type === "question" ? withMemoryLifted(notes) : notes;
  };

  for (const [note, score] of keywordScoresOf(catalog, matches)) credit(note, score, "keyword");
  const meant = type === "draft" ? meaning?.wholeNoteHits() : meaning?.hits;
  for (const [note, { score }] of meant ?? []) {
    credit(note, (isInOtherLanguage(note) ? weights.meaningAlone : weights.meaning) * score, "meaning");
  }
  for (const entry of ranked.values()) {
    const { note } = entry;
    entry.score *= weights.kinds[note.kind] ?? (note.isClippedAt(0) && note.kind !== "book" ? WEIGHTS.clipped : 1);
    if (period && isDatedNear(note, period)) entry.score *= WEIGHTS.dated;
  }
  if (!mentions) return inOrder();

  const bestMatch = Math.max(1, topScore());
  for (const [path, { strength }] of mentions) {
    const note = catalog.note(path)!;
    credit(note, bestMatch * weights.mention * strength * asSubject(note, matches), "mention");
  }
  const top = topScore();
  const seeds = seedsOf([...ranked.values()], mentions, type);
  for (const [path, hit] of spreadAlongLinks(catalog.graph, seeds, isOpen)) {
    const note = catalog.note(path)!;
    let amount = top * weights.links * hit.score;
    if (type === "question") {
      const trust = Math.max(WEIGHTS.unnamedSeed, asSubject(catalog.note(hit.origin ?? hit.neighbour)!, matches));
      // Links close a part of the gap to the best direct match, so that no number of them outranks it.
      amount = Math.min(trust * weights.links * hit.score, MAX_GAP_CLOSED) * (top - (ranked.get(note)?.score ?? 0));
    }
    credit(note, amount, "link").linkedBy = hit;
  }
  return inOrder();
}

function keywordScoresOf(catalog: Catalog, { type, keyword, meaning, mentions }: Matches): [IndexedNote, number][] {
  const [best] = keyword?.hits.values() ?? [];
  if (!keyword || !best) return [];
  // Scale down if even the best match is poor, such as one shared number in a note in another language.
  const trust = Math.min(1, best.coverage / BY_QUERY[type].fullCoverage);
  const named = [...(mentions?.keys() ?? [])].map((path) => catalog.note(path)!);
  const notes = [...new Set([...keyword.hits.keys(), ...(meaning?.hits.keys() ?? []), ...named])];
  const hits = notes.map((note) => keyword.hitOf(note));
  const bestPassage = hits.reduce((max, hit) => Math.max(max, hit?.inPassage ?? 0), 1);
  return notes.flatMap((note, at) => {
    const hit = hits[at];
    // A memory stands by itself, and the others in its note say nothing about it.
    const share = note.kind === "memory" ? 1 : BY_QUERY[type].passage;
    if (!hit) return [];
    const [whole, passage] = [hit.score / best.score, hit.inPassage / bestPassage];
    // A note that matches by its name alone has no passage to show for it.
    return [[note, trust * (passage === 0 ? whole : (1 - share) * whole + share * passage)]];
  });
}

/**
 * How far a note that the query names is its subject, from 0 to 1. "What port does staging use?" names the note "Port"
 * only in passing. A name of several words is seldom used by chance.
 */
function asSubject(note: IndexedNote, { type, keyword, mentions }: Matches): number {
  const mention = mentions?.get(note.path);
  if (!mention) return 0;
  if (type === "draft" || !keyword || mention.name === undefined || wholeTermsOf(mention.name).length > 1) return 1;
  return Math.min(1, keyword.labelCoverage(note) / WEIGHTS.subject) ** 2;
}

/**
 * A memory is one short sentence, so it shares few words with the question that it answers. The best one is lifted, but
 * not to the first place, and only that one, so that a wrong guess costs a single result.
 */
function withMemoryLifted(notes: RankedNote[]): RankedNote[] {
  const memory = notes.find(({ note }) => note.kind === "memory");
  if (!memory || memory === notes[0]) return notes;
  memory.lift = Math.max(
    0,
    Math.min(WEIGHTS.bestMemory * memory.score, MAX_GAP_CLOSED * (notes[0]!.score - memory.score)),
  );
  memory.score += memory.lift;
  return notes.sort(byScore);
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
