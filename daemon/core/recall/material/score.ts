import type { Catalog } from "../../index/catalog.js";
import type { IndexedNote } from "../../index/indexed-note.js";
import type { Filters } from "../filters.js";
import { normalised, sumOf, unpack, type VectorIndex } from "../vectors.js";
import { MATERIAL } from "../weights.js";
import { type Fit, fitOf, type Probe } from "./fit.js";
import { type Candidate, Pool } from "./pool.js";

export interface Probes {
  claims: Probe[];
  whole: Probe;
  title: Probe | undefined;
  vectors: VectorIndex | undefined;
}

export interface Scored {
  candidates: Candidate[];
  /** For each claim, how each candidate matches it, and each candidate's score. */
  claims: { probe: Probe; fit: Fit; scores: number[] }[];
  whole: Fit;
  /** For each note, those of the draft's leading notes that link to it. */
  linkedFrom: Map<IndexedNote, IndexedNote[]>;
}

/** How many of the best passages give feedback, and how many of the best notes have their links followed. */
const LEADERS = 5;
const LINKED = { notes: 60, passages: 4 };
/** A note with more links than this says less about each. */
const FULL_VOTE_LINKS = 8;
/** These many characters of prose say something, and say it in full. */
const PROSE = { some: 150, full: 600 };
/** Beyond this many passages a note is a book or a log, and its length says no more about any one passage. */
const MAX_SIZE = 40;

export const placesByValue = (values: number[] | Float32Array) =>
  [...values.keys()].sort((a, b) => values[b]! - values[a]!);

/** Scores passages for each claim of a draft, in the light of the whole draft. */
export function scorePassages(
  catalog: Catalog,
  { claims, whole, title, vectors }: Probes,
  filters: Filters,
  { depth, followsLinks }: { depth: number; followsLinks: boolean },
): Scored {
  const pool = new Pool(catalog, filters, vectors, depth);
  for (const { keyword, vector } of new Set([whole, ...claims])) {
    if (keyword) pool.addBest(keyword);
    if (vector) pool.addNearest(vector);
  }
  const { candidates } = pool;
  const first = fitOf(whole, candidates);
  const feedback = { ...whole, vector: vectors && feedbackFrom(first, candidates) };
  const linkedFrom = followsLinks ? linksOfLeaders(catalog, first, candidates) : new Map<IndexedNote, IndexedNote[]>();
  for (const note of [...linkedFrom.keys()].filter(filters.admits).slice(0, LINKED.notes)) {
    pool.addSome(note, note.passageHashes().keys(), LINKED.passages);
  }

  const [ofWhole, ofFeedback] = [fitOf(whole, candidates), fitOf(feedback, candidates)];
  const ofTitle = title && fitOf(title, candidates);
  const voteOf = ({ path }: IndexedNote) => Math.min(1, FULL_VOTE_LINKS / catalog.graph.links(path).length);
  const votesFor = (note: IndexedNote) => (linkedFrom.get(note) ?? []).reduce((sum, leader) => sum + voteOf(leader), 0);
  const shared = candidates.map(
    (candidate, at) =>
      worthOf(candidate) +
      MATERIAL.draft.noteMeaning * ofWhole.noteMeaning[at]! +
      MATERIAL.draft.noteWords * ofWhole.noteWords[at]! +
      MATERIAL.feedback * ofFeedback.meaning[at]! +
      MATERIAL.title * (ofTitle?.meaning[at] ?? 0) +
      MATERIAL.linked * Math.sqrt(votesFor(candidate.note)),
  );
  const scoresFor = (probe: Probe) => {
    const fit = probe === whole ? ofWhole : fitOf(probe, candidates);
    const { meaning, words, noteMeaning, noteWords } = MATERIAL.claim;
    const scores = shared.map(
      (score, at) =>
        score +
        meaning * fit.meaning[at]! +
        words * fit.words[at]! +
        noteMeaning * fit.noteMeaning[at]! +
        noteWords * fit.noteWords[at]!,
    );
    return { probe, fit, scores };
  };
  return { candidates, claims: claims.map(scoresFor), whole: ofWhole, linkedFrom };
}

/** What a passage is worth to a writer, whatever the draft. */
function worthOf({ note, at }: Candidate): number {
  const { prose, size, origin } = MATERIAL;
  const isCaptured = note.kind === "thought" || note.kind === "book";
  const length = note.proseAt(at);
  return (
    prose.some * Math.min(1, length / PROSE.some) +
    prose.full * Math.min(1, length / PROSE.full) -
    size * Math.log(Math.min(note.passageCount, MAX_SIZE)) +
    (note.isClippedAt(at) ? origin.clipped : isCaptured ? origin.captured : 0) +
    (note.kind === "conversation" ? origin.conversation : 0)
  );
}

function feedbackFrom({ meaning, words }: Fit, candidates: Candidate[]): Float32Array | undefined {
  const fits = candidates.map(
    ({ note, at }, place) => meaning[place]! + words[place]! / 2 + Math.min(1, note.proseAt(at) / PROSE.some) / 3,
  );
  const best = placesByValue(fits)
    .slice(0, LEADERS)
    .flatMap((place) => candidates[place]!.vector ?? []);
  return best.length > 0 ? normalised(sumOf(best.map(unpack))) : undefined;
}

function linksOfLeaders(catalog: Catalog, { noteMeaning, noteWords }: Fit, candidates: Candidate[]) {
  const bestFirst = placesByValue(noteMeaning.map((value, at) => value + noteWords[at]! / 2));
  const linkedFrom = new Map<IndexedNote, IndexedNote[]>();
  for (const leader of [...new Set(bestFirst.map((at) => candidates[at]!.note))].slice(0, LEADERS)) {
    for (const note of catalog.graph.links(leader.path).flatMap((path) => catalog.note(path) ?? [])) {
      if (note !== leader) linkedFrom.set(note, [...(linkedFrom.get(note) ?? []), leader]);
    }
  }
  return linkedFrom;
}
