/** Matches any of the English words or phrases whole, or any of the Chinese ones anywhere. */
export const anyOf = (english: string, chinese = "") =>
  new RegExp(`\\b(?:${english})\\b${chinese && `|${chinese}`}`, "i");

/** Folds what keyboards vary. The length stays the same, so a position in one text is valid in the other. */
export const plainOf = (text: string) => text.replace(/[’‘]/g, "'").replaceAll("\u00a0", " ");

const ENGLISH_CHAT = `ok okay k kk yes yeah yep yup no nope nah not_quite oh ah aha hm+ um+ uh ugh argh oof oops whoa woah wow hey hi
  hello well so and but also plus actually anyway alright right sure fine good great cool nice lovely perfect splendid
  thanks thank_you thx ty cheers sorry please pls plz wait hold_on hang_on careful look listen dear god mate dude man btw
  by_the_way fyi fwiw heads_up note nb again honestly seriously just now then nearly almost close wrong that_worked
  that_works much_better looks_good lgtm one_more_thing for_the_record lol haha ha my_bad my_fault i'm_afraid`;
const CHINESE_CHAT = `好的? 好了 行了? 可以了? 嗯+ 哦+ 啊+ 哎呀? 唉 诶 额 呃 对了? 对的 不对 不行 不是 别 停 等等 等下 谢谢 谢了 多谢 不错 很好 挺好 太好了 不好意思
  抱歉 另外 还有 顺便说?一?[下句]? 注意 提醒一下 话说 那 错了 哈哈+`;
const oneOf = (words: string) => words.trim().split(/\s+/).join("|").replaceAll("_", " ");

/** A sentence that only greets, thanks, agrees or objects. */
export const ONLY_CHAT = new RegExp(
  `^(?:(?:${oneOf(ENGLISH_CHAT)}|stop|don'?t)\\b[\\s\\p{P}]*|(?:${oneOf(CHINESE_CHAT)})[\\s\\p{P}]*){1,8}$`,
  "iu",
);
/** The same words at the start of a sentence, where they are set off by a comma or cannot be part of what follows. */
export const OPENING_CHAT = new RegExp(
  `^(?:(?:(?:${oneOf(ENGLISH_CHAT)}) ){0,2}(?:${oneOf(ENGLISH_CHAT)})(?:[,:!]| [-–—]) +` +
    `|(?:oh|ah|ok|okay|yeah|nah|nope|and|but|also|plus|btw|by the way|fyi|fwiw|actually|anyway|please|pls) +` +
    `|(?:${oneOf(CHINESE_CHAT)})[，,：:！] *|另外 ?|还有(?![一两几个\\d]) ?){1,5}`,
  "iu",
);

const TASK_VERBS = `add adjust analy[sz]e apply ask bring build bump call cancel carry change check clean clear close commit compare
  compute continue convert copy count create cut debug delete deploy describe disable do double download draft draw drop dump
  edit enable explain export extract fetch figure fill find finish fix flip format generate get give go grab graph grep have
  help hide ignore implement import include increase insert inspect install investigate kill leave let let'?s list load log
  look lower make mark mention merge move mute open paste pick ping plot point print proceed publish pull push put raise read
  rebase rebuild redo reduce refactor regenerate remind remove rename render reorder rephrase replace reply rerun reset resize
  restart restore retry return revert review reword rewrite roll run save scrap search see send set ship shorten show
  simplify skip sort split squash start stop summari[sz]e swap switch take tell test tidy tighten translate trim try turn
  tweak undo update upgrade upload use verify wire wrap write`;

/** Starts as an instruction does. Many of these verbs are nouns too, as in "commit messages are in English". */
export const COMMAND = new RegExp(
  `^(?:(?:now|then|just|first|next|ok|so) )*(?:(?:${oneOf(TASK_VERBS)})(?![\\w'/.-])` +
    `(?! (?:(?!the |an? |it |this |that |what|which|if |why |how |me |sure |where )[\\w-]+ )?(?:is|are|goes|go|lives?|must|stays?|ha(?:s|ve) to|always|never|only|needs?|gets?)\\b)` +
    `|i (?:need|want|'d like) (?:an?|you to|to)\\b|i'd like (?:an?|you to|to)\\b|(?:we )?need (?:an?|to)\\b)` +
    `|^(?:那就?|你|请|先|再|然后|接着|顺便|顺手|现在|直接)*(?:帮|麻烦|把|给我|给.{1,14}[加写补换起做]|[加写改删跑看查试换补画做列出发](?:一?[个下份段张条遍]|上|掉|看|成|一)|继续|生成|解释|翻译|整理|检查|运行|重新|新建|总结|打开)|^(?:请|先|再|顺手)`,
  "i",
);

export const EVERY_TIME = anyOf(
  "always|never|ever|whenever|wherever|every time|each time|any time|anytime|no matter|no exceptions?|by default|as a rule|from now on|going forward|in (?:the )?future|next time|from here on",
  "一律|一向|一直|向来|从来|从不|永远|总是|每次|凡是|但凡|一概|统一|无论|不管|以后|往后|今后|下次|历来|默认",
);
export const FORBIDS = anyOf(
  "don'?t|do not|never|stop \\w+ing|quit|no more|avoid|banned|forbidden|off[- ]limits|not allowed|mustn'?t|must not|no-go|hands off|stays? out|steers? clear",
  "(?<![特分区类级性个告识])别(?![人的])|不要|不许|不准|不得|禁|不能|不可以|不允许|不用|勿",
);
/** Says that something which used to hold has been replaced. */
export const HAS_CHANGED = anyOf(
  "no longer|any ?more|as of|from (?:now|here on|today|this week|next \\w+)|(?:(?<!\\bi )|(?=\\w+ (?:to|from|off|over)\\b))(?:moved|switched|changed|migrated|dropped|ditched|replaced|retired|raised|lowered|bumped|relaxed|reversed|scrapped|abandoned|renamed|swapped|sunset|deprecated|discontinued|cancell?ed|lifted|shortened|extended|increased|reduced)|(?:is|are|we)\\b[^.,]{1,60} instead(?! of)|these days|nowadays|going forward|(?:went|gone) (?:up|down|back)|(?:we'?re|we are|i'?m) (?:moving|switching|dropping|going back)|we(?:'ve)? (?:went|gone)|(?:is|are) (?:now|dead|gone|out|history)|(?<!for |right |just )now(?=[,.;!]|$| (?:not|instead|rather|because|since|and|so)\\b)|now (?:\\w+s|go|use|live|run)|took over|taken over|changed? (?:of plans?|my mind)|scratch that|forget (?:what|the)|used to|the old|new (?:rule|policy|limit|plan)|after all",
  "不再|改成了|改[为到用在]|(?<!把.{0,20})(?:改成|换成|换到)|[换改变]了|[迁搬挪]到|现在(?:是|都|用|改|统一|只|归|由)|以后|往后|作废|取消了|废了|[放调提降](?:宽|到)|起改|不[^，。]{1,10}了|接手",
);
