import { type DailyFormat, formatsFor } from "../../core/notes/daily-notes.js";
import type { DailyNotes } from "../ports/daily-notes.js";
import type { NoteSource } from "../ports/note-source.js";
import type { StaleFiles } from "./stale-files.js";

type Scanner = Pick<NoteSource, "scan">;

/** Names are read this many at a time, because the plugin reads them on the thread that the user types on. */
const NAMES_AT_ONCE = 200;

/**
 * Makes the format part of a daily note's stamp. A new format then has just those notes indexed again, and no name is
 * parsed while nothing changes.
 */
export function stampingFormats(source: Scanner, formats: DailyFormat[]): Scanner {
  return {
    scan: (scope, visit) =>
      source.scan(scope, (path, file) => {
        const applying = formatsFor(path, formats).map(({ format }) => format);
        visit(path, applying.length > 0 ? { ...file, stamp: [file.stamp, ...applying].join("\n") } : file);
      }),
  };
}

/** Runs a search for stale files, and dates the daily notes among them. */
export async function withDailyDates(
  source: Scanner,
  dailyNotes: DailyNotes | undefined,
  findStale: (source: Scanner) => Promise<StaleFiles>,
): Promise<StaleFiles> {
  const formats = dailyNotes?.formats() ?? [];
  if (!dailyNotes || formats.length === 0) return findStale(source);
  const stale = await findStale(stampingFormats(source, formats));
  const named = stale.changed.filter(({ path }) => formatsFor(path, formats).length > 0);
  for (let start = 0; start < named.length; start += NAMES_AT_ONCE) {
    const files = named.slice(start, start + NAMES_AT_ONCE);
    const paths = files.map(({ path }) => path);
    const dates = await dailyNotes.datesOf(paths, formats);
    files.forEach((file, at) => (file.dailyDate = dates[at]));
  }
  return stale;
}
