import { literalsIn } from "../../../../core/gate/literals.js";
import { overturns, withoutNumbers } from "../../../../core/gate/wording.js";
import { wholeTermsOf } from "../../../../core/recall/terms.js";
import { hasCjk } from "../../../../core/text/script.js";
import { HAS_CHANGED, plainOf } from "./word-lists.js";

/** Words that any two rules may share. */
const COMMONPLACE = new Set(
  wholeTermsOf(
    `always never only every everything anything nothing use go goes get keep need must want now new old one two don dont
     doesn isn won out up off per still like make thing time way repo project instead please stay put 以后 一律 不要 现在 项目 仓库
     统一 都是 必须 不能 咱们 所有 这边 已经 之前`,
  ),
);
const SOLVED_ERROR = /^If `.+` fails with `/;

const subjectOf = (text: string) =>
  new Set(
    wholeTermsOf(withoutNumbers(text).replace(/\b\w+days?\b|周[一二三四五六日]/gi, " "))
      .filter((term) => !COMMONPLACE.has(term))
      .map((term) => term.slice(0, 6)),
  );

/** A Chinese word of two characters is one term, but so is each pair that spans two words, so a pair counts for less. */
const weightOf = (terms: string[]) => terms.reduce((sum, term) => sum + (hasCjk(term) ? 0.7 : 1), 0);

/** The words that a change names as given up: "from Jenkins", "we dropped Redis", "develop is gone", "不用七牛了". */
const GIVEN_UP =
  /\b(?:from|off|not|than|instead of|no (?:more|longer)|dropped|ditched|retired|replaced|scrapped|forget|(?:don'?t|stopped) us\w+) (?:the |on |in )?[\w.-]+|[\w.-]+ (?:is|are|got|was|has) (?:been )?(?:dead|gone|out|deleted|retired|dropped|left)\b|(?:不再?[用在走]|从)[^，。]{1,8}|[^，。]{1,8}(?:不用了|作废|停了|下线)/gi;
const WEEKDAY = /\b(?:mon|tues|wednes|thurs|fri|satur|sun)(?=day)|(?<=周|星期)[一二三四五六日天]/gi;
const AMOUNT =
  /(\d[\d.:]*|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b|[二两三四五六七八九十百]+) ?([a-z]+|%|\p{sc=Han})/giu;

/** Whether both texts give a weekday, or an amount in one unit, and the newer gives another. */
function changesValue(newer: string, older: string): boolean {
  const valuesOf = (text: string) => [
    ...Array.from(text.matchAll(WEEKDAY), ([day]) => ({ unit: "weekday", value: day.toLowerCase() })),
    ...Array.from(text.matchAll(AMOUNT), ([, value, unit]) => ({ unit: unit!.toLowerCase(), value })),
  ];
  const old = valuesOf(older);
  return valuesOf(newer).some(({ unit, value }) => {
    const alike = old.filter((each) => each.unit === unit);
    return alike.length > 0 && alike.every((each) => each.value !== value);
  });
}

/** What stands around a lesson. The assistant has often just named the old way, so the user need not. */
export interface Setting {
  lead: string;
  prompted: string;
}

export const ENOUGH = 2;
const NAME = /(?<=[^.!?] |\p{sc=Han})[A-Z]\w{2,}/gu;
/** Makes what the assistant has just said the subject. */
const ANSWERS_BACK =
  /^(?:\w+[,.!]? )?(?:that|she|he|they|it|not any ?more|no longer)\b|^(?:.{1,5}，)?(?:那|这个|[他她它])/i;

/**
 * How much speaks for `newer` taking the place of `older`. It must announce a change, be about the same thing, and clash
 * with it, since two rules on one subject can both hold.
 */
export function reversal(
  newer: string,
  older: string,
  { lead, prompted }: Setting = { lead: "", prompted: "" },
): number {
  if (overturns(newer, older)) return Infinity;
  const said = plainOf(lead + newer);
  if (SOLVED_ERROR.test(older) || SOLVED_ERROR.test(newer) || !HAS_CHANGED.test(said)) return 0;
  const then = [...subjectOf(older)];
  const foundIn = (text: string) => {
    const terms = subjectOf(text);
    return weightOf(then.filter((term) => terms.has(term)));
  };
  // Across two languages only names can be shared, so each says more.
  const shared = foundIn(said) * (hasCjk(newer) === hasCjk(older) ? 1 : 2);
  const echoed = foundIn(prompted);
  const oldValues = literalsIn(older);
  const hasOtherNumber = oldValues.length > 0 && literalsIn(newer).some((value) => !oldValues.includes(value));
  const echoesName = older.match(NAME)?.some((name) => prompted.includes(name) && !newer.includes(name));
  const clashes: [boolean | undefined, number][] = [
    [changesValue(newer, older) || (hasOtherNumber && shared >= ENOUGH), shared > 0 ? 2.5 : 1],
    [foundIn(said.match(GIVEN_UP)?.join(" ") ?? "") > 0, 1],
    [shared >= weightOf(then) / 2, 1],
    [echoed > 1 || (echoed > 0 && literalsIn(prompted).some((value) => oldValues.includes(value))), 1],
    [(echoesName || echoed >= ENOUGH) && [said, newer].some((text) => ANSWERS_BACK.test(text)), ENOUGH],
  ];
  const clash = clashes.reduce((sum, [holds, weight]) => sum + (holds ? weight : 0), 0);
  return clash === 0 ? 0 : shared + clash;
}
