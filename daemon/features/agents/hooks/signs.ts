const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "imu");

/** Words that bind whatever comes later. */
const LASTING = anyOf(
  /\b(?:always|never|from now on|going forward|every time|as a rule|in (?:any|every) (?:repo|project))\b/,
  /一律|永远|总是|从不|从来不|以后|今后|每次都|统一|禁止|严禁|一向|规矩/,
);
const DIRECTIVE = anyOf(
  /\b(?:must|should|only|not|no|nothing|none|don['’]?t|can['’]?t|cannot|won['’]?t|avoid|stop|prefers?|instead|rather)\b/,
  /\b(?:ha(?:ve|s) to|needs?|requires?|every|all|any(?:thing)?|whenever|unless|before|at (?:most|least)|stays?)\b/,
  /(?:^|[.,;:!] )(?:please )?(?:use|keep|run|write|put|ask|prefer|leave|make|check|give|reply|answer)\b/,
  /必须|务必|应该|只[能用准许留写]|不[要能许准用得行超]|别|都|全是|得先|要先|先.{1,12}再|凡是|避免|喜欢|习惯/,
);
const DECISION = anyOf(
  /\b(?:decided?|agreed|chose|settled|switched|moved|staying|sticking|going with|we (?:use|do|went)|because)\b/,
  /决定|定了|改[成用为到]|换[成到]|选[了用]|因为/,
);
const SOLVED_ERROR = anyOf(
  /\b(?:fail(?:s|ed|ing|ure)?|errors?|crash(?:es|ed)?|hangs?|dies|throws?|refused|denied|times? out|not found)\b/,
  /\w(?:Error|Exception)\b|报错|失败|出错|错误|崩溃|卡住|超时|找不到/,
);
const COMPLAINT = anyOf(
  /\bI(?:['’]ve| have)? (?:already |just )?(?:told you|said)\b|\b(?:how many times|you forgot|you keep|once again)\b/,
  /\byou(?:['’](?:ve|re))? (?:used|did|put|added|wrote|ran|made|left|using|doing)\b[^.?!]*\bagain\b|^again\b|\bagain\?/,
  /说过|说了多少|讲过|告诉过|怎么又|你又|又[用忘写来]|第[二三几]次了/,
);
const OBJECTION =
  /^\s*(?:(?:no+|nope|nah|wrong|stop|ugh)[,.!:—]|no (?:use|we|it|don)|不对|不行|错了|不是这样|不[，,。])/i;
const PROHIBITION =
  /(?:^|[.,;!] )(?:please |we )?(?:don['’]?t|do not|never|stop \w+ing)\b|(?:^|[，。！])请?(?:别|不要|不许)/im;
const CHANGE_OF_MIND = anyOf(
  /\b(?:no longer|any ?more|changed|switch(?:ed|ing)|moved|as of|these days|now)\b/,
  /不再|改了|变了|换了|现在|改为/,
);
const ONE_OFF = /\b(?:this once|this time|for now|for today|just here)\b|这一?次|这回|暂时|破例|先别|先不/i;
const ABOUT_MEMORY = /\b(?:remember|forget|keep in mind|memor(?:y|ies))\b|记住|记得|记下|忘[掉记了]|记忆/i;
const TEXTBOOK_QUESTION = anyOf(
  /^(?:explain|define|translate|what(?:['’]s| is| are| does)|how (?:many|much|do (?:I|you))|who (?:is|was|invented|wrote)|is)\b/,
  /\bdifference\b|什么意思|啥意思|区别|是什么|是啥|怎么[读用说]|解释|为什么/,
);
const OUR_OWN = /\b(?:we|our|us|here|this (?:repo|project|service))\b|我们|咱们|这个(?:项目|仓库)/i;

/** How much a text sounds like a rule, a correction or a decision, from 0 for a bare fact to 3. */
export const firmnessOf = (text: string) => [LASTING, DIRECTIVE, DECISION].filter((sign) => sign.test(text)).length;

export const tellsOfError = (text: string) => SOLVED_ERROR.test(text);

/** Whether the user says that they have had to say this before. */
export const complains = (prompt: string) => COMPLAINT.test(prompt);

/** Before the agent has done anything, a "don't" is part of the task, and corrects nothing. */
export const corrects = (prompt: string, hasAgentActed: boolean) =>
  !ONE_OFF.test(prompt) && (complains(prompt) || OBJECTION.test(prompt) || (hasAgentActed && PROHIBITION.test(prompt)));

export const changesMind = (prompt: string) => CHANGE_OF_MIND.test(prompt);

export const statesRule = (prompt: string) =>
  LASTING.test(prompt) && !ONE_OFF.test(prompt) && !/[?？]\s*$/.test(prompt);

/** Whether an old message could be taken for a rule, or could bring back a memory that has since been removed. */
export const mayOutliveItsDay = (said: string) =>
  [ONE_OFF, ABOUT_MEMORY, LASTING, OBJECTION, PROHIBITION, DECISION].some((sign) => sign.test(said));

/** Whether the answer would be the same in any project. */
export const asksGeneralKnowledge = (prompt: string) => TEXTBOOK_QUESTION.test(prompt) && !OUR_OWN.test(prompt);
