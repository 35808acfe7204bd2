import type { Message } from "../i18n.js";
import { refuse } from "./context.js";
import type { VerifiedQuote } from "./evidence.js";
import { hedgesOn } from "./hedges.js";
import { gateMessages } from "./messages.js";
import { exchangedWord, swappedWords, wrongNames } from "./names.js";
import type { SecondOpinion } from "./proposal.js";
import { requireLiterals, restsOnToolOutput, saysTheOpposite, seenBy, withoutResolvedDates } from "./support.js";
import { keyWords, overlap, withoutNumbers } from "./wording.js";

/** Words that turn a remark into a statement that stands alone, and add no claim of their own. */
const SCAFFOLDING =
  /\b(?:us(?:e[sd]?|ing)|projects?|repo(?:sitory)?|team|should|must|needs?|instead|rather|avoid|never|don't|runs?|now|here|fail(?:s|ed)?|fix(?:e[sd])?)\b|使用|采用|[本该]?项目|仓库|团队|必须|应[该当]|需要|不要|禁止|避免|运行|现在|如果|报错|失败|[用要由为时约以]/gi;
const ERROR_AND_FIX = /^(?:If|如果) ?`[^`]+`[^`]*`[^`]+`[^:：]*[:：]([^]+)/;

const wordsOf = (text: string) => keyWords(withoutNumbers(text).replace(SCAFFOLDING, " "));
const missingFrom = (source: string, text: string) => {
  const known = new Set([...keyWords(source), ...wordsOf(source)]);
  return [...wordsOf(text)].filter((word) => !known.has(word));
};

/**
 * Whether the memory keeps to the cited words. It may take words from the rest of the conversation, and add one, but
 * only if it drops none of the quote's. Otherwise a new word may stand in the place of an old one.
 */
function keepsToWords(claim: string, citations: VerifiedQuote[]): boolean {
  const joined = (part: "quote" | "context" | "whole") => citations.map((each) => each[part]).join("\n");
  if (missingFrom(joined("context"), claim).length === 0) return true;
  return missingFrom(claim, joined("quote")).length === 0 && missingFrom(joined("whole"), claim).length <= 1;
}

/**
 * Checks that the quotes say what a model's memory says. It refuses a memory that is plainly wrong, and returns the
 * reason for review if there is doubt. A second model's yes vouches for new wording, but never outweighs an objection.
 */
export function checkMeaning(
  claim: string,
  citations: VerifiedQuote[],
  opinion: SecondOpinion | undefined,
  whose = gateMessages.quotedWords(),
): Message | undefined {
  requireLiterals(claim, citations, whose);
  const quotes = citations.map(({ quote }) => quote).join("\n");
  const isOpposite = saysTheOpposite(claim, quotes);
  if (isOpposite && opinion !== "yes") refuse(gateMessages.opposite({ whose }));

  const words = withoutResolvedDates(claim, citations);
  const isUnrelated = overlap(words, quotes) === 0;
  if (isUnrelated && opinion === undefined) refuse(gateMessages.unsupported({ whose }));
  const hedges = citations.map((citation) => hedgesOn(claim, citation));
  // A guess is no longer one if another quote states the same thing firmly.
  const isBorneOut = citations.some(({ quote }, at) => hedges[at]!.length === 0 && overlap(words, quote) >= 0.6);
  const objections = [
    ...(isBorneOut ? hedges.flat().filter(({ reason }) => reason.id !== gateMessages.guess().id) : hedges.flat()),
    ...wrongNames(words, citations),
    ...swappedWords(claim, quotes),
    ...exchangedWord(claim, quotes),
  ];
  const certain = objections.find(({ isCertain }) => isCertain);
  if (certain) refuse(certain.reason);

  const isClose = keepsToWords(words, citations);
  // The cheap model may be the one that is wrong, so its no alone does not discard what was said in those very words.
  if (opinion === "no" && (!isClose || objections.length > 0)) refuse(gateMessages.secondReadingDenies());
  const fix = ERROR_AND_FIX.exec(claim)?.[1];
  if (objections[0]) return gateMessages.mayBeWrong({ reason: objections[0].reason });
  if (fix && restsOnToolOutput([fix], [], seenBy(citations))) return gateMessages.notTheUsers();
  if (opinion === "no" || opinion === "unsure") return gateMessages.secondReadingDoubts();
  if (opinion === "none") return gateMessages.notChecked();
  return (opinion === "yes" ? isOpposite || isUnrelated : !isClose) ? gateMessages.reworded() : undefined;
}
