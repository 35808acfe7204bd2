import { conflictVariants } from "../../../core/merge/markers.js";
import { comparableText } from "../../../core/text/encodings.js";
import { isConflictCopy } from "../../../core/vault/conflict-copy.js";
import type { CloneFiles } from "./clone.js";

/** Checks each suspect on disk, so that a conflict which was settled by hand leaves the list at once. */
export async function conflictsAmong(files: CloneFiles, suspects: string[]): Promise<string[]> {
  const conflicts: string[] = [];
  for (const path of suspects.map((each) => each.normalize("NFC"))) {
    if (await isConflict(files, path)) conflicts.push(path);
  }
  return conflicts;
}

async function isConflict(files: CloneFiles, path: string): Promise<boolean> {
  try {
    if (isConflictCopy(path)) return await files.exists(path);
    return conflictVariants(comparableText((await files.read(path)) ?? new Uint8Array())) !== undefined;
  } catch {
    // It has become a link or a folder, or cannot be read. The index names such files.
    return false;
  }
}
