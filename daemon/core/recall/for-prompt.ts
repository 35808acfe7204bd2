import type { Note, NoteSummary, Passage } from "../notes/note.js";
import { plainText } from "../notes/plain-text.js";
import type { IndexedNote } from "../index/indexed-note.js";
import { matchKeywords } from "./by-keyword.js";
import { type EmbeddedQuery, matchMeaning } from "./by-meaning.js";
import type { Catalog } from "../index/catalog.js";
import { termWeights } from "./term-weights.js";
import { queryTermsOf, wholeTermsOf } from "./terms.js";

export interface PromptMatch {
  note: Note;
  passage: Passage;
  /** The match's strength, where 1 is the threshold. */
  strength: number;
}

/** A passage must reach one of these thresholds by itself. Partial scores do not add up. */
const BAR = {
  /** The share of the prompt, weighted by rarity, that appears in one passage. */
  coverage: 0.6,
  /** The same for a memory or a skill's description. There, the share of it that appears in the prompt counts too. */
  short: 0.3,
  /** A passage's closeness in meaning, its lead over the usual, and half its coverage, added up. */
  meaning: { short: 0.85, long: 0.95 },
};
/** One shared term can be chance. A two-character Chinese word counts as one term. */
const MIN_SHARED = 2;
const CANDIDATES = 20;

/**
 * The passages that are clearly relevant to an agent's prompt, strongest first. Nobody asked for them, so unlike
 * `recall` this returns nothing when in doubt, and each passage must reach the threshold by itself.
 */
export async function recallForPrompt(
  catalog: Catalog,
  prompt: string,
  admits: (note: NoteSummary) => boolean,
  embedded?: EmbeddedQuery,
): Promise<PromptMatch[]> {
  const keyword = await matchKeywords(catalog, queryTermsOf(plainText(prompt)), admits);
  const meaning = embedded && matchMeaning(catalog, embedded, admits);
  const isShort = ({ kind, path }: IndexedNote) =>
    kind === "memory" || (kind !== "note" && catalog.layout.skillOf(path) !== undefined);
  const candidates = new Set([
    ...[...keyword.hits.keys()].slice(0, CANDIDATES),
    ...keyword.best(2 * CANDIDATES, (note) => isShort(note) && admits(note)).keys(),
    ...[...(meaning?.hits.keys() ?? [])].slice(0, CANDIDATES),
  ]);

  const asked = wholeTermsOf(plainText(prompt));
  const weigh = termWeights(catalog);
  const total = async (terms: Iterable<string>) => (await weigh(terms)).reduce((sum, weight) => sum + weight, 0);
  const ofPrompt = await total(asked);

  const strengthOf = async (indexed: IndexedNote, note: Note, at: number) => {
    const [passage, hit] = [note.passages[at]!, meaning?.hits.get(indexed)];
    const closeness = hit ? meaning!.passageCloseness(indexed, at) : 0;
    if (keyword.passageScores(indexed)[at] === 0 && (!hit || closeness < hit.closeness - 0.1)) return 0;
    const title = indexed.kind === "memory" ? "" : note.title;
    const own = new Set(wholeTermsOf(`${title}\n${passage.values ?? plainText(passage.text)}`));
    const shared = asked.filter((term) => own.has(term));
    const ofShared = await total(shared);
    const coverage = ofShared / ofPrompt || 0;
    const meant = hit
      ? (2 * closeness - (hit.closeness - hit.lead) + coverage / 2) / BAR.meaning[isShort(indexed) ? "short" : "long"]
      : 0;
    if (shared.length < MIN_SHARED + Number(!isShort(indexed))) return meant;
    const worded = isShort(indexed)
      ? Math.max(coverage, ofShared / (await total(own)) || 0) / BAR.short
      : coverage / BAR.coverage;
    return Math.max(worded, meant);
  };

  const found: PromptMatch[] = [];
  for (const indexed of candidates) {
    const note = await indexed.read();
    const judged = await Promise.all(
      note.passages.map(async (passage, at) => ({ note, passage, strength: await strengthOf(indexed, note, at) })),
    );
    const clear = judged.filter(({ strength }) => strength >= 1).sort((a, b) => b.strength - a.strength);
    found.push(...clear.slice(0, indexed.kind === "memory" ? CANDIDATES : 1));
  }
  return found.sort((a, b) => b.strength - a.strength);
}
