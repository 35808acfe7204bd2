import type { DisplayText } from "../../core/i18n.js";
import type { Paragraph } from "../../core/pdf/paragraphs.js";
import type { FileInfo } from "./files.js";

export interface PdfText {
  /** A hash of the file's bytes, under which its text is cached. It is 0 if the bytes could not be read. */
  key: number;
  pages: Paragraph[][];
  /** Why all or part of the text is missing. */
  problem?: DisplayText | undefined;
  /** True if the problem may pass with no change to the file. */
  mustReread?: boolean;
}

/** Takes the text out of PDFs, one at a time and off the caller's thread. */
export interface PdfReader {
  /** Reads a file as the scan gave it. It does not throw, and gives up if that takes too much time or memory. */
  read(file: FileInfo): Promise<PdfText | "gone">;
  /** Deletes the cached text of every other file. It asks for the keys only if it has a cache. */
  keepOnly(keys: () => ReadonlySet<number>): Promise<void>;
  /** Frees the reader's memory, and ends a `read` that is under way. A later `read` goes on from the same page. */
  stop(): void;
}
