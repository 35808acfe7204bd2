import { fold } from "../../core/text/fold.js";
import { simplifiedInPlace } from "../../core/text/simplified.js";
import type { Action, Choice } from "./task.js";

/** A typed press of a button. `number` names one of several open questions. */
export interface TypedChoice {
  kind: "choose";
  word: NonNullable<Choice["word"]>;
  number?: number;
}

const wordsFor = <Name extends string>(table: Record<Name, string>) =>
  new Map(Object.entries<string>(table).flatMap(([name, all]) => all.split(" ").map((word) => [word, name as Name])));

const CHOICES = wordsFor({
  undo: "undo 撤销 撤回",
  keep: "keep 保存 记下",
  yes: "yes y accept approve 是 好 同意 接受 批准",
  no: "no n reject decline 否 不 拒绝 不同意",
});
const LISTS = wordsFor({
  help: "help ? 帮助",
  digest: "digest 摘要 今日摘要 每日摘要",
  reviews: "review reviews 审核 待审 审阅",
  skills: "skills 技能",
});
const VERBS = wordsFor({
  find: "find search recall 找 查 搜 搜索 查找",
  ask: "ask 问 提问",
  remember: "remember 记住",
  run: "run 运行",
  keep: "keep capture 记下",
});

const PLEASE = "(?:(?:please|can you|could you) )?";
const NOTES = "(?:my (?:notes|vault)|the vault)";
const ABOUT = "(?:on|about|for|regarding)";
const WROTE = "what (?:did|have) I (?:write|written|note|noted|save|saved)(?: down)?";
const MATERIAL = "(?:素材|材料|资料|笔记)";
const FETCH = "(?:找|查|搜索?)(?:一下|一些|一找|找|查|点|些|下)?";

const patterns = (all: string[]) => all.map((pattern) => new RegExp(`^${pattern}[?？.。]?$`, "id"));

/** These speak to the bot about the owner's notes, which a thought hardly does. Each captures the subject. */
const REQUESTS = patterns([
  `${PLEASE}(?:find|show|get|give|send) me(?: my| some| any| the)? (?:notes|material|passages) ${ABOUT} (.+?)`,
  `${PLEASE}(?:find|show) my notes (?:on|about) (.+?)`,
  `${PLEASE}search ${NOTES} ${ABOUT} (.+?)`,
  `${WROTE} (?:about|regarding) (.+?)`,
  `what do(?:es)? ${NOTES} say ${ABOUT} (.+?)`,
  `(?:do I have (?:any )?|any )(?:notes|material) (?:on|about) (.+?)\\?`,
  `(?:请|麻烦)?(?:(?:帮我|给我)${FETCH}|${FETCH}(?=关于|有关))(?:关于|有关)?(.+?)(?:方面|相关)?的?${MATERIAL}`,
  `我(?:以前|之前)?(?:写|记)过(?:哪些|什么)(?:关于|有关)(.+?)(?:的(?:${MATERIAL}|东西|内容)?)?`,
  `(?:我)?有没有(?:关于|有关)(.+?)的${MATERIAL}`,
]);

/** These may be a request or a thought, such as "find a plumber" or "check my notes on tax before Friday". */
const MAY_ASK = patterns([
  `${WROTE} ${ABOUT} (.+?)`,
  `${PLEASE}(?:(?:find|show|get|check|pull up)(?: my| some| any| the)?|any|do I have(?: any)?) (?:notes|material|passages) ${ABOUT} (.+?)`,
  `${PLEASE}(?:find|search(?: for)?|look up|recall)(?: me)? (.+?)`,
  `(?:(?:请帮我|请|帮我|给我)${FETCH}|(?:找|查|搜)(?:一下|找|查|索| ))(.+?)`,
]);

/** Traditional Chinese is matched as simplified, and the subject is given as it was typed. */
function subjectIn(text: string, among: RegExp[]): string | undefined {
  const simple = simplifiedInPlace(text);
  const place = among.map((pattern) => pattern.exec(simple)?.indices?.[1]).find(Boolean);
  return place && text.slice(...place).trim();
}

