import { keyWords } from "../../../../core/gate/wording.js";
import { hasCjk } from "../../../../core/text/script.js";
import { faultsOf } from "./not-lessons.js";
import { LEANS_BACK, type Passage } from "./passages.js";
import { isAboutPerson, saysEverywhere } from "./scope.js";
import { FEELING } from "./small-talk.js";
import { sentencesIn, withQuotesMasked } from "./typed-text.js";
import { anyOf, COMMAND, EVERY_TIME, FORBIDS, HAS_CHANGED, OPENING_CHAT } from "./word-lists.js";

/** The turns around a user's turn. */
export interface Exchange {
  isOpening: boolean;
  /** What the assistant said and did before it, and what it answered. */
  prompted: string;
  commands: string;
  answer: string;
}

/** Kinds of words, not subjects, so that what is fitted on one person's work carries over to another's. */
const WORDING: Record<string, RegExp> = {
  everyTime: EVERY_TIME,
  forbids: FORBIDS,
  hasChanged: HAS_CHANGED,
  command: COMMAND,
  leansBack: LEANS_BACK,
  namesTool:
    /^(?:(?:don'?t|never|we) )?use (?!(?:the|an?|th\w+|it|my|your|option)\b)[\w.-]+(?: here| instead|, not| not|[.,]|$)|^(?:别|不要|这边|这里)?用(?![第这那上下])/i,
  startsWithThe: /^(?:the|that|those|there)\b/i,
  manyArticles: /\bthe\b.*\bthe\b.*\bthe\b/i,
  noArticle: /^(?!.*(?:\b(?:the|it|that)\b|\p{sc=Han}))/iu,
  startsWithBan: /^(?:never|always|no \w+|nothing|nobody|only)\b|^(?:别|不要|不许)/i,
  quantifies: anyOf(
    "all|every|any|each|anything|everything|nothing|nobody|everyone|none|whatever|whole",
    "都|所有|任何|每|全",
  ),
  limits: anyOf(
    "only|at (?:most|least)|max(?:imum)?|min(?:imum)?|under|caps?|capped|limit|per|or (?:less|more|fewer)",
    "只|最[多少长]|至少|不超过|以[内上下]|上限|才",
  ),
  obliges: anyOf(
    "must|ha(?:ve|s) to|needs?|requires?|required|mandatory|gotta|got to|can'?t|cannot|won'?t",
    "必须|(?<![觉记懂晓显])得(?![很太不了到])|务必|(?<![主重需想只不])要|需要",
  ),
  should: anyOf("should|shouldn'?t|ought", "应该"),
  group: anyOf("we|our|ours|us|the team", "我们|咱|团队|公司|组里"),
  place: anyOf(
    "here|this (?:repo|project|codebase|service|app|site|box|team|shop|house|one'?s|paper|book|study|course|client|game)",
    "这边|这里|这儿|这[个套门本台]?(?:项目|仓库|服务|库|系统|课|书|机器|专栏|号)|本项目",
  ),
  custom: anyOf(
    "rules?|conventions?|policy|standard|style|deal|habit|on purpose|deliberate(?:ly)?|by design|legal|compliance|contracts?|source of truth",
    "规[矩定范则]|约定|惯例|习惯|要求|合规|法务|故意|为准",
  ),
  decided: anyOf(
    "decided|decision|agreed|settled?|chose|going with|stick(?:ing)? (?:with|to)|staying|standardi[sz]ed",
    "定了|决定|敲定|就用|拍板|定的|说好",
  ),
  reason: anyOf(
    "because|since|so|otherwise|or else|that'?s why|which is why|cos|bc",
    "因为|不然|否则|所以|免得|方便|会",
  ),
  contrast: /, (?:not|never)\b|\b(?:instead|rather than)\b|而不是|，不是|不是.*[，,].*是/i,
  prefers: anyOf(
    "i (?:\\w+ )?(?:prefer|hate|like|dislike|can'?t stand|want|don'?t want|rather)|i'?d (?:much )?rather",
    "我(?:不|更|最|比较)?(?:喜欢|讨厌|习惯|受不了|烦)",
  ),
  belongs: anyOf(
    "(?:go(?:es)?|lives?|belongs?|stays?|sits?|comes?|runs?|ships?) (?:in|into|to|under|through|thru|on|via|out|from|with|behind)|owns?|maintains?|handles|in charge|uses?|targets?|means|counts? as|is called",
    "放在?|走|归|负责|维护|用|叫|指的|存",
  ),
  bareSubject:
    /(?:^|[.,;] )(?!this|its|thats|yes|was|is|as|thanks|looks|seems|sounds|lets|does|has)(?:(?!the |these |those )[a-z-]+ )?[a-z-]+[^s\W]s (?:are|go|get|live|stay|use|need|must|target|belong|sit|ship|follow|require|have|come|take|run|start|end|don'?t|never|always|only|in|on|for)\b/i,
  passive:
    /\b(?:is|are|gets?) (?:\w+ly |always |never |only |all )?(?:\w+ed|written|kept|built|done|run|sent|frozen|set|read-only)\b/i,
  present: anyOf("is|are|has|does|doesn'?t|isn'?t|aren'?t", "是"),
  weDo: /\b(?:we|i) (?:(?:only|always|never|don'?t|do not|all) \w+|use|keep|run|do|write|deploy|ship|treat|call|store|support|put|pin)\b/i,
  schedule: anyOf(
    "(?:mon|tues|wednes|thurs|fri|satur|sun)days?|weekly|daily|nightly|monthly|mornings|weekends",
    "周[一二三四五六日]|每[天周月晚]",
  ),
  nagging: anyOf(
    "again|i (?:told|said)|how many times|keep \\w+ing|last time|burned|bit us|ask me how",
    "又|说过|说了|上次|吃过亏|踩过|出过",
  ),
  pointsAt: anyOf(
    "(?:this|that|these|those) (?!repo|project|codebase|service|is|goes|way)\\w+|the (?:other|first|second|third|last|next|same|top|bottom)|that one|line \\d+|above|below",
    "这[个段句行张条页里]|那[个段句行张条页]|第[一二三四五六七八九十\\d]|上面|下面|刚才?|另一",
  ),
  actsOnIt: /\b(?:make|do|fix|put|change|move|try|run|leave|keep|turn|have) (?:it|that|this|them)\b/i,
  code: anyOf(
    "function|method|variable|returns?|button|field|parameter|argument|loop|null|click(?:s|ing)?",
    "函数|方法|按钮|返回|变量|参数|点击",
  ),
  trouble: anyOf(
    "fail(?:s|ed|ing)|broken?|crash\\w*|errors?|bug|wrong|still|hangs?|slow|flaky|throws?|not working|doesn'?t work|weird|missing|blank|stuck",
    "报错|挂了|失败|不了|不出来|不动|还是|卡|崩|有问题|不对|没反应",
  ),
  impression: anyOf(
    "looks?|seems?|feels?|sounds?|i think|i guess|probably|a bit|a little|too|kind of|kinda|better|pretty",
    "好像|感觉|有点|太|可能|看起来|似乎|一点|挺|估计",
  ),
  past: anyOf(
    "was|were|did|didn'?t|had|went|got|(?:i|we|it|just) \\w+ed|i'?ve|yesterday|ago|last (?:week|night|month|year)",
    "了[。，]?$|昨天|刚",
  ),
  ongoing: /(?:\b(?:is|are|am|been|im)|'m|'re|'s) (?:\w+ly )?\w+ing\b/i,
  plan: anyOf(
    "i'?ll|we'?ll|going to|gonna|let me|later|next|yet|first|then",
    "我[去来先]|等下|回头|然后|接下来|一下|吧",
  ),
  self: anyOf("i|i'?m|my|me", "我(?!们)"),
  you: anyOf("you|your|you'?re", "你"),
  feeling: FEELING,
  exclaims: /[!！]/,
  number: /\d|[二两三四五六七八九十百千万]/,
  name: /[a-z][_./-][a-z]|`|(?<=[a-z,] )[A-Z]|\p{sc=Han} ?[A-Za-z]/u,
  condition: anyOf("if|when|before|after|unless|without|until", "之?前|之后|时候?|的话|如果"),
};

const OBJECTS =
  /^(?:\w+[,.!]? ){0,2}?(?:no+|nope|nah|not|stop|wait|ugh|argh|wrong|careful|don'?t|whoa|woah|hm+|please don'?t|absolutely not|god|oh dear|hold on|hang on)\b|^(?:不|别|停|等等|错|哎|唉|又|打住)/i;
const ASIDE =
  /(?:\b(?:also|btw|by the way|fyi|fwiw|oh and|heads up|for the record|note|and)|另外|还有|对了|顺便\S{0,3})[,:，：]? ?$/i;
const PROPOSES = anyOf(
  "i'?ll|i will|i can|i'?m going to|shall i|should i|want me to|let me",
  "我[来会先将打准]|要不要|可以吗",
);
const REPORTS_WORK =
  /^(?:\w+ed|done|wrote|built|made|set|put|\w+ing)\b|\bi(?:'ve| have)? \w+ed\b|好了|已|[加改写用]了/i;
const TAKES_NOTE = anyOf(
  "understood|noted|got it|will do|from now on|going forward|in future|i'?ll (?:keep|remember|use|stick|leave|avoid)|i won'?t|you'?re right|good to know|my mistake|sorry",
  "明白|记住|记下|了解|收到|以后|知道了|抱歉",
);
const REDOES = anyOf(
  "switch\\w+|revert\\w+|replac\\w+|mov(?:ed|ing)|chang\\w+|re(?:wr[io]t|do|did|stor|mov|nam|target)\\w*|instead|dropp\\w+|undone|now|kept|keeping|leaving|left|using",
  "改[成为用回到]|换|撤|去掉|保持|挪|恢复|删",
);
const REPAIRS = anyOf(
  "fixed|found|corrected|let me|i'll (?:look|check|start)|the (?:problem|cause|issue|bug)|(?:that|it|they) (?:was|were)",
  "修好|修复|找到|原因|我先?看|更正",
);

const lengthCue = (text: string) => {
  const words = hasCjk(text) ? keyWords(text).size / 2 : keyWords(text).size;
  return `under${[3, 5, 8, 14].find((limit) => words < limit) ?? "Any"}Words`;
};

/** The names of everything about a passage, and about the turns around it, that bears on whether it is a lesson. */
export function cuesOf({ text, before, after }: Passage, exchange?: Exchange): string[] {
  const said = withQuotesMasked(text);
  const following = sentencesIn(after)[0] ?? "";
  const cues: Record<string, boolean> = {
    any: true,
    [lengthCue(text)]: true,
    chinese: hasCjk(text),
    clauses: /[,;，；]|[.。] ?\S/.test(said),
    everywhere: saysEverywhere(text),
    aboutPerson: isAboutPerson(text),
    objects: OBJECTS.test(before.trim()),
    aside: ASIDE.test(before),
    beforeRequest: faultsOf(following).includes("question") || COMMAND.test(following.replace(OPENING_CHAT, "")),
    amongExclamations: /[!！]/.test(before + after),
    ...Object.fromEntries(Object.entries(WORDING).map(([name, pattern]) => [name, pattern.test(said)])),
    ...(exchange && exchangeCues(text, exchange)),
  };
  cues.forbidsForGood = cues.forbids! && cues.everyTime! && !cues.trouble;
  cues.rejectsWhatWasDone = cues.takesUpWord! && (cues.objects! || cues.forbids!) && !cues.pointsAt;
  const words = new Set(said.toLowerCase().match(/[a-z']+|\p{sc=Han}/gu));
  return [...Object.keys(cues).filter((name) => cues[name]), ...Array.from(words, (word) => `word ${word}`)];
}

function exchangeCues(text: string, { isOpening, prompted, commands, answer }: Exchange): Record<string, boolean> {
  const reply = sentencesIn(answer).slice(0, 2).join(" ");
  const words = keyWords(text);
  return {
    inConversation: true,
    opening: isOpening,
    afterProposal: PROPOSES.test(prompted),
    afterWork: REPORTS_WORK.test(prompted),
    takesUpWord:
      [...keyWords(`${prompted} ${commands}`)].filter((word) => words.has(word)).length > Number(hasCjk(text)),
    noted: TAKES_NOTE.test(reply),
    repaired: REPAIRS.test(reply),
    redone: REDOES.test(reply),
    answeredWithQuestion: /[?？]/.test(reply),
  };
}
