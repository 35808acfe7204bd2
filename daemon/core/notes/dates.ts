const YEAR_FIRST = /(?:^|\D)(\d{4})(?:[-/.年_] ?(\d{1,2})[-/.月_] ?(\d{1,2})(?!\d)|(\d\d)(\d\d)(?:\d{4}|\d{6})?(?!\d))/;
const MONTH_NAMES = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH = `(${MONTH_NAMES.join("|")})[a-z]*\\.?`;
const DAY = "(\\d{1,2})(?:st|nd|rd|th)?";
const MONTH_NAMED = new RegExp(`\\b(?:${MONTH} ${DAY}|${DAY} ${MONTH}),? (\\d{4})\\b`, "i");

/** The first date in the text, as YYYY-MM-DD. Forms such as 01/02/2024 mean different days by country, so they give none. */
export function dateIn(text: string): string | undefined {
  const numbered = YEAR_FIRST.exec(text);
  if (numbered) {
    return calendarDate(Number(numbered[1]), Number(numbered[2] ?? numbered[4]), Number(numbered[3] ?? numbered[5]));
  }
  const named = MONTH_NAMED.exec(text);
  if (!named) return undefined;
  const month = MONTH_NAMES.indexOf((named[1] ?? named[4])!.toLowerCase()) + 1;
  return calendarDate(Number(named[5]), month, Number(named[2] ?? named[3]));
}

function calendarDate(year: number, month: number, day: number): string | undefined {
  const date = new Date(year, month - 1, day, 12);
  const exists = date.getMonth() === month - 1 && date.getDate() === day;
  return exists && year >= 1900 && year < 2200 ? localDate(date) : undefined;
}

const twoDigits = (value: number) => String(value).padStart(2, "0");

export function localDate(date: Date): string {
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** The form of Obsidian's date-and-time properties. */
export function localDateTime(date: Date): string {
  return `${localDate(date)}T${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** Such as `2031-05-04 0930`, since a file's name can hold no colon. */
export const timeForName = (date: Date) => localDateTime(date).replace("T", " ").replace(":", "");

export const daysBefore = (date: Date, days: number) => localDate(new Date(date.getTime() - days * 86_400_000));
