import type { PDFDocumentLoadingTask } from "pdfjs-dist";
import { type Line, linesOfPage } from "../core/pdf/lines.js";

/** Reads one page with the daemon's copy of PDF.js, or with Obsidian's. Gives null for a damaged page. */
export async function readPdfPage(task: PDFDocumentLoadingTask, number: number): Promise<Line[] | null> {
  try {
    const page = await (await task.promise).getPage(number);
    const { items } = await page.getTextContent();
    page.cleanup();
    return linesOfPage(items.filter((item) => "str" in item));
  } catch {
    return null;
  }
}
