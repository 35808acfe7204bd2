import { accessSync, constants, lstatSync, readFileSync } from "node:fs";
import { LIMITS, MEGABYTE } from "../../core/limits.js";
import type { FileAndReason } from "../../core/schemas.js";
import { causeOf } from "../../core/system-errors.js";
import { isHidden, isNotePath, isWithin } from "../../core/vault/paths.js";
import { isBlank } from "../../portable/blank.js";
import { reasonInName } from "../../portable/git/keep-out.js";
import { whyUnsafeToCommit } from "../disk/dropped.js";
import { isMissing } from "../disk/files.js";
import { leftOutMessages } from "../../portable/git/messages.js";

export interface Candidate {
  path: string;
  file: Buffer;
  isTracked: boolean;
}

/**
 * Why a changed file stays out of git, if it does. `"quietly"` means that the user need not be told, as for a temporary
 * file.
 */
export function reasonToKeepOut(
  { path, file, isTracked }: Candidate,
  trackedAreas: ReadonlySet<string>,
  inbox: string,
): FileAndReason | "quietly" | undefined {
  const byName = reasonInName({ path, isTracked }, trackedAreas);
  if (byName) return byName;
  const risk = isWithin(path, inbox) && !isHidden(path) && whyUnsafeToCommit(path, file);
  if (risk) return { path, reason: leftOutMessages[risk]() };
  try {
    const stats = lstatSync(file);
    if (!stats.isFile()) {
      return stats.isSymbolicLink() || stats.isDirectory()
        ? undefined
        : { path, reason: leftOutMessages.notRegularFile() };
    }
    if (stats.size > LIMITS.committedFileBytes) {
      return { path, reason: leftOutMessages.tooLarge({ megabytes: LIMITS.committedFileBytes / MEGABYTE }) };
    }
    accessSync(file, constants.R_OK);
    if (isTracked && isNotePath(path) && stats.size > 0 && isBlank(readFileSync(file))) {
      return { path, reason: leftOutMessages.onlyZeros() };
    }
  } catch (error) {
    if (!isMissing(error)) return { path, reason: leftOutMessages.unreadable({ cause: causeOf(error) }) };
  }
  return undefined;
}
