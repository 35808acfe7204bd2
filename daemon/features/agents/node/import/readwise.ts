import { CsvError, parse } from "csv-parse/sync";
import { NotewellError } from "../../../../core/errors.js";
import { dateIn, localDate } from "../../../../core/notes/dates.js";
import { cleanText } from "../../../../core/text/lines.js";
import type { Clipping, Clippings } from "../../import/highlights/highlight.js";
import { highlightMessages } from "../../import/highlights/messages.js";

/** The second name of a column is the one in the template that Readwise offers for uploads. */
const COLUMNS = {
  text: ["highlight"],
  title: ["booktitle", "title"],
  author: ["bookauthor", "author"],
  note: ["note"],
  tags: ["tags"],
  locationType: ["locationtype"],
  location: ["location"],
  time: ["highlightedat", "date"],
};
type Column = keyof typeof COLUMNS;

/** Excel saves with the separator of the computer's region, or with tabs as "Unicode Text". */
const DELIMITERS = [",", ";", "\t"];
const MAX_LINES_ABOVE_HEADER = 10;
/** Excel reads a cell that starts with `-`, `+` or `=` as a formula, and saves the error in place of the words. */
const FORMULA_ERROR = /^#(?:NAME\?|VALUE!|REF!|ERROR!)$/;

const rowsOf = (text: string, delimiter: string): string[][] =>
  parse(text, { delimiter, record_delimiter: "\n", relax_column_count: true, relax_quotes: true });

function columnOf(header: string[], column: Column): number {
  const names = header.map((name) => name.toLowerCase().replace(/[^a-z]/g, ""));
  return COLUMNS[column].map((name) => names.indexOf(name)).find((at) => at !== -1) ?? -1;
}

function findHeader(text: string) {
  for (const [at, line] of text.split("\n", MAX_LINES_ABOVE_HEADER).entries()) {
    for (const delimiter of DELIMITERS) {
      const cells = line.split(delimiter);
      if (columnOf(cells, "text") !== -1 && columnOf(cells, "title") !== -1) return { at, delimiter };
    }
  }
  return undefined;
}

export const isReadwiseCsv = (text: string) => findHeader(cleanText(text)) !== undefined;

/** Reads Readwise's export. Rows are numbered as a spreadsheet shows them. */
export function readReadwise(given: string): Clippings {
  const text = cleanText(given);
  const { at, delimiter } = findHeader(text)!;
  const [header = [], ...rows] = tableOf(text, at, delimiter);
  const columns = new Map((Object.keys(COLUMNS) as Column[]).map((column) => [column, columnOf(header, column)]));
  const { clippings, problems }: Clippings = { clippings: [], problems: [] };
  rows.forEach((cells, index) => {
    const row = at + index + 2;
    const cell = (column: Column) => cells[columns.get(column)!]?.trim() ?? "";
    const [words = "", note = ""] = [cell("text"), cell("note")].map((value) => {
      if (!FORMULA_ERROR.test(value)) return value;
      problems.push(highlightMessages.formulaError({ row, value }));
      return "";
    });
    if (words === "" && note === "") return;
    // Cells that have slipped to the right could put the author's words in the column of the user's notes.
    if (cells.slice(header.length).some((each) => each.trim())) problems.push(highlightMessages.extraCells({ row }));
    else if (cell("title") === "") problems.push(highlightMessages.noTitle({ row }));
    else if (words !== header[columns.get("text")!] || cell("title") !== header[columns.get("title")!]) {
      clippings.push({
        title: cell("title"),
        author: cell("author"),
        text: words,
        notes: note === "" ? [] : [note],
        tags: cell("tags") || undefined,
        date: dayOf(cell("time")),
        ...placeOf(cell("locationType").toLowerCase(), cell("location")),
      });
    }
  });
  return { clippings, problems };
}

function tableOf(text: string, headerLine: number, delimiter: string): string[][] {
  try {
    return rowsOf(text.split("\n").slice(headerLine).join("\n"), delimiter);
  } catch (error) {
    if (!(error instanceof CsvError) || error.code !== "CSV_QUOTE_NOT_CLOSED") throw error;
    const row = headerLine + Number(error.records) + 1;
    throw new NotewellError("invalid", highlightMessages.unclosedQuote({ row }));
  }
}

function placeOf(type: string, location: string): Pick<Clipping, "page" | "start" | "order"> {
  // A place is a whole number, so what a spreadsheet has added is an exponent, zero decimals or a thousands separator.
  const typed = location.normalize("NFKC");
  const digits = /\dE\+\d/i.test(typed) ? String(Number(typed)) : typed.replace(/[.,]00?$|[.,'’\s]/g, "");
  if (!/^\d{1,12}$/.test(digits)) return {};
  if (type === "page") return { page: digits };
  return type === "location" ? { start: Number(digits) } : { order: Number(digits) };
}

/** Readwise gives times in UTC, where it may be another day than the one on which the user was reading. */
function dayOf(time: string): string | undefined {
  const moment = new Date(/^\d{4}-.*:\d\d.*(?:Z|[+-]\d\d:\d\d)$/.test(time) ? time.replace(" ", "T") : NaN);
  return Number.isNaN(moment.getTime()) ? dateIn(time) : localDate(moment);
}
