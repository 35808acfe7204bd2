import { dateIn, MONTH_NAME, MONTH_NAMES, NAMED_DATE } from "../../notes/dates.js";

const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const NUMBERS = "one two three four five six seven eight nine ten".split(" ");
const SEASONS = ["spring", "summer", "autumn", "winter"];
const YEARS_BACK = "今去前";
const DIGITS = "一二三四五六七八九";

function numberOf(word: string): number {
  if (/^\d+$/.test(word)) return Number(word);
  if (/^[a-z]/.test(word)) return Math.max(1, NUMBERS.indexOf(word) + 1);
  const digit = (character = "") => (character === "" ? 0 : DIGITS.indexOf(character.replace("两", "二")) + 1);
  const [tens, ones] = word.split("十");
  return ones === undefined ? digit(tens) : 10 * (digit(tens) || 1) + digit(ones);
}

export type Range = [Date, Date];
type Reading = [pattern: RegExp, read: (groups: string[]) => Range[]];

export const noonOf = (date: string) => new Date(`${date}T12:00`);

function writtenDay(written: string): Range[] {
  const date = dateIn(written);
  return date ? [[noonOf(date), noonOf(date)]] : [];
}

const monthFrom = (firstDay: string) =>
  writtenDay(firstDay).map(([first]): Range => [first, new Date(first.getFullYear(), first.getMonth() + 1, 0, 12)]);

/** Seasons are those of the northern hemisphere, in whole months. A winter ends in the next year. */
const season = (year: number, at: number): Range => [
  new Date(year, 2 + 3 * at, 1, 12),
  new Date(year, 5 + 3 * at, 0, 12),
];
const wholeYear = (year: number): Range => [new Date(year, 0, 1, 12), new Date(year, 11, 31, 12)];

