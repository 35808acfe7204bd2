import type { NoteHistory } from "../../../../core/ages/note-age.js";
import { dayOf } from "../../../../core/index/format.js";
import { localDate } from "../../../../core/notes/dates.js";

/** Archives and build tools put 1970 or 1980 in place of a file's time. */
export const EARLIEST_REAL_DAY = 1990_01_01;

export const dayOfTime = (ms: number) => dayOf(localDate(new Date(ms)));

/** A file is no younger than its time. This is remembered, because the next save will change that time. */
export function noteFileDay(history: NoteHistory, day: number): void {
  if (day >= EARLIEST_REAL_DAY) history.day = Math.min(history.day, day);
}
