import { containsSecret, REDACTED } from "../../../../core/safety/secrets.js";
import { withQuotesMasked } from "./typed-text.js";
import { anyOf, EVERY_TIME, OPENING_CHAT } from "./word-lists.js";

const QUESTION =
  /[?？][!！)"”]*$|[吗呢么][。！]?$|^(?:(?:what|which|who|where|when|why|how)(?:'?s| (?:is|are|was|were|do|does|did|would|should|can|about|if|many|much|come))|what|which|why|how|(?:is|are|was|were|does|did|can|could|would|should|shall|will|isn'?t) (?:i|we|you|it|that|this|there|the|they|people)|do (?:i|we|you|they|people)|any idea|i wonder|wondering)\b(?! (?:i|we) )|是不是|要不要|能不能|有没有|会不会|该不该|为什么|为啥|咋|怎么(?:办|样|回事)|(?<!(?:不管|无论).{0,4})(?:多少|啥|什么)[^，。都也]{0,4}$/i;
const ONE_OFF = anyOf(
  "(?:this|just|for) once|this (?:one )?time|one[- ]off|for (?:now|the moment|the time being|today|tonight|a (?:sec|second|minute|bit|moment)|the demo)|(?:in|for|on) this (?:conversation|chat|session|task|thread|run|one only|pr|commit|draft|pass|build|reply|answer)|(?:just|only) (?:for )?(?:this|today|tonight)|this one only|today only|temporar(?:y|ily)|as an exception|make an exception",
  "这一?[次回]|本次|这一[份期篇版]|这[份期篇版]就|破例|暂时|临时|暂且|姑且|先(?:别|不|用|这样|把|给.{0,6}吧)|今天先|仅此|下不为例|就今天|这个(?:对话|会话|任务)",
);
const HYPOTHETICAL =
  /\b(?:if (?:\w+ ){1,3}(?:ever|were|had|won)|were (?:i|we)|what if|suppose|imagine|hypothetical(?:ly)?|in theory|in (?:an ideal|a perfect) world|some ?day|one day|daydream\w*|pipe dream|thinking (?:out loud|aloud)|just (?:a thought|musing|an idea)|toying with|(?:thinking|talking) (?:of|about) \w+ing|considering|at some point|eventually|tempted to|i wish|part of me|maybe|perhaps|might|not sure|(?:haven'?t|not) decided|undecided)\b|^(?:let'?s )?say (?:we|i|you)\b|\bif\b.*\b(?:i|we)(?:'d| would|'ll| could)\b|(?<!不)考虑|还在(?:讨论|商量|想)|万一|将来可能|以后可能|要是|假如|假设|哪天|说不定|也许|或许|想想而已|随便想|没想好|还没定|再说吧?[。，]?$/i;
const PASSING = anyOf(
  "(?<!as of |from |starting )(?:today|tonight|tomorrow|this (?:afternoon|evening|week|weekend))|right now|at the moment|atm|(?:un)?till? (?:\\d+|noon|lunch|(?:mon|tues|wednes|thurs|fri|satur|sun)day)|(?:is|are|'s) (?:down|being \\w+ed)|after lunch|(?:in|for) (?:an?|the next|a few|a couple of|another) (?:\\w+ )?(?:hours?|minutes|days)|should be back|(?:under|for) maintenance|on (?:holiday|vacation|leave)|brb|i'?m (?:so |a bit |really )?(?:tired|sick|ill|feeling|off|heading|on (?:a|the|my) (?:train|bus|plane|phone|call))",
  "(?<!从)(?:今天|今晚|今儿|明天|这周|本周)(?!起|开始)|这会儿?|这两天|这几天|待会|一会儿|眼下|在维护(?=[，中])|[请休]假|出差|(?<!每.{0,6})[上下]午.{1,4}点之?前|正在|今早",
);
const SETTLED = anyOf("decided|agreed|settled|signed off", "定了|决定|敲定|拍板");
const JOKE = anyOf(
  "lol|lmao|rofl|(?:ha){2,}|jk|j/k|kidding|joking|(?<!no |not a )joke|ignore me|in jest|sarcasm|henceforth|hereby|thou|decree|(?:you|it) shall|shall be|act as|pretend|you will (?:be|act)|role-?play",
  "哈哈|开玩笑|开个玩笑|说笑|逗你|狗头|笑死|别当真|瞎说|扮演|朕|233|😂|🤣|😜|😝|🙃|😆|😉|(?<!\\S)/s(?!\\S)",
);
const DENIES_JOKE = /\b(?:not|no) (?:kidding|joking)\b|(?:不是|没|没有)在?开玩笑/i;
/** A contract or a policy that "says" something is the reason for a rule, not hearsay. */
const REPORTED =
  /(?<!\b(?:i|we|contracts?|legal|policy|law|licen[sc]e|spec|guide|rules?|it|that|as|to|never|always|don'?t|compliance|security|paper) )\b(?:says|said|reckons?|thinks|claims?|insists|swears|suggest(?:s|ed)|wrote|keeps (?:saying|telling)|told me|tells me)\b|\b(?:according to|apparently|supposedly|i (?:heard|read)|rumou?r|at my (?:old|last|previous))\b|听说|据说|(?:他|她|他们|有人|同事|朋友|网上|组|老[\p{sc=Han}]|小[\p{sc=Han}])[总老还也都]?(?:说(?!明)|觉得|认为|建议)|上家公司|隔壁|(?<=\p{sc=Han}{2})(?:跟我说|告诉我|和我说)|听听就好/iu;
/** Wider than the screen for secrets, since nobody asked for these words to be kept and losing one costs little. */
const NAMES_A_SECRET =
  /(?:\b(?:pw|pwd|pass(?:code|word)?|pin|key|token|secret|login|creds|credentials)\b|密码|口令|密钥|令牌).{0,60}(?<![!-~])(?=[!-~]*\d)(?=[!-~]*[a-z])[!-~]{8,}/i;
const RANDOM_RUN =
  /(?<![A-Za-z\d])(?=[A-Za-z\d]*[A-Z])(?=[A-Za-z\d]*[a-z])(?=(?:[A-Za-z]*\d+[A-Za-z]){2})[A-Za-z\d]{10,}/;

export type Fault = "question" | "one-off" | "hypothetical" | "passing" | "joke" | "reported" | "secret";

export const isJoke = (text: string) => JOKE.test(withQuotesMasked(text)) && !DENIES_JOKE.test(text);

export const isLaughedAt = (answer: string) => /^(?:(?:ha)+h?|heh|lol)\b|^哈哈/i.test(answer);

/** Every reason why the sentence is no lesson, however much it sounds like one. */
export function faultsOf(sentence: string): Fault[] {
  const said = withQuotesMasked(sentence).replace(OPENING_CHAT, "");
  const isWidened = /\bnot (?:just|only) (?:for )?(?:this|today|now)|不[只止光仅]是?(?:这|今天)/i.test(said);
  const found: Record<Fault, boolean> = {
    secret:
      sentence.includes(REDACTED) ||
      containsSecret(sentence) ||
      [NAMES_A_SECRET, RANDOM_RUN].some((each) => each.test(sentence)),
    joke: isJoke(said),
    question: QUESTION.test(said),
    "one-off": ONE_OFF.test(said) && !isWidened,
    hypothetical: HYPOTHETICAL.test(said) && !/\bif (?:you'?re |you are )?not sure\b/i.test(said),
    reported: REPORTED.test(said),
    passing: PASSING.test(said) && !isWidened && !SETTLED.test(said) && !isRuleDespiteTime(said),
  };
  return (Object.keys(found) as Fault[]).filter((fault) => found[fault]);
}

/** In "not today, we only deploy on Tuesdays", the time is that of the refusal. */
const isRuleDespiteTime = (said: string) =>
  /^(?:not (?:today|tonight|right now)|今天不行)[,，]/i.test(said) ||
  (EVERY_TIME.test(said) && /^(?:when(?:ever)?|if)\b/i.test(said));

/** Whether a later sentence takes this one back, as "lol, kidding" or "just this once" does. */
export function isTakenBack(next: string | undefined): boolean {
  if (next === undefined) return false;
  const faults = faultsOf(next);
  const isShort = next.split(/\s+|(?<=\p{sc=Han}{2})/u).length <= 6;
  const isAboutLast = isShort || /^(?:that|it|this is|i'?m)\b/i.test(next);
  return (
    isAboutLast &&
    (faults.includes("joke") ||
      (/^(?:but |ok,? )?(?:just|only|for now|就这|仅此|想想)/i.test(next) && faults.length > 0))
  );
}
