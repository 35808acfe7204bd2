import { dayOf } from "../index/format.js";
import { dateOfDay, dayAfter } from "../notes/dates.js";
import type { Note } from "../notes/note.js";
import { mapInSteps, type Steps } from "../slices.js";
import { dayOfLine, FIRST_VERSION, type LineDays, recordEdit } from "./line-days.js";

/** A commit that adds more notes than this is an import, and says little about when they were written. */
export const MAX_NOTES_WRITTEN_AT_ONCE = 20;

/** What history says of a note's present text. Days are the number YYYYMMDD. */
export interface NoteAge {
  /** When the note was begun, or 0 if history does not know it. A date of the note's own comes before this. */
  readonly day: number;
  /** False if the note came in an import or a copy, and so may be older than `day`. */
  readonly isSure: boolean;
  /** The days of a passage's lines, oldest first, by its place in the note. Most have the note's date, and no entry. */
  readonly passages?: ReadonlyMap<number, number[]>;
}

/** What is remembered of a note from one commit to the next. It holds none of its text. */
export interface NoteHistory {
  /** The earliest day on which the note is known to have existed. */
  day: number;
  isSure?: true;
  /** Git's id for the last version that was read. It is missing until a commit of the note has been read. */
  blob?: string;
  /** Missing until the note's second version. */
  lines?: LineDays;
}

const plainAges = new Map<number, NoteAge>();

/** Notes of one day share one object, because there is an age for every note in the vault. */
export function plainAge(day: number, isSure: boolean): NoteAge {
  const key = 2 * day + Number(isSure);
  return plainAges.get(key) ?? plainAges.set(key, { day, isSure }).get(key)!;
}

/**
 * Dates the passages of a note. `committed` holds the lines of the history's last version, and what has been added since
 * is from `savedOn`, the day of the file's time.
 */
export function* ageOf(note: Note, history: NoteHistory, committed: string[], savedOn: number): Steps<NoteAge> {
  // Properties keep the note's date, since plugins write the time of each edit there. A highlight states its own.
  const linesByPassage = note.passages.map(({ text, values, date }) => ((values ?? date) ? [] : text.split("\n")));
  const days = { ...history.lines };
  yield* recordEdit(days, committed, linesByPassage.flat(), savedOn);

  const noteDay = note.hasOwnDate ? dayOf(note.date) : history.day;
  const lastDayOfFirstDraft = note.hasOwnDate ? lastDayToFinish(noteDay, history) : noteDay;
  const dayOfWriting = (line: string) => {
    const written = dayOfLine(days, line);
    if (written === undefined) return [];
    const day = Math.min(written, savedOn);
    return written === FIRST_VERSION || day <= lastDayOfFirstDraft ? noteDay : day;
  };
  const passages = new Map<number, number[]>();
  yield* mapInSteps(linesByPassage, (lines, at) => {
    const { date } = note.passages[at]!;
    const distinct = date ? [dayOf(date)] : [...new Set(lines.flatMap(dayOfWriting))].sort((a, b) => a - b);
    if (distinct.some((day) => day !== noteDay)) passages.set(at, distinct);
  });
  const age = plainAge(history.day, history.isSure ?? false);
  return passages.size > 0 ? { ...age, passages } : age;
}

/**
 * A note about a day is often finished the next morning, or written in one sitting some days later. Both belong to the
 * day that the note states.
 */
function lastDayToFinish(ownDay: number, { day, isSure }: NoteHistory): number {
  return Math.max(dayOf(dayAfter(dateOfDay(ownDay))), isSure ? day : 0);
}
