import MiniSearch from "minisearch";

interface Entry {
  id: number;
  terms?: string[];
}

/** A term with its postings, as entry, count, entry, count and so on. */
export type SavedTerm = [key: string, postings: number[]];

const FIELD = 0;
const NONE: ReadonlyMap<number, number> = new Map();
const SHORTEST_CORRECTED = 5;
const FIRST_WIDE = 0x2e80;

/**
 * MiniSearch's tree tries a node's children one by one, and Chinese gives the root thousands.
 * Spelling each such character as three small digits keeps every node narrow.
 */
function keyOf(term: string): string {
  if (term.charCodeAt(0) < FIRST_WIDE) return term;
  let key = "";
  for (let i = 0; i < term.length; i++) {
    const unit = term.charCodeAt(i);
    key += String.fromCharCode(0x80 + (unit >> 11), (unit >> 6) & 31, unit & 63);
  }
  return key;
}

/**
 * MiniSearch keeps the inverted index. Its own `search` scores one kind of document, while recall scores passages
 * and their notes in a single pass, so this class hands out the postings instead.
 */
export class Postings extends MiniSearch<Entry> {
  constructor() {
    super({
      fields: ["terms"],
      stringifyField: (terms: string[]) => terms.join("\n"),
      tokenize: (terms) => terms.split("\n"),
      processTerm: (term) => term && keyOf(term),
      autoVacuum: false,
    });
  }

  /** Entries are numbered in the order they came, so this is one more than the highest. */
  get nextEntry(): number {
    return this._nextId;
  }

  /** How often each entry holds the term, in the entries' order. */
  of(term: string): ReadonlyMap<number, number> {
    return this._index.get(keyOf(term))?.get(FIELD) ?? NONE;
  }

  /** Indexed terms that start with this one or, failing that, are one slip of the finger away. */
  nearTo(term: string): string[] {
    const longer = [...this._index.atPrefix(term).keys()];
    if (longer.length > 0 || term.length < SHORTEST_CORRECTED) return longer;
    // A slip is seldom in the first letter, while another word often differs only there.
    return [...this._index.fuzzyGet(term, 1).keys()].filter((near) => near[0] === term[0]);
  }

  *saved(renumber: (entry: number) => number): Generator<SavedTerm> {
    for (const [key, fields] of this._index) {
      const postings: number[] = [];
      for (const [entry, count] of fields.get(FIELD) ?? NONE) postings.push(renumber(entry), count);
      yield [key, postings];
    }
  }

  restore([key, postings]: SavedTerm): void {
    const counts = new Map<number, number>();
    for (let i = 0; i < postings.length; i += 2) counts.set(postings[i]!, postings[i + 1]!);
    this._index.set(key, new Map([[FIELD, counts]]));
  }
}
