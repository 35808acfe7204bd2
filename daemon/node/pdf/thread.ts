// The thread that runs PDF.js. It only takes text out: the viewer, which would run a PDF's scripts, is not bundled.
import "./no-drawing.js";
import "pdfjs-dist/legacy/build/pdf.worker.mjs";
import { parentPort } from "node:worker_threads";
import { getDocument, type PDFDocumentLoadingTask } from "pdfjs-dist/legacy/build/pdf.mjs";
import { detailOf } from "../../core/errors.js";
import type { DisplayText } from "../../core/i18n.js";
import type { Line } from "../../core/pdf/lines.js";
import { connectRpc } from "../../kernel/rpc.js";
import { readPdfPage } from "../../portable/pdf-page.js";
import { installation } from "../installation.js";
import { pdfMessages } from "./messages.js";

export interface PdfThread {
  ready(): void;
  /** Gives the number of pages. */
  open(bytes: Uint8Array): Promise<number | { problem: DisplayText }>;
  /** Gives null for a damaged page. */
  lines(page: number): Promise<Line[] | null>;
  close(): Promise<void>;
}

let task: PDFDocumentLoadingTask | undefined;

const thread: PdfThread = {
  ready: () => undefined,

  async open(data) {
    task = getDocument({
      data,
      // Chinese, Japanese and Korean files often name a standard character map instead of holding their own.
      cMapUrl: `${installation.pdfCharacterMaps}/`,
      cMapPacked: true,
      isEvalSupported: false,
      useWorkerFetch: false,
      useWasm: false,
      useSystemFonts: false,
      disableFontFace: true,
      verbosity: 0,
    });
    try {
      return (await task.promise).numPages;
    } catch (error) {
      await thread.close();
      const isLocked = (error as Error).name === "PasswordException";
      return { problem: isLocked ? pdfMessages.locked() : pdfMessages.damaged({ cause: detailOf(error) }) };
    }
  },

  lines: (number) => readPdfPage(task!, number),

  close: async () => task?.destroy(),
};

// PDF.js fetches pages ahead, and leaves the failures of a damaged file unhandled.
process.on("unhandledRejection", () => undefined);
connectRpc(thread, {
  post: (packet) => parentPort!.postMessage(packet),
  listen: (receive) => parentPort!.on("message", receive),
});
