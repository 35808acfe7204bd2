const THIS_PROJECT =
  /\b(?:this|the current|our) (?:repo(?:sitory)?|project|code ?base|package|service|vault)\b|(?:这个|本|该|当前|咱们|我们)的?(?:项目|仓库|代码库|工程|笔记库)/i;
const EVERYWHERE =
  /\b(?:(?:all|every|any|each|whichever|across)(?: of)?(?: (?:my|our|their|the user's))?(?: other)? (?:repo(?:s|sitory|sitories)?|projects?|code ?bases?)|everywhere(?! in\b)|wherever (?:i|we|they) work)\b|(?:所有|任何|每个|全部|各个|哪个|什么)的?(?:项目|仓库|代码库)/i;
/** Who the person is and how they are spoken to. A taste in code or tools is left out, since it may be the project's. */
const ABOUT_THE_PERSON = [
  /^(?:i am|i'm|(?:the )?user is) (?:an? |allergic|based|from|colou?r|dyslexic|left-handed|vegan|vegetarian|new to)/i,
  /^(?:i|(?:the )?user) (?:lives?|speaks?|works? (?:at|for|from|as)|(?:was|were) born)\b/i,
  /\b(?:my|user's) (?:name|pronouns|time ?zone|birthday|native|wife|husband|partner|son|daughter|kids?|children)\b/i,
  /\b(?:call|address|answer|reply to|talk to|speak to) (?:me|the user)\b/i,
  /^(?:i|(?:the )?user) (?:prefer|like|want)s? .*\b(?:answers|replies|explanations)\b/i,
  /^(?:我|用户)(?:叫|是(?:一[个名位])|住在|来自|对.{1,10}过敏|的(?:名字|时区|生日|母语|妻子|丈夫|孩子|儿子|女儿))|(?:称呼|回答|回复)(?:我|用户)/,
];

/** What a sentence says of where it holds: in the project at hand, everywhere, or nothing either way. */
export function reachOf(text: string): "project" | "everywhere" | undefined {
  const isContrast = /\bnot (?:just|only)\b|不[只仅止光]/i.test(text);
  if (THIS_PROJECT.test(text) && !isContrast) return "project";
  return [EVERYWHERE, ...ABOUT_THE_PERSON].some((pattern) => pattern.test(text.trim())) ? "everywhere" : undefined;
}
