import { fold } from "./fold.js";

/** Common words and letters of German, Dutch, Finnish and the Scandinavian languages, which write compounds as one word. */
const COMPOUNDING =
  /\b(?:der|die|das|de[mn]|und|ist|nicht|mit|auf|eine?|im|zu[mr]|vom|beim?|het|een|niet|voor|och|att|inte|og|ikke|til)\b|[äöüßåæø]/gi;
const ENGLISH = /\b(?:the|and|of|to|is|with|that|it|this|you|are)\b/gi;

/** The fewest letters of a compound, and of its last part. */
const IN_COMPOUNDING_TEXT = { word: 7, ending: 4 };
const IN_OTHER_TEXT = { word: 11, ending: 5 };
const MIN_FIRST_PART = 3;
const MAX_WORD_LENGTH = 48;

/** Nearly every long English word ends in one of these. It is long through its suffixes, and is no compound. */
const ENGLISH_ENDING =
  /(?:ion|ment|ness|[ae]n[ct]e?|ive|[aiu]l|ble|ous|ic|is[mt]|ure|ie|ate|i[sz]e|[st]or|ship|less|hood|ian|int|ute|ct|ed|y|stand|(?:[ao]m|ph|ct|i[sz])er|(?:^.{0,10}|[a-z]{2}(?:at|i[sz]))ing)s?$/;
/** What can stand before a word's first vowel in those languages. It rules out about half the places to cut. */
const WORD_START =
  /^(?:s?ch[lmnrw]?|s[ptk][rlj]?|[bfgkpc][lr]|pf[lr]?|[dtvw]r|[kg]n|[dkstzh][vwj]|s[hlmn]|[pt]h|[bfgm]j|[^aeiouy])?[aeiouy]/;

export function isInCompoundingLanguage(text: string): boolean {
  // In capitals they are acronyms, such as MIT.
  const signs = text.match(COMPOUNDING)?.filter((sign) => !/^[A-Z]+$/.test(sign)).length ?? 0;
  return signs > 0 && signs > (text.match(ENGLISH)?.length ?? 0);
}

/** A Latin letter, with or without the accents of Western Europe. */
const isLetter = (code: number) =>
  ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a) || (code >= 0xc0 && code <= 0xff && (code | 0x20) !== 0xf7);

/** It looks where such a word would end and reads backwards, which skips most of the text. A pattern reads all of it. */
function longWordsIn(text: string, length: number): string[] {
  const words: string[] = [];
  for (let from = 0; from + length <= text.length;) {
    let at = from + length - 1;
    while (at >= from && isLetter(text.charCodeAt(at))) at--;
    if (at < from) {
      at = from + length;
      while (at < text.length && isLetter(text.charCodeAt(at))) at++;
      words.push(text.slice(from, at));
    }
    from = at + 1;
  }
  return words;
}

/**
 * The folded endings of a text's long words, among which are the last parts of its compounds. No dictionary says where
 * to cut, so every likely place is taken, and a wrong cut gives a word that nobody searches for.
 *
 * In English that would let "port" find "transport". So in other languages' text, only a very long word that does not
 * look English is cut.
 */
export function compoundEndingsIn(text: string, isCompounding: boolean): string[] {
  const least = isCompounding ? IN_COMPOUNDING_TEXT : IN_OTHER_TEXT;
  const endings: string[] = [];
  for (const typed of longWordsIn(text.normalize("NFC"), least.word)) {
    const lower = typed.toLowerCase();
    if (typed.length > MAX_WORD_LENGTH || (!isCompounding && ENGLISH_ENDING.test(lower))) continue;
    // An identifier shows where its words start.
    if (/[a-z][A-Z]/.test(typed)) continue;
    const word = /^[a-z]+$/.test(lower) ? lower : fold(lower);
    for (let at = MIN_FIRST_PART; at <= word.length - least.ending; at++) {
      if (WORD_START.test(word.slice(at))) endings.push(word.slice(at));
    }
  }
  return endings;
}
