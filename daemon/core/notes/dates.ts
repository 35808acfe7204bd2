export const DAY_MS = 86_400_000;

const YEAR_FIRST =
  /(?:^|\D)(\d{4})(?:[-/.年_] ?(\d{1,2})[-/.月_] ?(\d{1,2})(?!\d)|(\d\d)(\d\d)(?:\d{4}|\d{6})?(?!\d))/g;
export const MONTH_NAMES =
  "january february march april may june july august september october november december".split(" ");
export const MONTH_NAME = `(${MONTH_NAMES.map((name) => `${name.slice(0, 3)}[a-z]*`).join("|")})\\.?`;
const DAY = "(\\d{1,2})(?:st|nd|rd|th)?";
export const NAMED_DATE = `\\b(?:${MONTH_NAME} ${DAY}|${DAY} ${MONTH_NAME}),? (\\d{4})\\b`;
const MONTH_NAMED = new RegExp(NAMED_DATE, "gi");

/**
 * The first date in the text, as YYYY-MM-DD. Forms such as 01/02/2024 are skipped, because their meaning differs by
 * country.
 */
export function dateIn(text: string): string | undefined {
  const [first] = datesIn(text);
  return first;
}

/** Every date in the text: numeric dates first, then those that name their month. */
export function* datesIn(text: string): Generator<string> {
  for (const numbered of text.matchAll(YEAR_FIRST)) {
    const date = calendarDate(
      Number(numbered[1]),
      Number(numbered[2] ?? numbered[4]),
      Number(numbered[3] ?? numbered[5]),
    );
    if (date) yield date;
  }
  for (const named of text.matchAll(MONTH_NAMED)) {
    const word = (named[1] ?? named[4])!.toLowerCase();
    const month = MONTH_NAMES.findIndex((name) => name.startsWith(word)) + 1;
    const date = calendarDate(Number(named[5]), month, Number(named[2] ?? named[3]));
    if (date) yield date;
  }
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

/** Such as `2031-05-04 09:30`, for people to read. */
export const formatDateTime = (date: Date | string | number) => localDateTime(new Date(date)).replace("T", " ");

/** Such as `2031-05-04 0930`, since a file's name can hold no colon. */
export const timeForName = (date: Date) => formatDateTime(date).replace(":", "");

export const daysBefore = (date: Date, days: number) => localDate(new Date(date.getTime() - days * DAY_MS));

export const dayAfter = (date: string) => daysBefore(new Date(`${date}T12:00`), -1);

/** From the number YYYYMMDD to YYYY-MM-DD. */
export function dateOfDay(day: number): string {
  const digits = String(day).padStart(8, "0");
  return `${digits.slice(0, -4)}-${digits.slice(-4, -2)}-${digits.slice(-2)}`;
}
