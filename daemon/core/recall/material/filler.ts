import { readingLength } from "../../text/script.js";
import { sentencesOf } from "./draft-parts.js";

const anyOf = (...patterns: string[]) => new RegExp(patterns.join("|"), "im");

/** A reminder runs to the end of its line, or of its brackets. */
const REMINDER =
  /[[(（【](?:todo|tbd|tk|fixme|note to self|insert |add |待办|待补|此处|这里|插入|配图)[^\])）】\n]{0,200}[\])）】]|(?:\b(?:TODO|FIXME|TBD)\b|\b(?:[Tt]o[- ]?do|[Nn]ote to self) ?[:：]|(?:待办|待补充?|待定|备忘) ?[:：]).*/g;

const PIECE = "(?:post|essay|article|piece|draft|newsletter|talk|rant|write-?up|outline)";

/** Talk about the writing itself, or to its readers. A claim that is lost costs more than a remark that is kept. */
const ABOUT_THE_PIECE = anyOf(
  `\\b(?:this|today's) (?:\\w+ )?${PIECE}\\b(?! (?:of|by|argues|shows|is about))|\\b(?:my|the) (?:next|last) (?:${PIECE}|issue)\\b(?! of)`,
  "\\b(?:write|writing|wrote) (?:this|it) up\\b|\\bhere (?:it is|goes)\\W*$|\\bin no (?:particular|special) order\\b",
  "\\b(?:thanks|thank you) for\\b|\\b(?:please|forget to) subscribe\\b|\\blet me know\\b|\\bstay tuned\\b",
  "\\b(?:more (?:on (?:that|this) )?(?:soon|later|next)|see you (?:next|soon|there|then)|that's (?:it|all) for)\\b",
  "^\\W*(?:(?:hi|hello|hey|dear)(?: \\w+)?[,!]|welcome (?:back|to (?:the|my|our|another) (?:new|next|latest))|cheers,|p\\.? ?s\\b|sorry (?:for|about)\\b)",
  "\\b(?:need an?|needs an?|needs? a better|fix the|rewrite the|cut the|keep the) (?:title|intro|ending|opening|tone|conclusion)\\b",
  "这篇(?!论文|报道|文献|研究)|(?:^|[，。])本[文期]|下一?[篇期](?:再|见)|先写[到这]|写到这|就到这|^大家好|见谅|欢迎(?:大家)?在?(?:留言|评论|讨论|指正|拍砖|关注|补充|交流)",
  "[感谢]谢(?:大家|阅读)|仅供参考|(?:是|仅|纯属|代表)个人(?:观点|体会|看法|经验)|抛砖引玉|(?:标题|开头|结尾|语气|篇幅)(?:再想|还没|待定|先空)|配图待",
);

const PERSONAL = anyOf("\\b(?:i|we|my|our|me|us)\\b|我");
const RECENTLY = anyOf(
  "\\b(?:yesterday|recently|lately|the other (?:day|night)|(?:last|this|next|on) (?:night|morning|week(?:end)?|month|year|spring|summer|autumn|fall|winter|\\w+day)|(?:day|week|month)s? ago)\\b",
  "最近(?!.?年)|昨[天晚]|今天|上个?(?:周|月|季度|星期)|前[两几]天|前阵子|周末|去年|这回",
);
const INTRODUCES = anyOf(
  "\\b(?:some|a few) (?:\\w+ )?(?:thoughts|notes)\\b|^\\W*(?:notes (?:on|from|towards?|for)|this is an?|good (?:morning|evening))\\b",
  "记下来|记一下|想聊聊|想说说",
);
const SIGN_OFF = anyOf(
  "^\\W*(?:anyway|anyhow|ok(?:ay)?|right|so yeah|by the way|btw)[,:]",
  "^(?:好了|就这样|以上|对了)",
);
/** Words of someone who is still at work on a piece. */
const WORKING = anyOf(
  "\\b(?:title|tone|intro|ending|draft|outline|screenshots?|post-mortem)\\b",
  "标题|语气|篇幅|结尾|开头|配图|错别字|少放|点名|记得",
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
const argues = (text: string) => ARGUING.test(text);

/** Whether a paragraph beside an outline only leads into or out of it. It then speaks of the writer or the piece. */
export const isFrame = (text: string) =>
  !argues(text) && [PERSONAL, RECENTLY, INTRODUCES, SIGN_OFF, WORKING].some((pattern) => pattern.test(text));

/** Whether a part of a draft makes no claim, because it greets, signs off, or tells why and how the piece is written. */
export function isFiller(text: string, place: "first" | "middle" | "last"): boolean {
  if (IN_BRACKETS.test(text)) return true;
  const isShort = readingLength(text) <= MAX_FILLER_LENGTH;
  if (argues(text)) return false;
  const isOccasion = INTRODUCES.test(text) || (RECENTLY.test(text) && PERSONAL.test(text));
  if (isShort && place === "first" && (isOccasion || ABOUT_THE_PIECE.test(text))) return true;
  if (isShort && place === "last" && (SIGN_OFF.test(text) || ABOUT_THE_PIECE.test(text))) return true;
  return 2 * claimsIn(text).join("").length < text.length;
}
