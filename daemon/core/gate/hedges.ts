import type { Message } from "../i18n.js";
import { withoutCode } from "../text/code-spans.js";
import type { VerifiedQuote } from "./evidence.js";
import { gateMessages } from "./messages.js";
import { saysTheOpposite } from "./support.js";
import { comparable, keyWords, overlap } from "./wording.js";

/** Something that speaks against a memory. One that is not certain sends the memory to review. */
export interface Objection {
  reason: Message;
  isCertain: boolean;
}

const ONE_OFF =
  /\b(?:this once|(?:just|only) (?:for )?(?:this time|today|tonight)|(?:this time|today) only|this one time|(?:as|it's|is) a one-off|(?:make|making|as) an exception)\b|就这一?[次回]|仅此一次|仅限[这本]次|下不为例|破个?例|这一?[次回](?:就|先)/;
const PASSING =
  /\b(?:for (?:now|the moment|the time being)|this (?:time|week|morning|afternoon)|today|tonight|temporarily|(?:for|on|in) this (?:pr|pull request|commit|task|run|demo|ticket|session|reply|answer))\b|这一?[次回]|本次|今[天晚]|[这本]周|暂时|暂且|临时/;
const LASTING =
  /\b(?:always|never|from now on|going forward|in (?:the )?future|every time|normally|usually|as of|starting|not (?:just|only))\b|以后|今后|往后|每次|一律|平时|通常|不只|不止|从今/;
const JOKE =
  /\b(?:kidding|joking|jk|(?:was|is|just|only) a joke|being sarcastic)\b|(?:^| )\/s\b|开个?玩笑|逗你|说着玩|骗你的/;
const IN_EARNEST = /(?:\bnot|n't|\bno) (?:a )?(?:kidding|joking|joke)|[没不]是?在?开玩笑/g;
const LAUGHTER = /\b(?:lol|lmao|ha(?:ha)+|yeah,? right|oh,? sure)\b|哈哈|狗头|笑死|😂|🤣|😜|🙃|😉/u;
const IMAGINED =
  /\b(?:hypothetically|(?:suppose|imagine|pretend)(?! to)|let's say|what if|if (?:we|i) (?:ever|were)|in a perfect world)\b|假设|假如|假装|设想|(?:要是|如果)(?:哪天|有一天)/;
const UNDECIDED =
  /\b(?:maybe|perhaps|might|some ?day|one day|thinking (?:of|about)|considering|toying with|tempted|wonder(?:ing)?|not sure|(?:we|i) could)\b|也许|或许|说不定|在考虑|要不要|没想好|不确定/;
const GUESS =
  /\b(?:probably|likely|presumably|possibly|i (?:think|suspect|guess|bet|believe)|my (?:guess|hunch)|(?:could|may|might) be|seems?|looks like)\b|可能|大概是|应该是|估计|我猜|怀疑|好像|似乎|多半/;
const DISPROVED =
  /\b(?:(?:was|is)(?:n't| not) (?:it|the (?:cause|problem|issue|culprit))|not the (?:cause|problem|issue|culprit)|i was wrong|turn(?:s|ed) out|ruled out|red herring|(?:real|actual) (?:cause|problem|issue)|still (?:fail|broken|happen)\w*|did(?:n't| not) (?:help|work|fix))\b|原来是|其实是|不是.{0,12}(?:问题|原因)|还是(?:不行|报错|失败)|猜错|排除了|真正的?原因/;
const TAKEN_BACK =
  /\b(?:scratch that|never ?mind(?! the)|forget (?:that|what i said)|i take (?:that|it) back|on second thought|actually,? no|i misspoke|changed my mind|my mistake)\b|说错了|记错了|当我没说|收回|算了/;
/** A question in this form asks for something, and does not wonder about it. */
const REQUEST = /\b(?:can|could|would|will) you\b|\bplease\b|能不能|能否|可不可以|可以|麻烦|请|好吗|行吗/;
const LIMIT = /(?:\b(?:unless|except|only (?:in|on|for|when|if))\b|除了|除非|只有|只在|仅在)([^,.;，。；]+)/;

/** The sentences of a text, folded for comparing. Code and tool calls are left out, since their words hedge nothing. */
const sentencesOf = (text: string) =>
  withoutCode(text.replace(/^⚙.*$/gm, ""))
    .replace(/([.!?;](?=\s)|[。！？；])/g, "$1\n")
    .split("\n")
    .map((sentence) => comparable(sentence).replace(IN_EARNEST, " "))
    .filter(Boolean);

/** The sentence that the memory rests on, with its neighbours. A quote often stops just short of its hedge. */
export function sentenceBehind(claim: string, { quote, context }: Pick<VerifiedQuote, "quote" | "context">) {
  const sentences = sentencesOf(context);
  const parts = sentencesOf(quote).map((part) => part.replace(/[.!?;。]+$/, ""));
  const fits = sentences.map((each) => (parts.some((part) => each.includes(part)) ? 1 + overlap(claim, each) : 0));
  const at = fits.reduce((best, fit, place) => (fit > (fits[best] ?? 0) ? place : best), -1);
  return { own: sentences[at] ?? "", before: sentences[at - 1] ?? "", after: at === -1 ? [] : sentences.slice(at + 1) };
}

/** Finds what shows that the quoted words were not meant to last, or not meant at all. */
export function hedgesOn(claim: string, citation: VerifiedQuote): Objection[] {
  const { own, before, after } = sentenceBehind(claim, citation);
  if (own === "") return [];
  const found: Objection[] = [];
  const object = (reason: Message, isCertain = false) => found.push({ reason, isCertain });
  const stated = comparable(claim);
  const isDropped = (hedge: RegExp) => hedge.test(own) && !hedge.test(stated);
  // A neighbouring sentence counts only if the hedge is all of its first or last clause, as in "Just this once."
  const isBare = (hedge: RegExp, clause = "") => hedge.test(clause) && keyWords(clause.replace(hedge, " ")).size <= 1;
  const follows = (hedge: RegExp) => isBare(hedge, after[0]?.split(",")[0]);
  const precedes = (hedge: RegExp) => isBare(hedge, before.split(",").at(-1));
  const replies = citation.later.filter(({ role }) => role === "user").map(({ text }) => sentencesOf(text));
  const [nextReply = []] = replies;
  const sinceThen = [...after, ...citation.later.flatMap(({ text }) => sentencesOf(text))];

  if (ONE_OFF.test(own) ? !/\bnot (?:just|only)\b|不只|不止/.test(own) : follows(ONE_OFF) || precedes(ONE_OFF)) {
    object(gateMessages.oneOff(), !LASTING.test(own));
  } else if (citation.isUsers && PASSING.test(own) && !LASTING.test(own)) object(gateMessages.oneOff());

  if (isDropped(JOKE) || follows(JOKE)) object(gateMessages.joke(), true);
  else if (
    JOKE.test(own) ||
    LAUGHTER.test(own) ||
    follows(LAUGHTER) ||
    [...after, ...nextReply].some((each) => JOKE.test(each))
  ) {
    object(gateMessages.joke());
  }

  if (isDropped(IMAGINED)) object(gateMessages.hypothetical(), true);
  else if (IMAGINED.test(own) || UNDECIDED.test(own) || (own.endsWith("?") && !REQUEST.test(own))) {
    object(gateMessages.hypothetical());
  }

  const isDisproved = sinceThen.some((each) => DISPROVED.test(each));
  if (GUESS.test(own) && !/\bshould\b/.test(own)) {
    // A later sentence that shares the memory's words may just as well say that the guess was right.
    const mayBeBorneOut = sinceThen.some((each) => overlap(claim, each) >= 0.6);
    object(isDisproved ? gateMessages.disproved() : gateMessages.guess(), isDisproved && !mayBeBorneOut);
  } else if (
    [...after, ...nextReply].some((each) => TAKEN_BACK.test(each)) ||
    replies.flat().some((each) => saysTheOpposite(claim, each)) ||
    (!citation.isUsers &&
      nextReply.some((each, at) => DISPROVED.test(each) || (at === 0 && /^(?:no|nope|不对|不是)[,.。]/.test(each))))
  ) {
    object(gateMessages.disproved());
  }

  const limit = LIMIT.exec(own)?.[1];
  if (limit && keyWords(limit).size > 0 && overlap(limit, claim) <= 0.5) object(gateMessages.dropsLimit());
  return found;
}
