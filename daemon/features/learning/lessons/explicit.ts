import type { ArchivedConversation, ArchivedTurn } from "../../../core/conversations/read-archived.js";
import type { Skill } from "../../../core/skills/skill-store.js";
import { hasCjk } from "../../../core/text/script.js";
import { pitfallFor, type Proposal } from "../../../core/gate/proposal.js";
import { keyWords } from "../../../core/gate/wording.js";
import { faultsOf, isJoke, isTakenBack } from "./rules/not-lessons.js";
import { LEANS_BACK } from "./rules/passages.js";
import { holdsEverywhere, isAboutWork, SAYS_HERE, saysEverywhere, startsWithSelf } from "./rules/scope.js";
import { cutAt, LIST_MARKER, typedParagraphs, unwrapped } from "./rules/typed-text.js";
import { plainOf } from "./rules/word-lists.js";

const OPENING =
  "(?:(?:ok(?:ay)?|actually|alright|sorry|wait|then|now|also|and|but|so|oh|hey|no|yes|great|good|thanks|thank you|please|just|btw|by the way|one more thing|claude|codex)[,:!]? +|(?:好的?|对了|另外|还有|顺便|不对|谢谢|那么?)[，,：:]? *)*";
const cue = (pattern: string) => new RegExp(`^${OPENING}(?:${pattern})`, "iu");

