import { outside } from "./learning.js";

const ADDED = "Added on Monday, September 14, 2026 9:11:05 PM";

export const clipping = (book, header, text) => `\uFEFF${book}\r\n- ${header}\r\n\r\n${text}\r\n==========\r\n`;

export const highlight = (book, at, text) =>
  clipping(book, `Your Highlight on page ${Math.floor(at / 10)} | Location ${at}-${at + 2} | ${ADDED}`, text);

export const note = (book, at, text) =>
  clipping(book, `Your Note on page ${Math.floor(at / 10)} | Location ${at} | ${ADDED}`, text);

const HEADER =
  "Highlight,Book Title,Book Author,Amazon Book ID,Note,Color,Tags,Location Type,Location,Highlighted at,Document tags";

export function readwise(...rows) {
  const lines = rows.map(({ text, title, author = "", note = "", tags = "", type = "location", location = 1 }) =>
    [text, title, author, "", note, "yellow", tags, type, location, "2026-09-14 12:00:00+00:00", ""]
      .map((cell) => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell))
      .join(","),
  );
  return `${[HEADER, ...lines].join("\n")}\n`;
}

export const withoutIds = (text) => text.replace(/ \^[hn]-\w{10}$/gm, "");

/** Adds to a vault the means to import a file that lies beside it. */
export function importing(vault) {
  const importFile = (name, content) => vault.import({ path: outside(vault, name, content) });
  return { ...vault, importFile, kindle: (...clippings) => importFile("My Clippings.txt", clippings.join("")) };
}
