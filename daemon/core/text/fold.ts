import { simplified } from "./simplified.js";

/** Anything but ASCII and the dashes, quotes and like marks that English prose is full of. */
const NEEDS_FOLDING = /[^\0-\x7f\u00a0–—‘’“”•…→]/;

/**
 * What writers may leave out. The marks of other scripts stay, because there they make another word: the vowels of
 * Devanagari, the tones of Thai, and the voicing of kana.
 */
const OPTIONAL = new RegExp(
  [
    "[\\u0300-\\u036f]", // Accents
    "[\\u0591-\\u05bd\\u05bf\\u05c1\\u05c2\\u05c4\\u05c5\\u05c7]", // Hebrew points and chanting marks
    "[\\u0610-\\u061a\\u064b-\\u065f\\u0670\\u06d6-\\u06ed]|\\u0640", // Arabic vowels, hamza on a letter, and tatweel
    "[\\ufe00-\\ufe0f]|\\udb40[\\udd00-\\uddef]", // Choices of glyph
    "[\\u00ad\\u200b\\u2060]", // Hints for breaking lines
  ].join("|"),
  "g",
);

/** The letters that Unicode does not decompose, each with what people type for it on another keyboard. */
const PLAIN_LETTERS = new Map(
  "ß:ss æ:ae œ:oe þ:th ø:o ł:l đ:d ð:d ħ:h ŧ:t ı:i ŋ:n ə:e ɛ:e ɔ:o ɓ:b ɗ:d ƙ:k ς:σ ٱ:ا ى:ي ی:ي ک:ك ة:ه"
    .split(" ")
    .map((pair) => pair.split(":") as [string, string]),
);
/** Arabic, Persian, Thai, Lao, Burmese and Khmer digits. Each set starts at a multiple of 16. */
const DIGITS = "\\u0660-\\u0669\\u06f0-\\u06f9\\u0e50-\\u0e59\\u0ed0-\\u0ed9\\u1040-\\u1049\\u17e0-\\u17e9";
const RESPELLED = new RegExp(`[${[...PLAIN_LETTERS.keys()].join("")}${DIGITS}]`, "g");

export const needsFolding = (text: string) => NEEDS_FOLDING.test(text);

/** One spelling for all the ways to type a text: letter case, optional marks, width, and both kinds of Chinese. */
export function fold(text: string): string {
  const plain = text
    .normalize("NFKD")
    .replace(OPTIONAL, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(RESPELLED, (letter) => PLAIN_LETTERS.get(letter) ?? String(letter.charCodeAt(0) % 16));
  return simplified(plain);
}

/** A character with its marks. The voicing marks of half-width kana are letters to Unicode. */
const CHARACTER = /[^][\p{M}\uff9e\uff9f]*/gu;

/** Gives a function that finds what was typed for a stretch of the folded text, since folding changes lengths. */
export function typedIn(text: string, folded: string): (from: number, to: number) => string {
  const typed = text.normalize("NFC");
  const lengths = new Map<string, number>();
  const [starts, ends]: [number[], number[]] = [[], []];
  let at = 0;
  for (const character of typed.match(CHARACTER) ?? []) {
    if (!lengths.has(character)) lengths.set(character, fold(character).length);
    for (let left = lengths.get(character)!; left > 0; left--) {
      starts.push(at);
      ends.push(at + character.length);
    }
    at += character.length;
  }
  // Loose Korean letters join into syllables when they are folded together, and then the places do not line up.
  if (starts.length !== folded.length) return (from, to) => folded.slice(from, to);
  return (from, to) => typed.slice(starts[from], ends[to - 1]);
}
