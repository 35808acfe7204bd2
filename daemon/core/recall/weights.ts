/** One setting for every vault. docs/recall.md says how they were chosen and what they score. */
export const WEIGHTS = {
  /** BM25 of a passage. */
  passage: { saturation: 1.2, lengthPenalty: 0.5 },
  /** A word in a note's name, aliases or tags counts as this many in its text. */
  label: 2,
  /** A single Chinese character, next to 1 for a pair or a word. */
  fragment: 0.3,
  /** The share of its best passage's keyword score that a note adds to its own. */
  bestPassage: 0.5,

  /** A name that stands only inside a longer name, and one with its qualifier left off. */
  nestedName: 0.3,
  shortenedName: 0.6,

  /** What a leading note passes to notes that link it, and on a second hop, next to 1 for the notes that it links. */
  incoming: 1 / 6,
  secondHop: 0.3,

  /** The factor for a note from the days that a question names. */
  dated: 2,
  /** Meaning against keywords, in choosing among one note's passages. */
  passageMeaning: 1.5,
  /** Passages under this share of the best score are padding. */
  tail: 0.2,
};

/**
 * A question is answered in depth, by the few notes that hold its words. A draft wants breadth, and names what it
 * is about. Most of its words are beside the point for any one note, and a long note holds many of them by chance.
 */
export const BY_QUERY = {
  question: {
    note: { saturation: 1.2, lengthPenalty: 0.75 },
    fullCoverage: 0.25,
    meaning: 0.8,
    /** For a note in the other language, where meaning must do the keywords' work too. */
    meaningAlone: 1.4,
    mention: 0.5,
    leaders: 5,
    links: 0.7,
    furtherPassage: 0.92,
    brevity: 0,
  },
  draft: {
    note: { saturation: 3, lengthPenalty: 1 },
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

export type QueryType = keyof typeof BY_QUERY;
