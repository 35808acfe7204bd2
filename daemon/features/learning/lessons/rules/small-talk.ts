import type { ArchivedTurn } from "../../../../core/conversations/read-archived.js";
import { TRACE_MARK } from "../../../../core/conversations/write-turns.js";
import { anyOf } from "./word-lists.js";

export const FEELING = anyOf(
  "love[ds]?|glad|happy|awesome|amazing|wow|fun|excit\\w+|proud|hope|wonderful|beautiful|lucky|grateful|congrat\\w+|life|feel\\w*|inspir\\w+|enjoy\\w*|friends?|family|special|passion\\w*|joy|dreams?|tough|relax\\w*",
  "开心|高兴|真好|恭喜|幸福|难过|心情|生活|舒服|加油|朋友|家人",
);
const MIN_SHARE = 0.3;

/** People who chat say many general things, such as "hard work always pays off", and none of them is meant as a rule. */
export function isSmallTalk(turns: ArchivedTurn[]): boolean {
  if (turns.some(({ text }) => text.includes(TRACE_MARK) || text.includes("```"))) return false;
  const chatty = turns.filter(({ text }) => FEELING.test(text) || /[!！]/.test(text));
  const users = chatty.filter(({ role }) => role === "user");
  return users.length >= 2 && users.some(({ text }) => FEELING.test(text)) && chatty.length >= MIN_SHARE * turns.length;
}
