import { CJK, hasCjk } from "../../../core/text/script.js";

const CJK_CHARACTER = new RegExp(`[${CJK}]`, "gu");
export const LATIN_WORD = /[a-z][a-z0-9]+/gi;

export const isMostlyCjk = (text: string) =>
  (text.match(CJK_CHARACTER)?.length ?? 0) > (text.match(LATIN_WORD)?.length ?? 0);

/** A question may be mostly a name in the other language, so the words that do the asking decide. */
export const asksInChinese = (question: string) =>
  hasCjk(question) &&
  !/^\s*(?:wh(?:at|o|en|ere|ich|y)|how|is|are|was|were|do|does|did|can|should|tell)\b/i.test(question);
