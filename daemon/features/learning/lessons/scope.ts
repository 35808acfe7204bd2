const SAYS_EVERYWHERE =
  /\b(?:(?:any|every|all(?: of)?(?: my| our)?|whichever|whatever|which) (?:projects?|repos?|repositories|codebases?)|everywhere|globally|(?:anything|everything|whatever) (?:we|i|you) (?:work|write|do))\b|(?:所有|任何|每个|哪个|全部)的?(?:项目|仓库)|写什么都/i;
const SAYS_HERE = /\bthis (?:project|repo(?:sitory)?|codebase)\b|(?:这个|本|该)(?:项目|仓库)/i;
const ABOUT_PERSON = /^(?:i|i'm|i've|my|me)\b|\b(?:call|address) me\b|^我(?!们)|叫我/i;

/** What is said in a project belongs to it, unless it is about the person or says that it holds everywhere. */
export function holdsEverywhere(lesson: string): boolean {
  return SAYS_EVERYWHERE.test(lesson) || (ABOUT_PERSON.test(lesson) && !SAYS_HERE.test(lesson));
}
