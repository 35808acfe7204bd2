/** Character class of the scripts written without spaces between words, and Hangul, whose words take endings. */
export const CJK = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}ー";

const CJK_CHARACTER = new RegExp(`[${CJK}]`, "u");

export function hasCjk(text: string): boolean {
  return CJK_CHARACTER.test(text);
}

/** Character class of the letters of Thai, Lao, Burmese and Khmer, which put no spaces between words either. */
export const SOUTHEAST_ASIAN =
  "\\u0e01-\\u0e3a\\u0e40-\\u0e4e\\u0e81-\\u0ece\\u0edc-\\u0edf\\u1000-\\u103f\\u1050-\\u108f\\u1780-\\u17d3\\u17dc\\u17dd";

// eslint-disable-next-line no-misleading-character-class -- Each mark is meant to match by itself.
const UNSPACED_CHARACTER = new RegExp(`[${CJK}${SOUTHEAST_ASIAN}]`, "u");

/** Whether the text has any script that is searched by pairs of characters, and not by words. */
export function hasUnspaced(text: string): boolean {
  return UNSPACED_CHARACTER.test(text);
}

/**
 * The text's length, with each CJK character counted twice, so that Chinese and English passages of one length say
 * about as much.
 */
export function readingLength(text: string): number {
  let length = text.length;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit >= 0x2e80 && unit < 0xd800) length += 1;
  }
  return length;
}

/** Drops half a surrogate pair from the end of a text that was cut at a count of code units. */
export const withoutHalfCharacter = (cut: string) => cut.replace(/[\ud800-\udbff]$/, "");

/** One line of at most `max` characters, cut at a space if there is one near the end. */
export function excerpt(text: string, max: number): string {
  const characters = [
    ...text
      .slice(0, 20 * max)
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim(),
  ];
  if (characters.length <= max) return characters.join("");
  const space = characters.lastIndexOf(" ", max - 1);
  return `${characters.slice(0, space > max * 0.6 ? space : max - 1).join("")}…`;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export const dollars = (amount: number) => `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;

const WORD = new RegExp(`[${CJK}]|(?:(?![${CJK}])[\\p{L}\\p{N}\\p{M}])+|\\r\\n|[^]`, "gu");

/** Words, and what stands between them, so that joining them gives the text back. A Chinese character is a word. */
export const wordsAndGapsOf = (text: string): string[] => text.match(WORD) ?? [];