/** "Remember to…" is left out: it is about the current task. */
const REMEMBER = cue(
  "(?:(?:can|could|will) you (?:please )?|i(?:'d| would)? (?:want|need|like) you to |always )?(?:remember|keep in mind|don'?t forget|do not forget)(?: that\\b[,:]?| this[:：]| (?=i'm |i (?:am|have|prefer|use|like|work|live|don't|never|always) |my |our )| ?[:：,])(?! (?:time|day|thing|bug|one)\\b) *|for future reference[,:]? *|(?:请|麻烦)?你?要?(?:帮我|给我)?(?:记住|牢记|記住|记一下|记下来?)(?![了的没吗]|(?:密码|账号|登录|我)(?:这个|的)?(?:功能|选项|按钮|复选框|状态))(?:这一?点|一件事|一点)?[，,：:]? *",
);
const FROM_NOW_ON = cue(
  "(?:from now on|going forward|from here on(?: out)?)[,:]? *(?:please )?|in (?:the )?future,? *(?=please|always|never|don'?t|do not|use)(?:please )?|(?:从(?:现在|今天)(?:起|开始)|从今以后|从今往后|今后)[，,]? *|(?:以后|以後|往后)[，,]? *(?=[^，。,]{0,24}(?:都(?!不?会|是|没)|一律|统一|务必|必须|只用|不要|别(?![人的])|不准|请|记得))",
);
const ENDS_FROM_NOW_ON =
  /^(?:please )?(?:always|never|don'?t|do not|use|write|reply|answer|call|keep|put|run|ask)\b.*\b(?:from now on|going forward)[.!]?$/i;
const QUESTION = /[?？]$|[吗呢][。！]?$/;
const POLITE_REQUEST = /^(?:can|could|will) you\b/i;
const ONLY_FOR_NOW =
  /\b(?:in|for) this (?:conversation|chat|session|task|thread)\b|\bfor now\b|\bthe \w+ should\b.*\bhere\W*$|\bthis (?:function|file|test|line)\b|帮我[修看改查]|(?:这次|本次|这个)(?:对话|会话|任务)|再说/i;
const SAYS_NOTHING =
  /^(?:(?:always|never|don't) )?(?:do|use) (?:it|this|that)(?: way| again)?\W*$|^都?[要就]?(?:这样|这么|那样)(?:做|办|写)?[吧了]?\W*$/iu;
const CORRECTION =
  /\b(?:wrong|fail(?:s|ed)?|broke|missed|misses|missing|forgot|forgets|skips|skipped|should|shouldn't|must|needs? to|next time|outdated|didn't work|doesn't work)\b|不对|错了|有问题|失败|漏了|忘了|应该|下次|必须|过时/i;

const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|etc|vs|approx|Dr|Mrs?|Ms|Prof|St|Mt|Ft|No|Inc|Ltd|Jr|[A-Z]|\d)\.)(?<=[.!?])\s+(?=[^a-z]|(?:also|and)\b)|(?<=[.!?])\s+(?=[Rr]emember|[Ff]rom now|Going forward|Also|Please)|(?<=[。！？])(?![”」）)])|(?<=[，；])(?=请?记住|以后|今后|从现在)/g;

/** Lessons that the user spelled out, in their own words. No model is needed. */
export function explicitLessons(
  conversation: ArchivedConversation,
  turns: ArchivedTurn[],
  skills: Skill[],
): Proposal[] {
  return turns
    .filter(({ role }) => role === "user")
    .flatMap(({ id, text }) => {
      const typed = typedParagraphs(text);
      return typed.flatMap((paragraph, at) => {
        const cite = (quote: string) => [{ path: conversation.path, block: id, quote }];
        const corrected = skillCorrectedIn(paragraph, skills);
        if (corrected) return pitfallFor(corrected, paragraph, cite(paragraph));
        const isLeadIn = /[:：]$/.test(paragraph) && LIST_MARKER.test(typed[at + 1] ?? "");
        return lessonsIn(isLeadIn ? `${paragraph}\n${typed[at + 1]}` : paragraph).map(
          ({ quote, lesson, isStanding, isDoubtful, next }): Proposal => {
            const isPersonal = startsWithSelf(lesson) && !SAYS_HERE.test(lesson) && !isAboutWork(lesson);
            const isWidened = LEANS_BACK.test(next) && saysEverywhere(next);
            return {
              kind: "memory",
              by: "rule",
              evidence: cite(quote),
              type: isStanding || startsWithSelf(lesson) ? "preference" : "fact",
              text: lesson,
              project: isPersonal || isWidened || holdsEverywhere(lesson) ? undefined : conversation.repository,
              isDoubtful,
              reason: "You asked for it to be remembered.",
            };
          },
        );
      });
    });
}

interface SpelledOut {
  quote: string;
  lesson: string;
  isStanding: boolean;
  isDoubtful: boolean;
  /** The sentence after it. */
  next: string;
}

function lessonsIn(paragraph: string): SpelledOut[] {
  const lines = unwrapped(paragraph).split("\n");
  return lines.flatMap((line, at) =>
    cutAt(line.replace(LIST_MARKER, ""), SENTENCE_END).flatMap((sentence, place, sentences) => {
      const unbolded = sentence.replace(/^\*\*([^*]+)\*\*/, "$1");
      const plain = plainOf(unbolded);
      const [remember, standing] = [REMEMBER.exec(plain), FROM_NOW_ON.exec(plain)];
      const found = remember ?? standing;
      if (!found && !ENDS_FROM_NOW_ON.test(plain)) return [];
      const next = sentences[place + 1] ?? lines[at + 1] ?? "";
      const isAsking = QUESTION.test(plain) && !POLITE_REQUEST.test(plain);
      if (isAsking || ONLY_FOR_NOW.test(plain) || isJoke(plain) || isTakenBack(next)) return [];
      const rest = unbolded.slice(found?.[0].length).trim();
      // "以后都用中文" reads badly without its first word.
      const keepsCue = !remember && standing && hasCjk(standing[0]) && rest !== "";
      const kept = keepsCue ? unbolded.slice(unbolded.search(/以[后後]|往后|今后|从/)) : rest;
      const said = kept.replace(/\?$/, ".").replace(/[，；]$/, "");
      const isStanding = !remember || FROM_NOW_ON.test(rest);
      const lessons =
        rest === ""
          ? listBelow(lines, at).map((item) => ({ quote: item, lesson: item }))
          : [{ quote: sentence, lesson: said }];
      return lessons
        .filter(({ lesson }) => keyWords(lesson).size > 1 && !SAYS_NOTHING.test(rest) && !/[:：]$/.test(lesson))
        .map((each) => ({ ...each, isStanding, isDoubtful: mayNotLast(each.lesson), next }));
    }),
  );
}

/** The user did ask for it, so it is put to them rather than dropped. A secret is left for the gate to refuse aloud. */
const mayNotLast = (lesson: string) =>
  faultsOf(lesson).some((fault) => fault === "one-off" || fault === "passing" || fault === "hypothetical");

/** What follows "Remember this:" on the lines below: a list, or else one line. */
function listBelow(lines: string[], at: number): string[] {
  const below = lines.slice(at + 1);
  const end = below.findIndex((line) => !LIST_MARKER.test(line));
  return below.slice(0, end === -1 ? undefined : Math.max(1, end)).map((line) => line.replace(LIST_MARKER, "").trim());
}

const MAX_FEEDBACK_LENGTH = 500;

/** The one skill that the paragraph names and finds fault with. */
function skillCorrectedIn(paragraph: string, skills: Skill[]): Skill | undefined {
  const plain = paragraph.toLowerCase().replace(/[`"“”「」]/g, "");
  const isNamed = ({ name }: Skill) =>
    [`${name} skill`, `skill ${name}`, `${name}技能`, `${name} 技能`, `技能 ${name}`, `${name} 这个技能`].some(
      (form) => {
        const at = plain.indexOf(form.toLowerCase());
        return (
          at >= 0 &&
          !/[\w-]/.test(plain[at - 1] ?? "") &&
          !(form.endsWith(name) && /[\w-]/.test(plain[at + form.length] ?? ""))
        );
      },
    );
  const [skill, other] = skills.filter((each) => each.state !== "archived" && isNamed(each));
  const isRequest = /^(?:please )?(?:use|run|load|apply)\b|^请?(?:用|使用|运行)(?!了)/.test(plain);
  const isFeedback =
    !isRequest && paragraph.length <= MAX_FEEDBACK_LENGTH && !QUESTION.test(plain) && CORRECTION.test(plain);
  return isFeedback && !other ? skill : undefined;
}
