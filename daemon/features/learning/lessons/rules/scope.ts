import { anyOf, plainOf } from "./word-lists.js";

const WORK = "projects?|repos?|repositor(?:y|ies)|codebases?|work|language";
const SAYS_EVERYWHERE = anyOf(
  [
    `(?:any|every|all(?: of)?(?: my| our| the)?|whichever|(?:what|who)ever(?: the)?|(?:matter|regardless of) (?:which|what|the)|across(?: all)?(?: my)?)(?: other)? (?:${WORK})`,
    "(?:anything|everything|whatever|wherever|anywhere) (?:else )?(?:that )?(?:we|i|you)(?:'?re| are|'?m| ever)? (?:work|writ|do|mak|build|touch|draw|send|help)\\w*",
    "(?:goes|go|applies|apply|holds|true|same|that'?s|rule)(?: for)? (?:everywhere|anywhere|globally|in general|across the board)",
    "(?:i|me|my)\\b.*\\b(?:everywhere|anywhere|in general)",
    "(?<=, |or )(?:everywhere|anywhere|wherever)(?: else)?(?=[.!,]|$)",
    "(?:any|every|all(?: the)?) \\w+ (?:that )?(?:i|you) (?:ever )?(?:write|make|build|work on)",
    "(?:whoever|whichever|whatever|no matter) (?:the |which )?(?:client|job)|all (?:of )?my (?:clients|writing|code)",
    `not (?:just|only) (?:here|(?:in |on |for )?this (?:one|${WORK}))`,
    "here (?:or|and) (?:elsewhere|anywhere|everywhere)",
    "(?:general|personal|global) (?:rule|preference|thing|habit)",
  ].join("|"),
  "(?:所有|任何|每个|哪个|全部|什么|别的|其他)的?(?:项目|仓库|客户的活)|(?:不管|无论|不论)(?:[给跟]谁|[聊写做干](?:啥|什么))|哪家都|[写做干](?:什么|啥)都|(?:不管|无论|不论)在?哪|[到在]哪儿?里?都|不[只止光仅]是?这个?(?:项目|仓库)|我这个?人|我(?:自己|个人)的习惯",
);
export const SAYS_HERE = anyOf(
  "(?:this|the) (?:project|repo(?:sitory)?|codebase|service|app|site|paper|book|team|client)|here|this one|we|our",
  "(?:这个?|本|该)(?:项目|仓库|服务|库)|这边|这里|这儿|我们|咱",
);
/** Who the user is, and how they want to be spoken to. "I'm staying on SQLite" is about the project. */
const ABOUT_PERSON = anyOf(
  [
    "(?:i'?m|i am) (?:an?(?! bit| little)|not an?|based|from|new to|(?:[\\w-]+ ){0,2}(?:colou?r-?blind|blind|deaf|dyslexic|allergic|vegan|vegetarian|left-handed))",
    "my (?:name|pronouns|time ?zone|eyes(?:ight)?|hearing|wrists?|first language|native language|english|background|birthday)",
    "i (?:live|speak|have (?:adhd|dyslexia|rsi)|use a screen ?reader)",
    "(?:call|address) me|(?:talk|speak|reply|respond|explain things) to me|(?:answer|reply|respond)(?: me)? in [a-z]+(?:ish|ese|an|ch)",
    "your (?:answers|replies|responses)|(?:every|each) (?:answer|reply)|apologi[sz]ing|(?:short|long) answers?",
  ].join("|"),
  "叫我|称呼我|我(?:是个?|有点?)?(?:红绿)?色[盲弱]|我对.{1,8}过敏|我的?(?:母语|眼睛|视力|名字|时区)|我住在|[跟对和]我(?:说话|讲话|聊)|回[答复]我|用[中英]文回[答复]",
);
const STARTS_WITH_SELF = /^(?:i|i'm|i've|my|me)\b|^我(?!们)/i;
/** "I renamed the queue" and "my staging bucket" start with the user, but tell of the project. */
const ABOUT_WORK = anyOf(
  [
    "i(?:'ve| have)? (?:just |already )?(?:moved|renamed|split|added|removed|deleted|changed|disabled|pinned|put|merged|rewrote) the",
    "staging|production|prod|deploy\\w*|buckets?|databases?|schemas?|migrations?|endpoints?|fixtures?|pipelines?|clusters?",
    "(?:src|lib|db|tests?|docs|app|config|scripts)/\\w+|\\w+/[\\w-]+\\.[a-z]{1,4}",
  ].join("|"),
  "我(?:已经|刚刚?)?把|部署|接口|数据库|迁移脚本|(?:测试|生产|预发)环境",
);

export const saysEverywhere = (text: string) => SAYS_EVERYWHERE.test(plainOf(text));
export const isAboutPerson = (text: string) => ABOUT_PERSON.test(plainOf(text)) && !SAYS_HERE.test(text);
export const startsWithSelf = (text: string) => STARTS_WITH_SELF.test(plainOf(text));
export const isAboutWork = (text: string) => ABOUT_WORK.test(plainOf(text));

/** What is said in a project belongs to it, unless it is about the person or says that it holds everywhere. */
export const holdsEverywhere = (lesson: string) => saysEverywhere(lesson) || isAboutPerson(lesson);