const QUESTION = /[?？吗]$/;
const MAX_REQUEST_LENGTH = 200;
/** More than one clause means that the message says something besides asking. */
const SAYS_MORE = /[.!?;,] |[。！？；，].|[—–]| - | (?:before|then|tomorrow|tonight|later)\b/i;

/** A subject with a person or a verb in it is more likely a part of a sentence. */
const NOT_A_SUBJECT = /\b(?:I|me|you|him|her|them|that|is|are|was|were)\b|[我你他她是了都就]/i;

const TO_REMEMBER =
  /^(?:(?:please )?remember that (?=(?:I|my|we|our)\b)|(?:请|帮我)记住[，,：:\s]+|(?:请|帮我)?记住[，,\s]*(?=我[^们]))(.+)$/is;
const MAY_REMEMBER = /^(?:(?:please )?remember\b|(?:请|帮我)?记住)/i;

/**
 * Decides what the owner's message asks for, with no model. Only an explicit command or a plain request for the owner's
 * notes is not kept, and its reply can keep it with one tap. What could be read either way is kept, and searched for too.
 */
export function readMessage(typed: string, skills: string[]): Action | TypedChoice {
  const text = typed.trim();
  const keep = { kind: "keep", text: typed } as const;
  const bare = fold(text.slice(0, 40))
    .replace(/^\/(\w+)(?:@\w+)?/, "$1")
    .replace(/^\/|[.。!]$/g, "");
  const [, word = "", number] = /^(\D+?) ?#?(\d{1,6})?$/.exec(bare) ?? [];
  const [choice, list] = [CHOICES.get(word), LISTS.get(bare)];
  if (choice) return { kind: "choose", word: choice, ...(number && { number: Number(number) }) };
  if (list) return { kind: list };
  if (text === "/start") return { kind: "help" };

  const [, slashed, marked, rest = ""] = /^(?:\/(\p{L}+)(?:@\w+)?(?:\s+|$)|(\p{L}+)[:：]\s*)(.*)$/su.exec(text) ?? [];
  const verb = VERBS.get(fold(slashed ?? marked ?? ""));
  if (verb && rest === "") return { kind: verb === "run" ? "skills" : "help" };
  if (verb === "keep") return slashed ? { kind: "keep", text: rest } : keep;
  if (verb === "remember") return { kind: "remember", text: rest, typed };
  // Without the slash it may be a label, as in "Ask: why nobody tests this".
  if (verb === "find" || verb === "ask") {
    return slashed ? { kind: verb, query: rest, typed } : { ...keep, search: rest };
  }
  const run = skillRun(verb === "run" ? rest : text, skills, verb === "run" && slashed !== undefined);
  if (run) return { ...run, typed };

  const memory = TO_REMEMBER.exec(text)?.[1];
  if (memory && !QUESTION.test(text)) return { kind: "remember", text: memory, typed };
  if (text.length > MAX_REQUEST_LENGTH || /\n|https?:\/\//.test(text)) return keep;
  const subject = subjectIn(text, REQUESTS);
  if (subject && !SAYS_MORE.test(text) && !NOT_A_SUBJECT.test(subject)) return { kind: "find", query: subject, typed };
  const search = subject ?? subjectIn(text, MAY_ASK) ?? (QUESTION.test(text) ? text : undefined);
  return { ...keep, ...(search && { search }), ...(MAY_REMEMBER.test(text) && { mayBeMemory: true }) };
}

/** Without the slash, only a skill's exact name makes a command, so "run more on Sundays" stays a thought. */
function skillRun(text: string, skills: string[], isCommand: boolean) {
  const pattern = isCommand ? /^([^\s:：]+)[\s:：]*(.*)$/s : /^(?:run |运行\s*)([^\s:：]+)(?:[:：]\s*(.*))?$/is;
  const [, given = "", input = ""] = pattern.exec(text) ?? [];
  const name = skills.find((each) => fold(each) === fold(given)) ?? (isCommand ? given : undefined);
  return name === undefined ? undefined : ({ kind: "run", name, text: input } as const);
}

export const isQuestion = (text: string) => QUESTION.test(text.trim());
