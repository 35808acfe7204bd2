import { existsSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { AGES_FORMAT, type SavedAges } from "../../../portable/git/queries/ages/saved-ages.js";
import { readIfThere, sha256, writeAtomically } from "../../disk/files.js";
import type { RepositoryPlace } from "../repository.js";

const CHECKSUM_LENGTH = 64;

/** It is kept with the repository, because it remembers file times that deleting the cache would otherwise lose. */
const fileOf = ({ stateFolder }: RepositoryPlace) => join(stateFolder, `ages-${AGES_FORMAT}`);

/** Gives nothing for a missing or damaged file. */
export function loadAges(repository: RepositoryPlace): SavedAges | undefined {
  try {
    const bytes = readIfThere(fileOf(repository)) ?? Buffer.alloc(0);
    const body = bytes.subarray(CHECKSUM_LENGTH);
    return bytes.toString("latin1", 0, CHECKSUM_LENGTH) === sha256(body) ? (deserialize(body) as SavedAges) : undefined;
  } catch {
    return undefined;
  }
}

export function saveAges(repository: RepositoryPlace, saved: SavedAges): void {
  const body = serialize(saved);
  try {
    if (!existsSync(repository.gitFolder)) return;
    writeAtomically(fileOf(repository), Buffer.concat([Buffer.from(sha256(body)), body]), 0o600);
  } catch {
    // On a full or read-only disk the dates are still right, and the next process reads them from git again.
  }
}
