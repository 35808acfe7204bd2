import type { DisplayText } from "../../core/i18n.js";
import { LIMITS } from "../../core/limits.js";
import type { Line } from "../../core/pdf/lines.js";
import { paragraphsOf } from "../../core/pdf/paragraphs.js";
import type { PdfText } from "../../kernel/ports/pdf-reader.js";
import { pdfMessages } from "./messages.js";

/** Each page's lines. A damaged page is null. */
export type Pages = (Line[] | null)[];

export const hasRoomAfter = (pages: Pages, characters: number) =>
  pages.length < LIMITS.pdfPages && characters < LIMITS.pdfCharacters;

export function textOfPages(pages: Pages, problem?: DisplayText): Pick<PdfText, "pages" | "problem"> {
  return { pages: paragraphsOf(pages.map((lines) => lines ?? [])), problem: problem ?? problemOf(pages) };
}

export const lengthOf = (lines: Line[] | null) => (lines ?? []).reduce((sum, { text }) => sum + text.length, 0);

function problemOf(pages: Pages): DisplayText | undefined {
  const count = pages.filter((lines) => !lines).length;
  if (count > 0) return pdfMessages.damagedPages({ count, page: pages.indexOf(null) + 1 });
  const withText = pages.filter((lines) => lengthOf(lines) > 0).length;
  if (withText === 0) return pdfMessages.noText();
  return 2 * withText < pages.length ? pdfMessages.littleText({ withText, pages: pages.length }) : undefined;
}
