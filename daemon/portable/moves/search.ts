import { findMoves, isDuplicateName, type Move, type OpenFile, placesAfter } from "../../core/privacy/moves.js";
import { lineFingerprints } from "../../core/text/sketch.js";
import { fileNameOf, folderOf, type VaultPath } from "../../core/vault/paths.js";
import { covers, namesNote } from "../../core/vault/private-folders.js";
import { Pace } from "../../kernel/pace.js";
import type { FollowedVault, PlacesRecord, SeenFile } from "./record.js";

const CLOCK_GRAIN_MS = 2000;

export interface SearchScope<File extends SeenFile> {
  vault: FollowedVault<File>;
  /** The folders and notes whose files are followed. */
  places: string[];
}

/**
 * Searches the files outside the places for the recorded ones. With `isAnyGone`, any file that changed recently is a
 * candidate, because it may be a renamed one.
 */
export async function searchFor<File extends SeenFile>(
  options: SearchScope<File>,
  record: PlacesRecord,
  open: Map<VaultPath, File>,
  isAnyGone: boolean,
): Promise<{ moves: Move[]; added: Map<string, string> }> {
  const { vault, places } = options;
  const known = Object.entries(record.files)
    .filter(([, { isFollowed }]) => !isFollowed)
    .map(([path, file]) => ({ ...file, path, isGone: file.until !== undefined }));
  const names = new Set(known.map(({ path }) => fileNameOf(path)));
  const identities = new Set(known.map(({ identity }) => identity));
  const singles = known.filter(({ path }) => places.some((place) => namesNote(place, path)));
  const isSuspect = (path: VaultPath, { identity, changedMs }: File) =>
    identities.has(identity) ||
    names.has(fileNameOf(path)) ||
    singles.some((single) => isDuplicateName(single.path, path)) ||
    (isAnyGone && changedMs > record.at - CLOCK_GRAIN_MS);

  const suspects = new Map([...open].filter(([path, found]) => isSuspect(path, found)));
  if (suspects.size === 0) return { moves: [], added: new Map() };
  // Check the whole folder, because one that is copied file by file arrives over several scans.
  for (const folder of isAnyGone ? [] : new Set([...suspects.keys()].map(folderOf).filter(Boolean))) {
    for (const [path, found] of await vault.scan(folder)) {
      if (!places.some((place) => covers(place, path)) && isSuspect(path, found)) suspects.set(path, found);
    }
  }

  const [before, latest] = await Promise.all(
    [record.commit, await vault.head()].map((commit) => vault.pathsIn(commit)),
  );
  // A file that has left history since then is a new one, even if it has an old name.
  const wasOpen = new Set([...before!].filter((path) => latest!.has(path)));
  const candidates: OpenFile[] = [];
  const pace = new Pace();
  for (const [path, found] of suspects) {
    if (wasOpen.has(path) && !identities.has(found.identity)) continue;
    candidates.push({ ...found, path, lines: lineFingerprints(await vault.textOf(path, found)) });
    if (pace.isDue) await pace.pause();
  }
  const moves = findMoves(known, candidates);
  const added = await placesAfter(moves, {
    places,
    known,
    exists: (folder) => vault.folderIdentity(folder) !== "",
    isSameFolder: (was, now) => record.folders[was] === vault.folderIdentity(now),
    filesIn: async (folder) =>
      [...(await vault.scan(folder))].map(([path, { modifiedMs }]) => ({
        path,
        isOlder: wasOpen.has(path) || modifiedMs < record.at,
      })),
  });
  return { moves, added };
}
