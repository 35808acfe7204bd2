import { STAMPS } from "../../core/index/format.js";
import { LIMITS, MEGABYTE } from "../../core/limits.js";
import { fingerprint } from "../../core/text/hash.js";
import { readingLength } from "../../core/text/script.js";
import type { FileToIndex } from "../ports/index-workers.js";
import type { PdfText } from "../ports/pdf-reader.js";

/** A row takes about as much room and time as this many bytes of text. */
export const ROW_BYTES = 200;
/** Less than this is indexed sooner than a thread can start. */
export const MIN_BATCH_BYTES = MEGABYTE;

/** The stamp that the index has for a file that is up to date. */
export const stampOf = ({ found, isSearched }: Omit<FileToIndex, "path">) =>
  isSearched ? fingerprint(found.stamp) : STAMPS.targetOnly;

/** About the bytes that a PDF's text would take as a note. */
export const sizeOfText = ({ pages }: PdfText) => pages.flat().reduce((sum, { text }) => sum + readingLength(text), 0);

const workOfFile = ({ found, isSearched, pdf }: FileToIndex) =>
  ROW_BYTES + (pdf ? sizeOfText(pdf) : isSearched && found.size <= LIMITS.noteBytes ? found.size : 0);

/** How much work it is to index these files, in bytes. */
export const workOf = (files: FileToIndex[]) => files.reduce((sum, file) => sum + workOfFile(file), 0);

/** For one thread. Each batch is twice the last, so that a slow device soon has something to search. */
export function growingBatches(files: FileToIndex[], maxBytes: number): FileToIndex[][] {
  const batches: FileToIndex[][] = [];
  let room = 0;
  for (const file of files) {
    if (room <= 0) room = Math.min(maxBytes, MIN_BATCH_BYTES * 2 ** (batches.push([]) - 1));
    batches.at(-1)!.push(file);
    room -= workOfFile(file);
  }
  return batches;
}

/**
 * For several threads. The batches are equal and as few as can be, so that the threads finish together and a query has
 * few segments to read. Neighbouring files are dealt to different batches, because one folder can be much slower to
 * index than another of its size.
 */
export function equalBatches(files: FileToIndex[], maxBytes: number, threads: number): FileToIndex[][] {
  const work = workOf(files);
  const count = Math.min(threads * Math.ceil(work / (threads * maxBytes)), Math.ceil(work / MIN_BATCH_BYTES));
  const batches = Array.from({ length: count }, () => ({ files: [] as FileToIndex[], work: 0 }));
  for (const file of files) {
    const lightest = batches.reduce((a, b) => (b.work < a.work ? b : a));
    lightest.files.push(file);
    lightest.work += workOfFile(file);
  }
  return batches.flatMap((batch) => (batch.work > 0 ? [batch.files] : []));
}
