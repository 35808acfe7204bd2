import { fieldsOf, listOf, parsedOr, stringOf } from "../json-fields.js";
import { cleanText } from "../text/lines.js";
import { isWithin, type VaultPath, withoutExtension } from "../vault/paths.js";
import { dateIn } from "./dates.js";

/** Where daily notes are kept, and how they are named, in the tokens of Moment.js. A format may hold folders. */
export interface DailyFormat {
  folder: string;
  format: string;
}

/** The part of Moment.js that reads dates. Obsidian gives the plugin its own copy, so this file imports none. */
export type Moment = (
  text: string,
  format: string,
  locale: string,
  strict: true,
) => { isValid(): boolean; year(): number; month(): number; date(): number };

/** The settings of Daily notes and of the Periodic Notes plugin, inside Obsidian's folder. */
export const DAILY_NOTE_SETTINGS = ["daily-notes.json", "plugins/periodic-notes/data.json"];

/** Names in Obsidian's default format are understood in any folder, with no setting. */
const DEFAULT_FORMAT = "YYYY-MM-DD";
/** The vault does not record the language in which its months and weekdays were named. */
export const DAILY_NOTE_LOCALES = ["en", "zh-cn", "zh-tw"];

/** Takes the texts of `DAILY_NOTE_SETTINGS`. As in Obsidian, a file that cannot be read leaves the default format. */
export function readDailyFormats(texts: (string | undefined)[]): DailyFormat[] {
  const [daily, periodic] = texts.map((text) => fieldsOf(parsedOr(cleanText(text ?? ""), {})));
  const periodicDays = [periodic?.daily, ...listOf(periodic?.calendarSets).map((set) => fieldsOf(set).day)];
  return [...periodicDays.map(fieldsOf).filter(({ enabled }) => enabled === true), daily].flatMap((fields) => {
    const [folder, format] = [asPath(fields?.folder).toLowerCase(), asPath(fields?.format)];
    return format !== DEFAULT_FORMAT && namesOneDay(format) ? { folder, format } : [];
  });
}

const asPath = (value: unknown) =>
  (stringOf(value) ?? "").trim().normalize("NFC").split(/[/\\]/).filter(Boolean).join("/");

/** Moment.js would take a missing year or day from the clock or from the start of the month. */
function namesOneDay(format: string): boolean {
  const tokens = format.replace(/\[[^\]]*\]/g, "");
  const [hasYear, hasDay] = [/YY|gg|GG/.test(tokens), /M.*D|D.*M|DDD|[wW].*[deE]|[deE].*[wW]/.test(tokens)];
  return (hasYear && hasDay) || /\b(?:L{1,4}|l{1,4})\b/.test(tokens);
}

/** The formats that may apply to a file. This is quick enough to ask of every file in the vault. */
export function formatsFor(path: VaultPath, formats: DailyFormat[]): DailyFormat[] {
  if (formats.length === 0 || !/\d\d.*\.md$/i.test(path)) return [];
  return formats.filter(({ folder }) => isWithin(path.toLowerCase(), folder));
}

/** The day that a daily note is named after, as YYYY-MM-DD. */
export function dailyNoteDate(path: VaultPath, formats: DailyFormat[], moment: Moment, locales: string[]) {
  const name = withoutExtension(path);
  for (const { format } of formatsFor(path, formats)) {
    // A note that was moved out of its dated folders is still known by its name, if the name says enough.
    const parts = format.split("/");
    const last = parts.at(-1)!;
    for (const each of last !== format && namesOneDay(last) ? [last, format] : [format]) {
      const text = name.split("/").slice(-each.split("/").length).join("/");
      for (const locale of /MMM|dd|Do|[Ll]/.test(each) ? locales : locales.slice(0, 1)) {
        const day = moment(text, each, locale, true);
        if (day.isValid()) return dateIn(`${day.year()}-${day.month() + 1}-${day.date()}`);
      }
    }
  }
  return undefined;
}
