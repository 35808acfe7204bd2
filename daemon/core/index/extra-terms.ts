import type { Note, Passage } from "../notes/note.js";
import { stem } from "../recall/pieces.js";
import { pieceTermsOf } from "../recall/terms.js";
import { compoundEndingsIn, isInCompoundingLanguage } from "../text/compounds.js";
import { identifiersIn } from "../text/identifiers.js";
import { addressTermOf, linkTargetsIn, namesInAddress, webAddressesIn } from "../text/web-addresses.js";
import type { Layout } from "../vault/layout.js";
import { folderOf } from "../vault/paths.js";
import { labelOf } from "./searched-text.js";

/** The term of a word that is implied: it names the note's folder, or ends a compound. */
export const implied = (term: string) => `~${term}`;

/** The term of a word that may be there by chance: inside a link's address, or as half of a name like "JavaScript". */
export const incidental = (term: string) => `@${term}`;

/** The plain term of one that may be implied or incidental. */
export const bareTermOf = (term: string) => term.replace(/^[~@]/, "");

/** How much of a note's start is read to tell its language. */
const SAMPLE = { passages: 3, length: 200 };

/**
 * The terms that find a note besides its own words. They add nothing to its length. The weaker kinds have terms of their
 * own, so that they do not change how rare a word is, and `recall/lookups.ts` decides when they count.
 */
export function extraTermsFor(note: Note, layout: Layout) {
  const openings = note.passages.slice(0, SAMPLE.passages).map(({ text }) => text.slice(0, SAMPLE.length));
  const isCompounding = isInCompoundingLanguage([note.title, ...openings].join("\n"));
  // Notewell's own folders say what kind of note it is, and only a topic's says what it is about.
  const folders = layout.owns(note.path) ? (layout.topicOf(note.path) ?? "") : folderOf(note.path);
  const inFolders = [...pieceTermsOf(folders), ...identifiersIn(folders).flatMap(({ parts }) => termsOfAll(parts))];
  return {
    ofLabel: [...termsInsideWords(labelOf(note), isCompounding), ...new Set(inFolders.map(implied))],
    /** `searched` is the passage's searched text. */
    ofPassage: ({ values, text }: Passage, searched: string) =>
      termsInsideWords(searched, isCompounding).concat(termsOfAddresses(values ?? text)),
  };
}

const termsOfAll = (words: string[]) => pieceTermsOf(words.join(" "));

function termsInsideWords(text: string, isCompounding: boolean): string[] {
  const terms = compoundEndingsIn(text, isCompounding).map((ending) => implied(stem(ending)));
  for (const { parts, isName } of identifiersIn(text)) {
    for (const term of termsOfAll(parts)) terms.push(isName ? incidental(term) : term);
  }
  return terms;
}

function termsOfAddresses(markdown: string): string[] {
  const names = termsOfAll(linkTargetsIn(markdown).map(namesInAddress));
  return [...webAddressesIn(markdown).map(addressTermOf), ...new Set(names.map(incidental))];
}