/** Weeks start on Monday. */
export function readingsOn(today: Date): Reading[] {
  const [year, month, weekday] = [today.getFullYear(), today.getMonth(), (today.getDay() + 6) % 7];
  const date = (offset: number) => new Date(year, month, today.getDate() + offset, 12);
  const day = (offset: number): Range => [date(offset), date(offset)];
  const week = (back: number): Range => [date(-weekday - 7 * back), date(6 - weekday - 7 * back)];
  const whole = (back: number): Range => [new Date(year, month - back, 1, 12), new Date(year, month - back + 1, 0, 12)];
  const dayOfWeek = (which: number, back: number) => day(which - weekday - 7 * back);
  const latest = (which: number) => dayOfWeek(which, which < weekday ? 0 : 1);
  const ago = (amount: string, unit: string) =>
    (/^[d天]/.test(unit) ? (back: number) => day(-back) : /^m|月/.test(unit) ? whole : week)(numberOf(amount));
  const chineseDay = (name: string) => ("日天".includes(name) ? 6 : numberOf(name) - 1);
  const weekend = (back: number): Range => [dayOfWeek(5, back)[0], dayOfWeek(6, back)[0]];
  const untilToday = (amount: string, unit: string): Range => {
    const back = numberOf(amount);
    const since = /^m|月/.test(unit)
      ? new Date(year, month - back, today.getDate(), 12)
      : date(-back * (/^[d天]/.test(unit) ? 1 : 7));
    return [since, date(0)];
  };
  const names = WEEKDAYS.join("|");
  return [
    [/(?:\bon )?(\d{4}[-/年]\d{1,2}[-/月]\d{1,2})[日号]?/, ([written]) => writtenDay(written!)],
    [new RegExp(`(?:\\bon )?(${NAMED_DATE})`), ([written]) => writtenDay(written!)],
    [new RegExp(`\\b(${MONTH_NAME},? \\d{4})\\b`), ([written]) => monthFrom(`1 ${written}`)],
    [
      /(\d{4}) ?年 ?(\d{1,2}|[一二三四五六七八九十]{1,2}) ?月份?/,
      ([year, month]) => monthFrom(`${year}-${numberOf(month!)}-1`),
    ],
    [/\b(?:the )?day before yesterday\b|(大)?前天/, ([further]) => [day(further ? -3 : -2)]],
    [/\b(?:yesterday|last night)\b|昨[天日晚]/, () => [day(-1)]],
    [/\b(?:today|this (?:morning|afternoon|evening))\b|今[天早晚]/, () => [day(0)]],
    [new RegExp(`\\b(?:on )?(${names}) (?:of )?last week\\b`), ([name]) => [dayOfWeek(WEEKDAYS.indexOf(name!), 1)]],
    // Said on a Friday, "last Wednesday" is two days ago to some people and nine to others.
    [
      new RegExp(`\\b(last|on|this) (${names})\\b`),
      ([which, name]) => {
        const at = WEEKDAYS.indexOf(name!);
        if (which === "this") return [dayOfWeek(at, 0)];
        if (which === "on") return [at === weekday ? day(0) : latest(at)];
        return at < weekday ? [latest(at), dayOfWeek(at, 1)] : [latest(at)];
      },
    ],
    [/\blast weekend\b|上个?周末/, () => [weekend(1)]],
    [
      /(上上|上|这|本)?个?(?:周|週|星期|礼拜)([一二三四五六日天])(?!起|下|直|共|些)/,
      ([which, name]) => {
        const at = chineseDay(name!);
        if (!which) return [at === weekday ? day(0) : latest(at)];
        return [dayOfWeek(at, which.startsWith("上") ? which.length : 0)];
      },
    ],
    [
      new RegExp(`\\b(\\d{1,3}|a|${NUMBERS.join("|")}) (day|week|month)s? ago\\b`),
      ([amount, unit]) => [ago(amount!, unit!)],
    ],
    [
      /(\d{1,3}|[一两二三四五六七八九十]{1,3}) ?个?(天|周|星期|礼拜|月)[之以]?前/,
      ([amount, unit]) => [ago(amount!, unit!)],
    ],
    [
      new RegExp(`\\b(?:the )?(?:last|past) (\\d{1,3}|${NUMBERS.join("|")}) (day|week|month)s\\b`),
      ([amount, unit]) => [untilToday(amount!, unit!)],
    ],
    [
      /(?:最近|过去的?|近)(\d{1,3}|[一两二三四五六七八九十]{1,3}) ?个?(天|周|星期|月)[里内]?/,
      ([amount, unit]) => [untilToday(amount!, unit!)],
    ],
    [/\b(last|this) (week|month)\b/, ([which, unit]) => [(unit === "week" ? week : whole)(Number(which === "last"))]],
    [
      /(上上|上|这|本)个?(周|週|星期|礼拜|月)/,
      ([which, unit]) => [(unit === "月" ? whole : week)(which!.startsWith("上") ? which!.length : 0)],
    ],
    [
      /\b(last|this) (spring|summer|autumn|fall|winter)\b/,
      ([which, name]) => {
        const at = SEASONS.indexOf(name!.replace("fall", "autumn"));
        const years = [year, year - 1, year - 2].map((each) => season(each, at));
        // "Last spring" is the latest that has ended, and "this spring" the latest that has begun.
        return [years.find((range) => range[Number(which === "last")]! < today)!];
      },
    ],
    [
      /([前去今])年的?([春夏秋冬])[天季]/,
      ([which, name]) => [season(year - YEARS_BACK.indexOf(which!), "春夏秋冬".indexOf(name!))],
    ],
    [
      /([前去今])年(\d{1,2}|[一二三四五六七八九十]{1,2})月份?/,
      ([which, named]) => monthFrom(`${year - YEARS_BACK.indexOf(which!)}-${numberOf(named!)}-1`),
    ],
    [
      new RegExp(`\\blast (${MONTH_NAMES.join("|")})\\b`),
      ([name]) => [whole(((month - MONTH_NAMES.indexOf(name!) + 11) % 12) + 1)],
    ],
    [/\b(last|this) year\b/, ([which]) => [wholeYear(year - Number(which === "last"))]],
    [/([前去今])年/, ([which]) => [wholeYear(year - YEARS_BACK.indexOf(which!))]],
  ];
}

/** Most questions name no day, and one test of all the patterns is far quicker than a search for each. */
export const MAY_NAME_DAYS = new RegExp(
  readingsOn(new Date(0))
    .map(([{ source }]) => source)
    .join("|"),
  "i",
);

/** These may as well be part of a subject, as in "the election in 2020", unless the question is when a note was made. */
export function readingsOfRecords(today: Date): Reading[] {
  const [year, month] = [today.getFullYear(), today.getMonth()];
  const seasonOf = (name: string) => SEASONS.indexOf(name.replace("fall", "autumn"));
  return [
    [
      /\b(?:the )?(spring|summer|autumn|fall|winter) (?:of )?(\d{4})\b/,
      ([name, each]) => [season(Number(each), seasonOf(name!))],
    ],
    [/(\d{4}) ?年的?([春夏秋冬])[天季]/, ([each, name]) => [season(Number(each), "春夏秋冬".indexOf(name!))]],
    [
      /\b(?:in|during|from|since|before|after) ((?:19|20)\d\d)\b|((?:19|20)\d\d) ?年/,
      ([one, other]) => [wholeYear(Number(one ?? other))],
    ],
    [
      new RegExp(`\\b(?:in|during|since|before|after) (${MONTH_NAMES.join("|")})\\b`),
      ([name]) => {
        const at = MONTH_NAMES.indexOf(name!);
        return monthFrom(`${year - Number(at > month)}-${at + 1}-1`);
      },
    ],
    [
      new RegExp(`\\b(\\d{1,2}|a|${NUMBERS.join("|")}) years? ago\\b|(\\d{1,2}|[一两二三四五六七八九十])年前`),
      ([one, other]) => [wholeYear(year - numberOf((one ?? other)!))],
    ],
  ];
}
