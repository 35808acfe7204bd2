import { type DisplayText, render } from "../i18n.js";
import { dayOf } from "../index/format.js";
import type { IndexedNote } from "../index/indexed-note.js";
import type { Passage } from "../notes/note.js";
import type { RecallRequest, RecallResult } from "./schemas.js";

export const DEFAULT_LIMIT = 8;
/** A loose match returns only this many results if the model found nothing close either, since more would be padding. */
export const LOOSE_LIMIT = 3;

/** Renders notices in the request's language. If it names none, they stay messages, for the front end to render. */
export function noticesFor({ language }: RecallRequest, notices: DisplayText[]): DisplayText[] {
  return language ? notices.map((notice) => render(notice, language)) : notices;
}

export function resultFor(
  note: IndexedNote,
  passage: Passage,
  score: number,
  why: RecallResult["why"],
  until = Infinity,
): RecallResult {
  const { path, kind } = note;
  const { headings, startLine, endLine, text, dates } = passage;
  // A passage can join paragraphs of several days, and the one that was asked for is shown.
  const date = dates?.filter((each) => dayOf(each) <= until).at(-1) ?? passage.date ?? note.date;
  return {
    path,
    kind,
    heading: headings.at(-1) ?? "",
    startLine,
    endLine,
    text,
    date,
    score: Number(score.toFixed(4)),
    why,
    ...(passage.page && { page: passage.page }),
  };
}
