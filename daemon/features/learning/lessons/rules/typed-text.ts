import { ownWords } from "../../../../core/gate/evidence.js";
import { anyOf, plainOf } from "./word-lists.js";

/** A turn longer than this probably holds something pasted, so only its first and last paragraphs count as the user's words. */
export const MAX_TYPED_LENGTH = 2000;
export const LIST_MARKER = /^\s*(?:[-*+]|\d{1,9}[.)]) +(?:\[.\] )?/;

const NAMES_A_SOURCE = anyOf(
  "e-?mail(?:ed)?|mail|message|readme|logs?|output|ticket|issue|comment|post|thread|article|docs?|notice|memo|review|excerpt|snippet|transcript|sent|wrote|writes|says?|said|pasted?|pasting|forwarded|fwd|got this|found this|below|following|translate|summari[sz]e|sum this up|proofread|tl;?dr|from (?:the|their|our|an?)",
  "邮件|发来|发的|转发|转来|贴|原文|如下|下面|以下|这段|这篇|日志|文档|通知|公告|留言|评论|消息|翻译|总结|润色",
);
const POINTS_AT_IT = /[:：]$|\b(?:this|these|below|following|here(?:'s| is))\b|这|下面|如下|以下|发来/i;
const OWN_RULES = anyOf(
  "remember|keep in mind|from now on|going forward|(?:my|our|house|ground) rules",
  "记住|规矩|约定",
);
/** How a letter, a document, a chat or a log starts a line. */
const LOOKS_PASTED =
  /^(?:(?:dear|hi|hello|hey) (?!claude|codex|there)[\w ]{2,30},$|dear |(?:from|to|subject|sent|date): |#{1,6} |-{3,}|\[?\d{1,4}[-:/]\d\d|尊敬的|各位|亲爱的|(?:发件人|主题)[:：]|【)/i;
const LOG_LINE =
  /^\[?(?:WARN(?:ING)?|INFO|ERROR|DEBUG|FATAL|Traceback|npm (?:ERR|WARN)|\w+(?:Error|Warning|Exception))\b/;
/** Introduces someone else's words on the same line. */
const QUOTES_INLINE =
  /(?:(?<!\b(?:i|we) )\b(?:wrote|writes|says|said|posted|sent(?: me| us)?(?: this)?)|\b(?:e-?mail|message|slack|note|memo|this) from [\w' ]{2,30}|(?<!我们?)(?:发的|发来的?\p{sc=Han}{0,3}|写道|写着|写的是|原话是?))(?:: |：)/iu;
const BACK_TO_OWN_WORDS = /^(?:anyway|btw|by the way|also|oh and|for us|for what|另外|对了|话说|顺便|我们这|咱们)/i;

/** The paragraphs of a turn that the user wrote themselves. Few people mark what they paste as a quotation. */
export function typedParagraphs(text: string): string[] {
  const all = ownWords(text)
    .trim()
    .split(/\n\s*\n/);
  const paragraphs = text.length > MAX_TYPED_LENGTH && all.length > 2 ? [all[0]!, all.at(-1)!] : all;
  let isPasted = false;
  return paragraphs.flatMap((paragraph, at) => {
    if (at === paragraphs.length - 1 && at > 1 && BACK_TO_OWN_WORDS.test(paragraph)) isPasted = false;
    const lines = paragraph.split("\n");
    const typed = lines.flatMap((line, row) => {
      const isOwnHeading = line.startsWith("#") && OWN_RULES.test(line);
      isPasted ||= (LOOKS_PASTED.test(line) && !isOwnHeading) || LOG_LINE.test(line);
      if (isPasted) return [];
      const quote = QUOTES_INLINE.exec(line);
      const mayIntroduce = row === lines.length - 1 || /[:：?？]$/.test(line);
      isPasted = quote !== null || (mayIntroduce && introducesPaste(line, text));
      return quote ? line.slice(0, quote.index + quote[0].length).trimEnd() : line;
    });
    return typed.length > 0 ? typed.join("\n") : [];
  });
}

/** If the paste is marked as a quotation or as code, it is gone already, and what follows it is the user's again. */
function introducesPaste(line: string, turn: string): boolean {
  const last = sentencesIn(line).slice(-2).join(" ");
  if (!NAMES_A_SOURCE.test(last) || !POINTS_AT_IT.test(last) || OWN_RULES.test(last)) return false;
  return !/^\s*(?:>|```|~~~)/.test(turn.slice(turn.indexOf(line) + line.length));
}

const QUOTED = /`[^`\n]+`|"[^"\n]+"|“[^“”\n]+”|「[^「」\n]+」|《[^《》\n]+》|(?<!\w)'[^'\n]{12,}'(?!\w)/g;

/** Hides the inside of quotations and inline code, whose words are not the speaker's. The length stays the same. */
export const withQuotesMasked = (text: string) =>
  plainOf(text).replace(QUOTED, (quoted) => quoted[0]! + "_".repeat(quoted.length - 2) + quoted.at(-1)!);

const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|etc|vs|approx|Dr|Mrs?|Ms|Prof|St|Mt|Ft|Inc|Ltd|Jr|[A-Z])\.)(?<=[.!?])\s+|(?<=[。！？])(?![”」）)！？])|\n/g;

export const sentencesIn = (text: string) => cutAt(text, SENTENCE_END);

/** Cuts the text wherever the pattern matches outside a quotation. */
export function cutAt(text: string, pattern: RegExp): string[] {
  const cuts = [0, ...Array.from(withQuotesMasked(text).matchAll(pattern), ({ index }) => index)];
  return cuts.map((from, at) => text.slice(from, cuts[at + 1]).trim()).filter(Boolean);
}

/** Joins lines that were only wrapped. */
export const unwrapped = (paragraph: string) => paragraph.replace(/(?<=[^\n]{50}[a-z,])\n(?=[a-z])/g, " ");
