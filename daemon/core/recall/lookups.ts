import { anyOf } from "../index/any-term.js";
import type { Catalog } from "../index/catalog.js";
import { implied, incidental } from "../index/extra-terms.js";
import { termsNear } from "../index/spelling.js";
import type { IndexedTerm } from "../index/term-cache.js";
import type { QueryTerm } from "./terms.js";
import { WEIGHTS } from "./weights.js";

export interface Lookup extends Pick<QueryTerm, "word" | "isFragment"> {
  indexed: IndexedTerm;
  weight: number;
  /** The word that no note holds, if this is a guess at what it meant. */
  guessAt?: string;
}

const MAX_TERMS_TO_GUESS_AT = 3;
const MAX_GUESSES = 5;
/** A longer query has enough words to do without weak evidence, and would meet much of it by chance. */
const MAX_TERMS_FOR_WEAK_EVIDENCE = 24;
const MAX_TERMS_FOR_ADDRESSES = 7;
/** The share of a word's weight that a note gets for weak evidence alone. */
const WEAK_SHARE = 0.4;
/** Beside other words, a folder's name or a compound's end is more often meant, as in "Okonkwo kickoff". */
const QUALIFYING_SHARE = 0.7;
/** A word that more notes than this hold is not looked for in addresses and inside names. */
const FEW_NOTES = 10;
/** A folder with more than this many notes, and more than this share of all, says nothing about them. */
const CATCH_ALL = { notes: 5, share: 1 / 3 };

/** What to look up for one of a query's `termCount` terms. The weights add up to the term's, except for an address. */
export async function lookupsFor(catalog: Catalog, term: QueryTerm, termCount: number): Promise<Lookup[]> {
  const { word, isFragment, parts = [] } = term;
  const weight = (isFragment ? WEIGHTS.fragment : 1) * Math.sqrt(term.count);
  const usesWeak = termCount <= MAX_TERMS_FOR_WEAK_EVIDENCE && !isFragment && !term.isAddress;
  const [indexed, impliedIn] = await Promise.all([
    catalog.terms.term(term.term),
    usesWeak ? catalog.terms.term(implied(term.term)) : undefined,
  ]);
  const exact = { word, isFragment, weight, indexed };
  if (term.isAddress) return [exact, ...(await lookupsInAddress(catalog, parts, exact))];

  const isShort = termCount <= MAX_TERMS_TO_GUESS_AT;
  const mayBeAddress = isShort && term.isJoined === true;
  const weak = impliedIn && !isCatchAll(catalog, impliedIn) ? [impliedIn] : [];
  const weakShare = termCount > 1 && weak.some(({ entries }) => entries > 0) ? QUALIFYING_SHARE : WEAK_SHARE;
  const isRare = termCount <= MAX_TERMS_FOR_ADDRESSES && indexed.notes <= FEW_NOTES;
  if (usesWeak && (mayBeAddress || isRare)) weak.push(await catalog.terms.term(incidental(term.term)));
  const hasWeak = weak.some(({ entries }) => entries > 0);
  const withWeak = (...more: IndexedTerm[]) => ({
    ...exact,
    indexed: anyOf(catalog.segments, [indexed, ...weak, ...more]),
  });
  if (indexed.entries > 0) {
    if (!hasWeak) return [exact];
    if (mayBeAddress) return [withWeak()];
    // A note that holds the word itself is in both lists, so it loses none of its share of the query.
    return [
      { ...exact, weight: (1 - weakShare) * weight },
      { ...withWeak(), weight: weakShare * weight },
    ];
  }

  // In a short query, a word that no note holds may be unfinished or mistyped.
  const near = isShort && /^[a-z]{4,}$/.test(term.term) ? await termsNear(catalog, term.term) : [];
  const guesses = near.slice(0, MAX_GUESSES);
  if (hasWeak) {
    // The word is in the vault after all, so it is not mistyped. It may start one compound as it ends another.
    const longer = guesses.filter((guess) => guess.startsWith(term.term));
    return [withWeak(...(await Promise.all(longer.map((each) => catalog.terms.term(each)))))];
  }
  const instead = async (other: Pick<QueryTerm, "term" | "word">, share: number) => ({
    ...exact,
    word: other.word,
    weight: share * weight,
    indexed: await catalog.terms.term(other.term),
  });
  if (guesses.length > 0) {
    const guessed = guesses.map((guess) => instead({ term: guess, word: guess }, 1 / (1 + guesses.length)));
    return (await Promise.all(guessed)).map((lookup) => ({ ...lookup, guessAt: word }));
  }
  return parts.length > 1 ? Promise.all(parts.map((part) => instead(part, 1 / parts.length))) : [exact];
}

const isCatchAll = ({ noteCount }: Catalog, { notes }: IndexedTerm) =>
  notes > Math.max(CATCH_ALL.notes, CATCH_ALL.share * noteCount);

/** An address's words find the pages near it, and the notes that name it. They count for little if the address is found. */
function lookupsInAddress(catalog: Catalog, parts: QueryTerm[], whole: Lookup): Promise<Lookup[]> {
  const isFound = whole.indexed.entries > 0;
  const words = parts.filter(({ isFragment }) => !isFragment);
  return Promise.all(
    words.map(async ({ term, word }) => {
      const found = await Promise.all([term, incidental(term)].map((each) => catalog.terms.term(each)));
      const weight = isFound ? WEAK_SHARE / words.length : 1;
      return { word, isFragment: isFound, weight, indexed: anyOf(catalog.segments, found) };
    }),
  );
}
