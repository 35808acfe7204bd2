import type { Kind } from "../vault/layout.js";

type KindFactors = Partial<Record<Kind, number>>;

/** One setting for every vault. docs/recall.md says how they were chosen and what they score. */
export const WEIGHTS = {
  /** The BM25 parameters for a passage. */
  passage: { saturation: 1.2, lengthPenalty: 0.75 },
  /** A word in a note's name, aliases or tags counts as this many in its text. */
  label: 2,
  /** The weight of a single Chinese character, where a pair or a word has 1. */
  fragment: 0.3,
  /** The share of its best passage's keyword score that a note adds to its own. */
  bestPassage: 0.5,

  /** The weights of a name that appears only inside a longer name, and of one without its qualifier. */
  nestedName: 0.3,
  shortenedName: 0.6,

  /** The weights of a backlink and of a second hop, where a direct link has 1. */
  incoming: 1 / 6,
  secondHop: 0.3,

  /** The factor for a note from the days that a question names. */
  dated: 2,
  /** The factor for a note that was clipped from someone else's text. */
  clipped: 0.85,
  /** The share of its own score that the best memory for a question gains. */
  bestMemory: 0.7,
  /** A one-word name is a question's subject if it makes up this share of the question. */
  subject: 0.5,
  /** The weight of the links of a note that a question matches but does not name. */
  unnamedSeed: 0.5,
  /** The weight of meaning, where keywords have 1, in choosing among one note's passages. */
  passageMeaning: 1.5,
  /** The factor for a passage with no prose, such as a list of links or a note's properties. */
  route: 0.5,
  /** Passages below this share of the best score are dropped. */
  tail: 0.2,
};

/**
 * The weights that differ by type of query. A question needs depth, from the few notes that contain its words. A draft
 * needs breadth, and names its subjects. Most of its words are irrelevant to any one note, and a long note contains
 * many of them by chance.
 */
export const BY_QUERY = {
  question: {
    note: { saturation: 1.2, lengthPenalty: 0.75 },
    /** The share of a note's keyword score that its best passage alone decides. */
    passage: 0.3,
    /** Factors by kind. What the user took the trouble to record counts for more. */
    kinds: { memory: 1.2, thought: 1.15 } as KindFactors,
    fullCoverage: 0.25,
    meaning: 0.8,
    /** The weight of meaning for a note in another language, which keywords cannot match. */
    meaningAlone: 1.4,
    mention: 0.5,
    leaders: 5,
    links: 0.9,
    furtherPassage: 0.92,
    brevity: 0,
  },
  draft: {
    note: { saturation: 3, lengthPenalty: 1 },
    passage: 0,
    /** Most of a conversation is the assistant's. */
    kinds: { conversation: 0.6 } as KindFactors,
    fullCoverage: 0.05,
    meaning: 0.7,
    meaningAlone: 1,
    mention: 0.7,
    leaders: 40,
    links: 0.35,
    furtherPassage: 0.6,
    /** How far a note's length counts against it. By every route, a long note has more chances to be found. */
    brevity: 0.1,
  },
};

/**
 * What adds to a passage's score for one claim of a draft. Each match is first scaled so that the best is 1. A claim alone
 * loses its subject and the whole draft alone loses its points, so both count.
 */
export const MATERIAL = {
  claim: { meaning: 3.4, words: 1, noteMeaning: 1.2, noteWords: 0.6 },
  draft: { noteMeaning: 0.9, noteWords: 1.6 },
  title: 0.9,
  /** Closeness to the passages that suit the whole draft best, which put its subject in the vault's own words. */
  feedback: 1.5,
  /** For the square root of the votes of the leading notes that link to the passage's note. */
  linked: 1.3,
  /** For saying something, and for saying it in full. */
  prose: { some: 1.4, full: 0.7 },
  /** Taken off for the logarithm of the note's passages. By every route, a long note has more chances to be found. */
  size: 0.35,
  /** A writer wants their own words first. Most of a conversation is the assistant's. */
  origin: { captured: 0.8, clipped: -0.7, conversation: -1.2 },
  /** Taken off for each passage that the point or the claim already has, and for closeness to any chosen passage. */
  repeat: { point: 1, claim: 1.5, likeness: 0.5 },
};

/** What counts as material for a point. A cosine is about 0 for unrelated texts, whatever the model. */
export const SUPPORT = {
  /** A passage needs this share of the claim's words, or of the cosine of the claim's closest passage. */
  passage: { coverage: 0.04, meaning: 0.45 },
  /** The vault knows a draft's subject if some passage has this cosine with the whole draft. */
  subject: 0.45,
  /** Thresholds for a point's best passage: its cosine, plus a part of its share of the words. */
  onSubject: { loose: 0.36, unworded: 0.415, clear: 0.48 },
  alone: { loose: 0.44, unworded: 0.44, clear: 0.58 },
  coverageBesideCosine: 0.25,
  /** With this share of the words, a passage that is near at all is a clear match. */
  allWords: 0.95,
  /** Thresholds for the share of the words alone, where a passage has no vector. One shared word may be chance. */
  byWords: { many: { words: 3, loose: 0.08, clear: 0.4 }, few: { loose: 0.12, clear: 0.7 } },
};

export type QueryType = keyof typeof BY_QUERY;
