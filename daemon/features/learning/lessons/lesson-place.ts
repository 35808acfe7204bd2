import type { ArchivedConversation } from "../../../core/conversations/read-archived.js";
import type { MemoryRef } from "../../../core/gate/proposal.js";
import { isNegated, keyWords, overlap, overturns, similarity } from "../../../core/gate/wording.js";
import { literalsIn } from "../../../core/gate/literals.js";
import type { Memory } from "../../../core/memory/memories.js";
import type { Project } from "../../../core/projects/project.js";
import { unescaped } from "../../../core/safety/inert-markdown.js";

const SAYS_EVERYWHERE =
  /\b(?:(?:any|every|all(?: of)?(?: my| our)?|whichever|whatever|across(?: my| our)?) (?:projects?|repos?|repositories|codebases?)|wherever|no matter (?:what|where|which)|company-wide|in general)\b|(?:所有|任何|每个|哪个|全部|什么)的?(?:项目|仓库)|全公司/i;
const SAYS_HERE =
  /\b(?:this|the current) (?:project|repo(?:sitory)?|codebase)\b|\bhere\b|(?:这个|本|该|当前)(?:项目|仓库)|这里/i;
/** The person, their computer, and how they want to be spoken to. */
const ABOUT_PERSON =
  /\b(?:i|me|my|mine|everywhere|globally|answers?|repl(?:y|ies)|respond|summar(?:y|ies)|explain|explanations?|apologi\w+|emojis?|tone)\b|我(?!们)|回答|回复|解释|总结|道歉|语气|称呼|结论|本机|全局/i;

/**
 * The project that a model's lesson belongs to. A lesson in the wrong project does more harm than one that is missing,
 * so a model's "general" counts only if the user's words bear it out.
 */
export function projectOfLesson(
  { repository }: ArchivedConversation,
  scope: "project" | "general",
  said: string,
): Project | undefined {
  if (scope === "project") return repository;
  if (SAYS_EVERYWHERE.test(said)) return undefined;
  return ABOUT_PERSON.test(said) && !SAYS_HERE.test(said) ? undefined : repository;
}

export const refTo = ({ id, text }: Memory): MemoryRef => ({ id, text });

/** "Here we use npm" makes an exception to a memory that holds everywhere, and leaves it true elsewhere. */
export const isException = (old: Memory, project: Project | undefined, said: string) =>
  project !== undefined && old.project === undefined && SAYS_HERE.test(said);

const TURNED_DOWN =
  /(?:\b(?:instead of|rather than|no longer|not|(?:moved?|switch(?:ed)?|migrated?) (?:away )?(?:from|off))\b|而不是|不再|不是|不用|别用)\s*([^,.;，。；]+)/i;
const MIN_SAME = 0.8;

function reverses(newer: string, older: string): boolean {
  if (overturns(newer, older)) return true;
  const plain = (text: string) =>
    keyWords(text.replace(/\b(?:never|now|longer|anymore|don't)\b|不再|不要|现在|[不别]/gi, " "));
  if (isNegated(newer) !== isNegated(older) && similarity(plain(newer), plain(older)) === 1) return true;
  // The new statement turns down a word of the old one, and otherwise repeats it.
  const rejected = TURNED_DOWN.exec(newer);
  if (!rejected || isNegated(older) || TURNED_DOWN.test(older)) return false;
  const chosen = newer.replace(rejected[0], " ");
  const isRejected = (word: string) => keyWords(rejected[1]!).has(word) && !keyWords(chosen).has(word);
  const keepsNumbers = literalsIn(older).every((literal) => literalsIn(newer).includes(literal));
  const words = [...keyWords(older)];
  return keepsNumbers && words.some(isRejected) && overlap(older, newer) >= MIN_SAME && overlap(chosen, older) >= 0.5;
}

/** The memories that a lesson may replace unasked. Under a heading such as "Never:", an entry alone says the opposite. */
export const rivalsOf = (project: Project | undefined, holding: Memory[]) =>
  holding.filter((memory) => memory.under === "" && (project === undefined || memory.project !== undefined));

/** The one memory that the lesson plainly reverses, if there is just one. */
export function reversedBy(text: string, rivals: Memory[]): Memory | undefined {
  const [old, other] = rivals.filter((memory) => reverses(text, unescaped(memory.text)));
  return other ? undefined : old;
}
