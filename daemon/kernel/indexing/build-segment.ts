import { detailOf } from "../../core/errors.js";
import { type FileRecord, STAMPS } from "../../core/index/format.js";
import { SegmentBuilder } from "../../core/index/segment-builder.js";
import { localDate } from "../../core/notes/dates.js";
import type { Note } from "../../core/notes/note.js";
import { pdfNote } from "../../core/pdf/pdf-note.js";
import { parseNote } from "../../core/recall/parse-note.js";
import type { Steps } from "../../core/slices.js";
import { fingerprint } from "../../core/text/hash.js";
import type { Layout } from "../../core/vault/layout.js";
import { Pace } from "../pace.js";
import type { BuiltSegment, FileToIndex, OnIndexed } from "../ports/index-workers.js";
import type { NoteSource, NoteText } from "../ports/note-source.js";
import type { PdfText } from "../ports/pdf-reader.js";
import { sizeOfText, stampOf, workOf } from "./batches.js";
import { indexMessages } from "./messages.js";

interface BuildHost extends Pick<NoteSource, "read"> {
  onIndexed: OnIndexed;
  /** Once this is true, the segment is finished with the files that it has so far. */
  isHalted(): boolean;
}

/** Reads some files and makes one segment of them. It pauses now and then, so that queries are answered meanwhile. */
export async function buildSegment(layout: Layout, files: FileToIndex[], host: BuildHost): Promise<BuiltSegment> {
  const builder = new SegmentBuilder(layout, workOf(files));
  const texts = host.read(files.flatMap(({ found, isSearched, pdf }) => (isSearched && !pdf ? found : [])));
  const [pace, gone] = [new Pace(), [] as string[]];
  for (const file of files) {
    if (host.isHalted()) break;
    const read = file.isSearched && !file.pdf ? (await texts.next()).value! : {};
    if (read === "gone") gone.push(file.path);
    else if (file.pdf) await pace.run(addPdf(builder, file, file.pdf));
    else await pace.run(addFile(builder, layout, file, read));
    host.onIndexed(1, workOf([file]));
    if (pace.isDue) await pace.pause();
  }
  return { words: await pace.run(builder.finish()), gone };
}

function* addPdf(builder: SegmentBuilder, file: FileToIndex, pdf: PdfText): Steps {
  const { path, found } = file;
  const stamp = pdf.mustReread ? STAMPS.unsure : stampOf(file);
  const note = yield* pdfNote(path, pdf.pages, found.modifiedMs);
  const record = { path, stamp, contentHash: pdf.key, size: sizeOfText(pdf), skipped: pdf.problem };
  yield* builder.add(record, note.passages.length > 0 ? note : undefined);
}

function* addFile(builder: SegmentBuilder, layout: Layout, file: FileToIndex, read: NoteText): Steps {
  const { path, found } = file;
  const stamp = read.mustReread ? STAMPS.unsure : stampOf(file);
  const record: FileRecord = { path, stamp, contentHash: 0, size: 0, skipped: read.problem };
  let note: Note | undefined;
  if (read.text !== undefined) {
    // The day is part of the hash, because it is the note's date if the note states none.
    record.contentHash = fingerprint((file.dailyDate ?? localDate(new Date(found.modifiedMs))) + read.text);
    record.size = found.size;
    try {
      note = yield* parseNote(path, read.text, found.modifiedMs, layout, file.dailyDate);
      record.skipped ??= note.problem;
    } catch (error) {
      record.skipped = indexMessages.cannotParse({ cause: detailOf(error) });
    }
  }
  yield* builder.add(record, note);
}
