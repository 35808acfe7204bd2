import { comparableText } from "../../../core/text/encodings.js";
import { fingerprint } from "../../../core/text/hash.js";
import { lineFingerprints, sketchOf } from "../../../core/text/sketch.js";
import { fileNameOf, isHidden, isNotePath } from "../../../core/vault/paths.js";
import { DISCARD_FOLDERS } from "../keep-out.js";
import { leftOutMessages } from "../messages.js";
import type { LeftOut } from "../records.js";
import type { Listing } from "./listing.js";
import { builtInMessages } from "./messages.js";
import { noteText } from "./ruled-places.js";
import type { FoundFile } from "./stored-form.js";

/** Comparing is limited, because it reads each candidate. */
const MAX_COMPARED_NOTES = 500;

export const mayHoldAMovedFile = ({ path }: FoundFile) => !isHidden(path) && !DISCARD_FOLDERS.test(path);

/**
 * Returns the missing files that the user did not delete, but moved to where they cannot be committed. `outside` are
 * the untracked files that stay out of this commit.
 */
export async function notDeleted({ workspace, tracked }: Listing, missing: string[], outside: FoundFile[]) {
  const kept: LeftOut[] = [];
  if (missing.length === 0 || outside.length === 0) return kept;
  const { records } = workspace;
  const older = new Set(await records.outside.read());
  const known = new Set((await records.leftOut.read()).map(({ movedTo }) => movedTo));
  // A file that was there before the last commit is a backup, and not the missing file's new place.
  const others = outside.filter(({ path }) => !older.has(fingerprint(path)) || known.has(path));
  if (others.length === 0) return kept;
  const notes = others.filter(({ path }) => isNotePath(path)).sort((a, b) => b.modifiedMs - a.modifiedMs);
  const lines = new Map<FoundFile, Set<number>>();
  const holdsMost = async (other: FoundFile, sketch: number[]) => {
    if (!lines.has(other)) lines.set(other, lineFingerprints(await noteText(workspace, other)));
    return sketch.length > 0 && 2 * sketch.filter((line) => lines.get(other)!.has(line)).length >= sketch.length;
  };

  for (const path of missing) {
    const namesakes = others.filter((other) => fileNameOf(other.path) === fileNameOf(path));
    const old = isNotePath(path) ? await workspace.blob(tracked.get(path)!.id).catch(() => undefined) : undefined;
    let found: FoundFile | undefined;
    if (old) {
      const sketch = sketchOf(comparableText(old));
      for (const other of [...namesakes, ...notes.slice(0, MAX_COMPARED_NOTES)]) {
        if (!found && (await holdsMost(other, sketch))) found = other;
      }
    }
    // A file that cannot be compared matches by size or name, so that nothing is deleted on a guess.
    const size = old?.length ?? (await workspace.stats()).sizeOf(path);
    found ??= (old ? namesakes : others).find((other) => other.size > 0 && other.size === size);
    const movedTo = (found ?? (old ? undefined : namesakes[0]))?.path;
    if (movedTo) {
      kept.push({
        path,
        movedTo,
        reason: builtInMessages.notDeleted({ cause: leftOutMessages.movedOut({ movedTo }) }),
      });
    }
  }
  return kept;
}
