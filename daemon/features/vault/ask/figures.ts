import { literalsIn } from "../../../core/gate/literals.js";

const ONES = "one two three four five six seven eight nine".split(" ");
const TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const LARGER_NUMBER = new RegExp(
  `\\b(?:(${TEENS.join("|")})|(${TENS.join("|")})(?:[- ](${ONES.join("|")}))?)\\b`,
  "gi",
);
const MONTHS = "January February March April May June July August September October November December".split(" ");
const MONTH = new RegExp(`\\b(?:${MONTHS.join("|")})\\b`, "g");
const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday sunday".split(" ");
const CHINESE_WEEKDAY = /(?:周|星期|礼拜)([一二三四五六日天])(?!次)/g;

const placeOf = (word: string | undefined, list: string[]) => list.indexOf(word?.toLowerCase() ?? "");

/** Writes numbers, months and weekdays in one way, so that "thirty" is 30, "March" is 3月 and 周二 is Tuesday. */
export function withPlainFigures(text: string): string {
  return text
    .replace(LARGER_NUMBER, (_, teen?: string, ten?: string, one?: string) =>
      String(teen ? 13 + placeOf(teen, TEENS) : 20 + 10 * placeOf(ten, TENS) + placeOf(one, ONES) + 1),
    )
    .replace(MONTH, (month) => ` ${MONTHS.indexOf(month) + 1} `)
    .replace(CHINESE_WEEKDAY, (_, day: string) => ` ${WEEKDAYS["一二三四五六日天".indexOf(day)]} `)
    .replace(/(?<![\d.:,])0+(?=\d)/g, "");
}

/** The first number, weekday or address in the sentence that the source does not have. */
export function unseenFigure(sentence: string, source: string): string | undefined {
  const known = literalsIn(withPlainFigures(source), "generous");
  // "At 9" is a fair way to give 9:00, but 5 is no way to give 3.5.
  const isKnown = (figure: string) => known.includes(figure) || known.includes(`${figure}:00`);
  return literalsIn(withPlainFigures(sentence)).find((figure) => !isKnown(figure));
}
