import { closeSync, constants, openSync, readFileSync } from "node:fs";
import { LIMITS, MEGABYTE } from "../../core/limits.js";
import { causeOf } from "../../core/system-errors.js";
import { decode } from "../../core/text/encodings.js";
import { indexMessages } from "../../kernel/indexing/messages.js";
import type { NoteText } from "../../kernel/ports/note-source.js";
import { isMissing } from "./files.js";
import type { FoundFile } from "./scan.js";

/** Some file systems keep times this coarsely, so a second save within it would leave the stamp as it was. */
const TIME_RESOLUTION_MS = 2000;

/** Gives a note's text, or the reason why there is none. */
export function readNote({ file, size, modifiedMs }: FoundFile): (NoteText & { bytes?: Uint8Array }) | "gone" {
  const isRecent = () => Math.abs(Date.now() - modifiedMs) < TIME_RESOLUTION_MS;
  if (size > LIMITS.noteBytes) {
    const problem = indexMessages.tooLarge({ size: (size / MEGABYTE).toFixed(1), limit: LIMITS.noteBytes / MEGABYTE });
    return { problem, mustReread: isRecent() };
  }
  try {
    // The file may have become a symbolic link since it was listed.
    const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW);
    try {
      const bytes = readFileSync(descriptor);
      const { text, damage } = decode(bytes);
      return { text, problem: damage, bytes, mustReread: isRecent() };
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    // A failure such as a missing permission can clear with no change to the file.
    return isMissing(error)
      ? "gone"
      : { problem: indexMessages.cannotRead({ cause: causeOf(error) }), mustReread: true };
  }
}

export function* readNotes(files: FoundFile[]) {
  for (const file of files) yield readNote(file);
}
