import { DAY_MS, daysBefore, localDate } from "../../notes/dates.js";
import { hasCjk } from "../../text/script.js";
import { simplifiedInPlace } from "../../text/simplified.js";
import { segmentsOf } from "../word-bounds.js";
import { MAY_NAME_DAYS, noonOf, type Range, readingsOfRecords, readingsOn } from "./date-words.js";

export interface Period {
  /** Both days included. More than one range where the words can be read two ways. */
  ranges: [since: string, until: string][];
  words: string;
  /** The query without those words. */
  rest: string;
  /** True for a season or a year, which is too long for its notes to be listed or put first. */
  isLong: boolean;
}

const LONG_DAYS = 40;
const ASKS_FOR_RECORDS =
  /\b(?:did|have|had) (?:i|we) (?:writ|not|sav|sa[yi]|clip|captur)|\b(?:i|we)(?:'ve)? (?:wrote|written|noted|saved|clipped|captured)\b|[写记存](?:过|了|的)/i;
const BEFORE = /\b(from|during|in|over|back in|since|before|after) $/i;
const AFTER = /^(?:(以来|[以之]后|[以之]前))?的?/;
const EARLIEST = new Date(1900, 0, 1, 12);

/** Turns "since March" and the like into the days that they leave open. */
function opened([first, last]: Range, bound: string, today: Date): Range {
  if (/^(?:before|[以之]前)/i.test(bound)) return [EARLIEST, new Date(first.getTime() - DAY_MS)];
  if (/^after/i.test(bound)) return [new Date(last.getTime() + DAY_MS), today];
  return /^(?:since|以来|[以之]后)/i.test(bound) ? [first, today] : [first, last];
}

/** The days that a question names, such as "last Wednesday" or "上周三". */
export function periodIn(query: string, today: Date): Period | undefined {
  const simple = simplifiedInPlace(query);
  const isForRecords = ASKS_FOR_RECORDS.test(simple);
  if (!isForRecords && !MAY_NAME_DAYS.test(simple)) return undefined;
  for (const [pattern, read] of [...readingsOn(today), ...(isForRecords ? readingsOfRecords(today) : [])]) {
    for (const match of simple.matchAll(new RegExp(pattern, "gi"))) {
      const { 0: named, index } = match;
      const days = startsWord(simple, index) ? read(match.slice(1).map((group) => group?.toLowerCase())) : [];
      if (days.length === 0) continue;
      const [before = "", after = ""] = [
        BEFORE.exec(simple.slice(0, index))?.[0],
        AFTER.exec(simple.slice(index + named.length))?.[0],
      ];
      const [start, end] = [index - before.length, index + named.length + after.length];
      // In another question, "the week before 9 June" is best answered by what was said about then.
      const ranges = isForRecords
        ? days.map((range) => opened(range, after.replace("的", "") || before || named, today))
        : days;
      const isOpen = ranges[0]!.some((day, at) => day !== days[0]![at]);
      return {
        ranges: ranges.map(([since, until]) => [localDate(since), localDate(until)]),
        words: isOpen ? query.slice(start, end).replace(/的$/, "") : query.slice(index, index + named.length),
        rest: `${query.slice(0, start)} ${query.slice(end)}`,
        isLong: isOpen || ranges.some(([since, until]) => until.getTime() - since.getTime() > LONG_DAYS * DAY_MS),
      };
    }
  }
  return undefined;
}

export const daysNamed = ({ words }: Period) => words.replace(/^on /i, "");

/** Chinese has no spaces, and 目前天气 ("the weather now") holds 前天 ("two days ago") across two words. */
function startsWord(text: string, at: number): boolean {
  if (!hasCjk(text[at]!)) return true;
  return segmentsOf(text).some(({ index }) => index === at);
}

/** A note about a day may be written up to this many days later. */
const DAYS_TO_WRITE = 7;

/**
 * Whether the note is dated in the period or just after. Only its own date counts, because a file's may be just when it
 * was last copied.
 */
export function isDatedNear(note: { date: string; hasOwnDate: boolean }, { ranges }: Period): boolean {
  if (!note.hasOwnDate) return false;
  const { date } = note;
  return ranges.some(([since, until]) => date >= since && daysBefore(noonOf(date), DAYS_TO_WRITE) <= until);
}
