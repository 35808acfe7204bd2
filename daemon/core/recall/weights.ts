/** One setting for every vault. docs/recall.md says how they were chosen and what they score. */
export const WEIGHTS = {
  /** BM25's saturation, and its length penalty for notes and for passages. */
  k1: 1.2,
  noteLength: 0.75,
  passageLength: 0.5,
  /** A word in a note's name, aliases or tags counts as this many in its text. */
  label: 2,
  /** A single Chinese character, next to 1 for a pair or a word. */
  fragment: 0.3,
  /** The share of its best passage's keyword score that a note adds to its own. */
  bestPassage: 0.5,

  /** A name that stands only inside a longer name, and one with its qualifier left off. */
  nestedName: 0.3,
  shortenedName: 0.6,

  /** What a leading note passes on: to notes it links, to notes that link it, and on a second hop. */
  outgoing: 0.6,
  incoming: 0.1,
  secondHop: 0.3,
  /** Scores grow by this much for each e-fold of backlinks. */
  backlinks: 0.1,

  /** Meaning against keywords, in choosing among one note's passages. */
  passageMeaning: 1.5,
  /** Passages under this share of the best score are padding. */
  tail: 0.2,
};

/**
 * A question is answered in depth, by the few notes that hold its words. A draft wants breadth, and names what it
 * is about; most of its words are beside the point for any one note.
 */
export const BY_QUERY = {
  question: { fullCoverage: 0.25, mention: 0.5, leaders: 5, furtherPassage: 0.92 },
  draft: { fullCoverage: 0.05, mention: 0.7, leaders: 10, furtherPassage: 0.6 },
};

export type QueryType = keyof typeof BY_QUERY;
