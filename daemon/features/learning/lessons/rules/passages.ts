import { keyWords } from "../../../../core/gate/wording.js";
import { readingLength } from "../../../../core/text/script.js";
import { faultsOf, isTakenBack } from "./not-lessons.js";
import { cutAt, LIST_MARKER, sentencesIn, unwrapped, withQuotesMasked } from "./typed-text.js";
import { COMMAND, EVERY_TIME, FORBIDS, ONLY_CHAT, OPENING_CHAT, plainOf } from "./word-lists.js";

/** A few sentences in a row that say one thing, and could be a lesson. */
export interface Passage {
  text: string;
  /** What the user said before and after it in the same paragraph. */
  before: string;
  after: string;
}

const MAX_SENTENCES = 3;
const MAX_LENGTH = 450;
const MIN_KEY_WORDS = 2;

/** Where people change the subject, or turn to a request, without ending the sentence. */
const TURNING_POINT =
  /(?<=[,;]) (?=(?:and |but |so )?(?:also|btw|by the way|oh and|anyway|(?:can|could|would) you)\b)|(?<=[，；])(?=另外|还有|对了|顺便|顺手|帮我|麻烦|你?能不能|你帮)/gi;
const STRONG_PAUSE = /(?<=;) |(?<=,) (?=but |and )|(?<=；)|(?<=，)(?=但|不过)/gi;
const NEW_SUBJECT =
  /^(?:(?:oh|ah|ok),? )?(?:and|also|plus|btw|by the way|fyi|fwiw|anyway|separately|second(?:ly)?|another|one more|while)\b|^i'?m also\b|\bby the way\b|^(?:另外|还有|对了|顺便|再就是|第二|话说)/i;
export const LEANS_BACK =
  /^(?:it|it'?s|its|that|that'?s|they|they'?re|those|this (?:is|goes|applies)|she|he|so|because|otherwise|same|ours|yours)\b|^(?:它|这样|那样|这是|那是|不然|否则|因为|所以)/i;

const withoutChat = (sentence: string) => sentence.slice(OPENING_CHAT.exec(plainOf(sentence))?.[0].length);

function isPlainTask(sentence: string): boolean {
  const said = withQuotesMasked(withoutChat(sentence));
  return COMMAND.test(said) && !EVERY_TIME.test(said) && !FORBIDS.test(said) && !/^use\b/i.test(said);
}

/** A one-off or a passing state may share its sentence with a rule. Doubt, hearsay and jokes colour the whole of it. */
function partsOf(sentence: string): string[] {
  return cutAt(sentence, TURNING_POINT).flatMap((part) => {
    const faults = faultsOf(part);
    if (faults.length === 0 || !faults.every((fault) => fault === "one-off" || fault === "secret")) return part;
    const clauses = cutAt(part, STRONG_PAUSE);
    return clauses.some((clause) => EVERY_TIME.test(clause) && faultsOf(clause).length === 0) ? clauses : part;
  });
}

/** The passages of a paragraph, without what cannot be a lesson. `isTaken` tells what another rule has learned. */
export function passagesIn(paragraph: string, isTaken: (sentence: string) => boolean): Passage[] {
  const whole = unwrapped(paragraph);
  const passages: Passage[] = [];
  let offset = 0;
  for (const line of whole.split("\n")) {
    let from = 0;
    for (const run of runsIn(sentencesIn(line.replace(LIST_MARKER, "")).flatMap(partsOf), isTaken)) {
      const first = withoutChat(run[0]!);
      const start = line.indexOf(first, from);
      from = run.slice(1).reduce((at, part) => line.indexOf(part, at) + part.length, start + first.length);
      const text = line.slice(start, from).replace(/[,;，；]$/, "");
      if (keyWords(text).size < MIN_KEY_WORDS || readingLength(text) > MAX_LENGTH || /[:：]$/.test(text)) continue;
      passages.push({ text, before: whole.slice(0, offset + start), after: whole.slice(offset + from) });
    }
    offset += line.length + 1;
  }
  return passages;
}

/** The passage, and each of its sentences alone. A long reason or apology must not hide the rule beside it. */
export function readingsOf(passage: Passage): Passage[] {
  const { text, before, after } = passage;
  const parts = sentencesIn(text).map((sentence) => {
    const at = text.indexOf(sentence);
    return { text: sentence, before: before + text.slice(0, at), after: text.slice(at + sentence.length) + after };
  });
  const standAlone = (part: Passage) => !LEANS_BACK.test(part.text) && keyWords(part.text).size > MIN_KEY_WORDS;
  return [passage, ...(parts.length > 1 ? parts.filter(standAlone) : [])];
}

function runsIn(sentences: string[], isTaken: (sentence: string) => boolean): string[][] {
  const runs: string[][] = [];
  let run: string[] | undefined;
  let wasRuledOut = false;
  for (const [at, sentence] of sentences.entries()) {
    const faults = faultsOf(sentence);
    const leansBack = LEANS_BACK.test(plainOf(withoutChat(sentence)));
    // What explains a one-off or goes on with a rumour is no better than its start.
    const goesOn: boolean = wasRuledOut && (leansBack || !(NEW_SUBJECT.test(sentence) || speaksForUser(sentence)));
    wasRuledOut = goesOn || faults.some((fault) => fault === "reported" || fault === "hypothetical");
    const explainsFault =
      leansBack &&
      at > 0 &&
      faultsOf(sentences[at - 1]!).some((fault) => fault !== "question" && !ONLY_CHAT.test(sentences[at - 1]!));
    const isOut = faults.length > 0 || goesOn || explainsFault || isTakenBack(sentences[at + 1]) || isTaken(sentence);
    if (isOut || ONLY_CHAT.test(plainOf(sentence))) {
      run = undefined;
      continue;
    }
    const staysOn =
      leansBack || (!NEW_SUBJECT.test(sentence) && !isPlainTask(sentence) && !isPlainTask(run?.[0] ?? ""));
    if (run && run.length < MAX_SENTENCES + Number(leansBack) && staysOn) run.push(sentence);
    else runs.push((run = [sentence]));
  }
  return runs;
}

const speaksForUser = (sentence: string) => /\b(?:we|our|here|this (?:repo|project))\b|我们|咱/i.test(sentence);
