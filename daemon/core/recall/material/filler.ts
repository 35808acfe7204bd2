import { readingLength } from "../../text/script.js";
import { sentencesOf } from "./draft-parts.js";

const anyOf = (...patterns: string[]) => new RegExp(patterns.join("|"), "im");

/** A reminder runs to the end of its line, or of its brackets. */
const REMINDER =
  /[[(（【](?:todo|tbd|tk|fixme|note to self|insert|add|待办|待补|此处|这里|插入|配图)[^\])）】\n]*[\])）】]|(?:\b(?:TODO|FIXME|TBD)\b|\b(?:[Tt]o[- ]?do|[Nn]ote to self) ?[:：]|(?:待办|待补充?|待定|备忘) ?[:：]).*/g;

const PIECE = "(?:post|essay|article|piece|draft|newsletter|talk|rant|issue|write-?up|outline)";

/** Talk about the writing itself, or to its readers. */
const ABOUT_THE_PIECE = anyOf(
  `\\b(?:this|today's|next|last) (?:\\w+ )?${PIECE}\\b(?! (?:argues|shows|is about))`,
  "\\b(?:write|writing|wrote) (?:this|it) (?:up|down)\\b|\\bhere (?:it is|goes)\\b|\\bin no (?:particular|special) order\\b",
  "\\b(?:thanks|thank you) (?:for|to)\\b|\\bsubscribe\\b|\\bin the comments\\b|\\blet me know\\b|\\bstay tuned\\b",
  "\\b(?:more (?:on (?:that|this) )?(?:soon|later|next)|see you|that's (?:it|all) for|sorry (?:for|about|this))\\b",
  "^\\W*(?:hi|hello|hey|dear|welcome|cheers|p\\.? ?s)\\b",
  "\\b(?:better|working|need an?|needs an?|fix the|rewrite the|cut the|keep the) (?:title|intro|ending|opening|tone|conclusion)\\b",
  "这篇|本文|本期|下一?[篇期]|先写|先记|写到这|就到这|大家好|见谅|欢迎(?:大家)?(?:留言|评论|讨论|指正|拍砖|关注|补充|交流)|评论区",
  "[感谢]谢(?:大家|阅读)|仅供参考|个人(?:观点|体会|看法|经验)|抛砖引玉|(?:标题|开头|结尾|语气|篇幅)(?:再|还|别|太|要|待|先|控制)|配一?[张个]?图",
);

/** The occasion of a piece, as its first lines tell it. */
const OCCASION = anyOf(
  "\\b(?:yesterday|recently|lately|the other (?:day|night)|(?:last|this|next|on) (?:night|morning|week(?:end)?|month|year|spring|summer|autumn|fall|winter|\\w+day)|ago)\\b",
  "\\b(?:some|a few) (?:\\w+ )?(?:thoughts|notes)\\b|^\\W*(?:notes (?:on|from|towards?|for)|this is an?|good (?:morning|evening))\\b",
  "最近|昨[天晚]|今天|上个?(?:周|月|季度|星期)|前[两几]天|前阵子|周末|去年|记下来|记一下|聊聊|说说",
);
const SIGN_OFF = anyOf(
  "^\\W*(?:anyway|anyhow|ok(?:ay)?|right|so yeah|by the way|btw)\\b",
  "^(?:好了|就这样|以上|对了|顺便)",
);
const FRAME_NAME =
  /^(?:intro(?:duction)?|opening|preface|ending|outro|closing|wrap[- ]up|to[- ]?dos?|misc|references|acknowledge?ments|q ?& ?a|前言|引言|开[场头篇]白?|起因|缘起|写在(?:前面|最后)|结[尾语]|后记|待办|杂[事项]|参考(?:资料|文献)?|致谢)(?:$|[,，:：])/i;
const ARGUING = anyOf(
  "\\b(?:because|therefore|which is why|argue|my (?:claim|thesis|point) is|the (?:lesson|point|problem|reason|truth) is)\\b",
  "因为|因此|可见|我认为|我的观点|关键在于|问题在于|归根",
);
const IN_BRACKETS = /^[(（][^]*[)）]$/;

/** Anything longer says something besides, whatever words it uses. */
const MAX_FILLER_LENGTH = 160;

/** The sentences that say something about the subject. */
export const claimsIn = (text: string) =>
  sentencesOf(text).filter((sentence) => !ABOUT_THE_PIECE.test(sentence) && !IN_BRACKETS.test(sentence.trim()));

export const withoutReminders = (text: string) => text.replace(REMINDER, "").trim();

/** Whether a heading names a part that every piece has, whatever its subject. */
export const isFrameName = (heading: string) => FRAME_NAME.test(heading);

/** Whether a text draws a conclusion or states a thesis, which is a point wherever it stands. */
export const argues = (text: string) => ARGUING.test(text);

/** Whether a part of a draft makes no claim, because it greets, signs off, or tells why and how the piece is written. */
export function isFiller(text: string, place: "first" | "middle" | "last"): boolean {
  if (IN_BRACKETS.test(text)) return true;
  const isShort = readingLength(text) <= MAX_FILLER_LENGTH;
  if (isShort && place === "first" && !argues(text) && (OCCASION.test(text) || ABOUT_THE_PIECE.test(text))) return true;
  if (isShort && place === "last" && (SIGN_OFF.test(text) || ABOUT_THE_PIECE.test(text))) return true;
  return 2 * claimsIn(text).join("").length < text.length;
}
