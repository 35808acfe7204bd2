import { hasCjk } from "../../text/script.js";
import { simplifiedInPlace } from "../../text/simplified.js";
import { CHINESE, ENGLISH } from "./asking-words.js";
import { isFunctionWords } from "../terms.js";

export interface Asking {
  /** The request without the asking around it. */
  subject: string;
  /** True if the user is collecting material, and not after one answer. */
  wantsMaterial: boolean;
}

const CLAUSE = /[^]+?(?:[,;:.!?]+(?:\s+|$)|\s[-–—]+\s|[，。；：！？—]+|$)/g;
const CLAUSE_END = /[\s,;:.!?，。；：！？—–-]+$/;
/** Beside a clause that names the subject, one with this share of asking words is only asking. */
const MOSTLY = 0.8;
/** "What did we say about" may have an unlisted word or two in it, as "I'm giving a keynote on" has. */
const WRITING_ABOUT =
  /^(?:\S+ ){0,3}?(?:i'm|i am|we're) (?:\w+ ){0,2}?(?:writing|drafting|preparing|giving|planning) (?:an?|my|our) (?:[\w-]+ ){1,3}?(?:about|on) /;

const POLITE = /^(?:hi|hey|hello|ok|okay|please|thanks?)\b|你好|谢谢|麻烦|劳驾|有[啥没]|什么|哪些/i;
/** What is left of a clause that names no subject of its own, as in "what do I have on this topic?". */
const POINTS_BACK =
  /^(?:(?:this|that|the) (?:topic|subject|piece|post)|(?:a|my) (?:post|piece|essay))$|^(?:相关|有关|这个?|话题|主题|方面|的|笔记里?|素材|材料|资料|有没?有?|什么|能?用的?|得?上的?|可以)+$/i;

const lowered = (text: string) => text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()).replaceAll("’", "'");
const wordsOf = (text: string) => [...lowered(text).matchAll(/[\p{L}\p{N}']+|["“]/gu)];
const hasCue = (text: string) => ENGLISH.cue.test(lowered(text)) || CHINESE.cue.test(text);

/** Finds the subject of a request such as "I'm writing about tea, what do I have?". Any other text gives nothing. */
export function askingIn(request: string): Asking | undefined {
  const simple = simplifiedInPlace(request);
  const clauses = [...simple.matchAll(CLAUSE)].map(({ 0: text, index }) => {
    const clause = text.replace(CLAUSE_END, "").trim();
    const subject = subjectOf(clause).replace(ENGLISH.ending, "");
    const start = index + text.lastIndexOf(subject);
    const isNamed = !isFunctionWords(subject) && (/关于|有关/.test(clause) || !POINTS_BACK.test(subject));
    const isSubject = subject === clause ? !isOnlyAsking(clause) : isNamed;
    return isSubject
      ? { asking: clause.replace(subject, " ").trim(), subject: request.slice(start, start + subject.length) }
      : { asking: clause, subject: "" };
  });
  const asking = clauses.map((clause) => clause.asking);
  const subject = clauses.flatMap((each) => each.subject || []).join(hasCjk(request) ? "，" : ", ");
  if (!asking.some(hasCue) || isFunctionWords(subject)) return undefined;
  return {
    subject,
    wantsMaterial: asking.some((text) => ENGLISH.material.test(lowered(text)) || CHINESE.material.test(text)),
  };
}

/** "Ideas" is one of the asking words, but by itself it is more likely one of the subjects. */
function isOnlyAsking(clause: string): boolean {
  const share = askingShareOf(clause);
  return hasCue(clause) ? share >= MOSTLY : share === 1 && (POLITE.test(clause) || isFunctionWords(clause));
}

function askingShareOf(text: string): number {
  if (hasCjk(text)) return 1 - text.replace(CHINESE.word, "").trim().length / text.length;
  const words = wordsOf(text);
  return words.length === 0 ? 1 : words.filter(([word]) => ENGLISH.word.test(word)).length / words.length;
}

function subjectOf(clause: string): string {
  const words = wordsOf(clause);
  const end = words.findIndex(([word]) => !ENGLISH.word.test(word) && !ENGLISH.marker.test(word));
  const opening = end === -1 ? words : words.slice(0, end);
  const marker =
    opening.find(([word], at) => ENGLISH.marker.test(word) && at > 0 && opening[at - 1]![0] !== "working") ??
    opening.findLast(([word]) => word === "for" || word === "on");
  if (marker && hasCue(clause.slice(0, marker.index))) return clause.slice(marker.index + marker[0].length).trim();
  const writing = WRITING_ABOUT.exec(lowered(clause));
  return writing
    ? clause.slice(writing[0].length)
    : clause.replace(CHINESE.opening, "").replace(CHINESE.ending, "").trim();
}
