import type { VaultPath } from "../../core/vault/paths.js";
import type { SourceFile } from "./note-source.js";
import type { PdfText } from "./pdf-reader.js";

export interface FileToIndex {
  path: VaultPath;
  found: SourceFile;
  /** A PDF comes with its text, which has been read beforehand. */
  pdf?: PdfText;
  /** False for a file that can only be linked to. */
  isSearched: boolean;
  /** The day that a daily note is named after. */
  dailyDate?: string | undefined;
}

export interface BuiltSegment {
  words: Uint32Array<ArrayBuffer>;
  /** The files that were deleted before they could be read. */
  gone: VaultPath[];
}

/** Says that so many more files, of so many bytes, are done. */
export type OnIndexed = (files: number, bytes: number) => void;

/** A thread that reads files by itself and builds segments from them, one at a time. */
export interface IndexWorker {
  build(folder: string, files: FileToIndex[]): Promise<BuiltSegment>;
  /** Makes `build` finish soon, with the files that it has read so far. */
  halt(): void;
  close(): void;
}

export interface IndexWorkers {
  /** How many should run at once. */
  readonly count: number;
  start(onIndexed: OnIndexed): IndexWorker;
}
