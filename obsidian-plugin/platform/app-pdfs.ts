import { loadPdfJs, type Vault } from "obsidian";
import type { getDocument, PDFDocumentLoadingTask } from "pdfjs-dist";
import { readPdfPage } from "../../daemon/portable/pdf-page.js";
import type { PdfApi } from "../engine/protocol.js";
import { idle } from "./timing.js";

/** Where the app keeps the character maps that Chinese, Japanese and Korean files often name. */
const CHARACTER_MAPS = "/lib/pdfjs/cmaps/";

/** PDF.js parses in a worker of its own, so only each page's text passes through the main thread. */
export function appPdfs(vault: Vault): PdfApi {
  let task: PDFDocumentLoadingTask | undefined;
  return {
    async openPdf(path) {
      const library = (await loadPdfJs()) as { getDocument: typeof getDocument };
      const data = await vault.adapter.readBinary(path);
      task = library.getDocument({
        data,
        cMapUrl: CHARACTER_MAPS,
        cMapPacked: true,
        isEvalSupported: false,
        verbosity: 0,
      });
      try {
        return (await task.promise).numPages;
      } catch (error) {
        if ((error as Error).name === "PasswordException") return "locked";
        throw error;
      }
    },

    async pdfLines(number) {
      await idle();
      return readPdfPage(task!, number);
    },

    closePdf: async () => task?.destroy(),
  };
}
