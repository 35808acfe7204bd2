import { withoutTerminalCodes } from "../../../core/conversations/write-turns.js";
import type { Memory } from "../../../core/memory/memories.js";
import { isEveryday } from "../../../core/recall/everyday-words.js";
import { termOf, wholeTermsOf } from "../../../core/recall/terms.js";
import { sentenceOf } from "../wording.js";
import { tellsOfError } from "./signs.js";

const MAX_FIXES = 2;
/** Words that errors of every kind use, so that sharing them does not make two errors the same. */
const IN_ANY_ERROR = new Set(
  `error err errors fail failed failure fatal exit code status command cannot unable could found find file directory no such
  module named line warning traceback recent exception invalid unexpected expected received test tests run running process
  modulenotfounderror importerror typeerror assertionerror 错误 报错 失败 无法 找不 不到`
    .split(/\s+/)
    .map(termOf),
);
const CODE = /\b(?:E[A-Z]{4,}|ERR_[A-Z_]+|[A-Z]{1,4}\d{3,5})\b(?<!ERROR|ELIFECYCLE|EXPECTED|EXCEPTION)/g;
const JOINED_NAME = /\b[a-z\d]+(?:[-_][a-z\d]+)+/gi;
const QUOTED_ERROR =
  /(?:(?:fails?|failed|dies|crashes|errors?) with|says|throws|gives|报错?|提示)[:：\s]*(?:(`+)(.+?)\1(?!`)|["“「](.+?)["”」])/i;
/** The share of a quoted error's telling words that must come back. Paths and versions change between two runs. */
const MIN_SHARE = 0.75;
/** An error that is not set off in quotes is known by this many words in a row, of which two are telling. */
const RUN = 3;

const isTelling = (term: string) => !IN_ANY_ERROR.has(term) && !isEveryday(term) && !/^\d{1,3}$|^.$/.test(term);
/** A path counts by its last part, since the rest differs from one clone to the next. */
const tellingIn = (text: string) => wholeTermsOf(text.replace(/(?:[\w.~:-]{0,80}[\\/]){2,12}/g, " ")).filter(isTelling);
const wordsOf = (text: string) => text.toLowerCase().match(/\p{sc=Han}{1,2}|[a-z\d_]+/gu) ?? [];

/** The memories that tell of this very error, best first. The same command failing in another way gets none. */
export function fixesFor(failure: { command: string; error: string }, memories: Memory[]): Memory[] {
  const error = withoutTerminalCodes(failure.error);
  const [seen, run] = [new Set(wholeTermsOf(error)), new Set(wholeTermsOf(failure.command))];
  const [inOrder, codes] = [` ${wordsOf(error).join(" ")} `, new Set(error.match(CODE))];
  // Output often echoes the command, which says nothing about how it failed.
  const isOfError = (term: string) => !run.has(term);

  const strengthOf = (text: string): number => {
    const quoted = QUOTED_ERROR.exec(text);
    const told = (quoted?.[2] ?? quoted?.[3])?.replace(/\S*…$/, "");
    if (quoted && told) {
      const terms = tellingIn(told);
      const shared = terms.filter((term) => seen.has(term));
      const isSameCommand = tellingIn(text.slice(0, quoted.index)).some((term) => run.has(term));
      const isWhole = wordsOf(told).length >= 2 && inOrder.includes(` ${wordsOf(told).join(" ")} `);
      const isOtherCode = told.match(CODE)?.every((code) => !codes.has(code));
      if (isOtherCode) return 0;
      if (terms.length === 0) return Number(isWhole && isSameCommand && !/^exit/i.test(told));
      const isAlike = shared.length >= MIN_SHARE * terms.length && (isWhole || shared.some(isOfError));
      return isAlike ? shared.length + Number(isSameCommand) : 0;
    }
    const shared = tellingIn(text).filter((term) => seen.has(term) && isOfError(term));
    if (text.match(CODE)?.some((code) => codes.has(code))) return shared.length + 1;
    const words = wordsOf(text);
    const sharesRun = words.some((_, at) => {
      const phrase = words.slice(at, at + RUN).join(" ");
      return (
        at + RUN <= words.length && inOrder.includes(` ${phrase} `) && tellingIn(phrase).filter(isOfError).length >= 2
      );
    });
    const isPointed =
      tellingIn(text).some((term) => run.has(term)) || text.match(JOINED_NAME)?.some((name) => error.includes(name));
    return sharesRun || (tellsOfError(text) && shared.length >= (isPointed ? 2 : 3)) ? shared.length : 0;
  };
  const found = memories.map((memory) => ({ memory, strength: strengthOf(sentenceOf(memory)) }));
  return found
    .filter(({ strength }) => strength > 0)
    .reverse()
    .sort((a, b) => b.strength - a.strength)
    .slice(0, MAX_FIXES)
    .map(({ memory }) => memory);
}
