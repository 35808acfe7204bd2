import { dateIn } from "../../../../core/notes/dates.js";
import type { Clipping } from "./highlight.js";

/** The second line of a clipping has this shape in every language: a dash, the place, a bar and a time or a year. */
export const isHeader = (line: string) => line.length < 300 && /^\s*-\s.*[|｜].*(?:\d:\d\d|\d{4})/.test(line);

const NOTE = /\b(?:note|nota|notiz|notitie)\b|заметка|笔记|筆記|備註|メモ|메모/i;
const BOOKMARK = /bookmark|lesezeichen|signet|segnalibro|bladwijzer|закладка|书签|書籤|ブックマーク/i;

const PAGE = [
  /(?:page|seite|p[aá]gina|страниц[аеы])\s+(\d+|[ivxlcdm]+\b)(?:-\w+)?/i,
  /第\s*(\w+)(?:-\w+)?\s*[页頁]/,
  /(\d+)(?:-\d+)?\s*(?:ページ|페이지)/,
];
const RANGE = /(\d+)(?:\s*[-–]\s*(\d+))?/g;

type Header = Pick<Clipping, "page" | "start" | "end" | "date" | "time"> & { kind: "highlight" | "note" | "bookmark" };

/**
 * Reads a line such as `- Your Highlight on page 11 | Location 160-162 | Added on …`. A kind that is not known counts
 * as a highlight, so that an author's words are never taken for the user's.
 */
export function readHeader(line: string): Header {
  const parts = line.normalize("NFKC").split("|");
  const time = parts.pop()!.trim();
  const place = parts.join("|").replace(/(\d),(?=\d{3})/g, "$1");
  const page = PAGE.map((pattern) => pattern.exec(place)).find(Boolean);
  const [, start, end = ""] = [...place.replace(page?.[0] ?? "", "").matchAll(RANGE)].at(-1) ?? [];
  return {
    kind: NOTE.test(place) ? "note" : BOOKMARK.test(place) ? "bookmark" : "highlight",
    page: page?.[1],
    // Early Kindles shorten the end of a range, as in 1406-07.
    ...(start && { start: Number(start), end: Number(start.slice(0, Math.max(0, start.length - end.length)) + end) }),
    date: dateIn(time) ?? spelledDate(time),
    time,
  };
}

const DEVICE_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "ru"];
let months: Map<string, number> | undefined;

function monthNamed(name: string): number | undefined {
  months ??= new Map(
    DEVICE_LANGUAGES.flatMap((language) => {
      // The day is asked for too, because Russian declines the month after it.
      const format = new Intl.DateTimeFormat(language, { day: "numeric", month: "long" });
      return Array.from({ length: 12 }, (_, at): [string, number] => {
        const month = format.formatToParts(new Date(2000, at, 15)).find(({ type }) => type === "month");
        return [month!.value.toLowerCase(), at + 1];
      });
    }),
  );
  return months.get(name.toLowerCase());
}

/** Reads "27. Oktober 2016", "6 de julio de 2022" and an early Kindle's "3 December 12". */
function spelledDate(time: string): string | undefined {
  const [, day, name = "", year = ""] = /(\d{1,2})\.? (?:de )?(\p{L}+) (?:de )?(\d{4}|\d\d)(?![\d:])/u.exec(time) ?? [];
  const month = day && monthNamed(name);
  return month ? dateIn(`${year.padStart(4, "20")}-${month}-${day}`) : undefined;
}
