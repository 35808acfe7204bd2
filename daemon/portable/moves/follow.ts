import { DAY_MS } from "../../core/notes/dates.js";
import { sketchOf } from "../../core/text/sketch.js";
import { foldersAbove, type VaultPath } from "../../core/vault/paths.js";
import { covers } from "../../core/vault/private-folders.js";
import { Pace } from "../../kernel/pace.js";
import type { PlacesRecord, SeenFile } from "./record.js";
import { searchFor, type SearchScope } from "./search.js";

/** We search this long for a missing file, because a cloud client or the trash can return it later under another name. */
const SEARCH_PERIOD_MS = 30 * DAY_MS;
/** We wait this long before a note counts as taken out of its folder, because the folder may be moving one file at a time. */
const MOVING_MS = 10 * 60_000;

export interface FollowOptions<File extends SeenFile> extends SearchScope<File> {
  /** New files, which may be copies. */
  arrived: Map<VaultPath, File>;
  /** Called with the new places and their former names, before the record is saved. `since` is the record's commit. */
  onMoved(added: Map<string, string>, since: string | undefined): Promise<void>;
}

/** Records the files at the given places, and finds where any have moved since the last scan. */
export async function followPlaces<File extends SeenFile>(options: FollowOptions<File>): Promise<PlacesRecord> {
  const { vault, places, arrived } = options;
  const [record, startedAt] = [vault.readRecord(), Date.now()];
  const before = JSON.stringify(record);
  const isCovered = (path: VaultPath) => places.some((place) => covers(place, path));
  const present = await vault.filesAt(places);
  record.files = Object.fromEntries(
    Object.entries(record.files).filter(([path, { until = Infinity }]) => isCovered(path) && until > startedAt),
  );
  await addFilesFromHistory(options, record, present);

  const justGone = Object.entries(record.files).filter(([path, { until }]) => !present.has(path) && !until);
  for (const [, file] of justGone) file.until = startedAt + SEARCH_PERIOD_MS;
  // The first scan cannot tell a copy from its original, so it does not search.
  const isFirst = Object.keys(record.files).length === 0;
  const pace = new Pace();
  for (const [path, found] of present) {
    const { stamp, identity, size } = found;
    const known = record.files[path];
    if (known?.stamp !== stamp || known.until) {
      record.files[path] = { stamp, identity, size, sketch: sketchOf(await vault.textOf(path, found)) };
    } else known.identity = identity;
    if (pace.isDue) await pace.pause();
  }

  const files = justGone.length > 0 ? await vault.scan("") : arrived;
  const open = new Map(isFirst ? [] : [...files].filter(([path]) => !isCovered(path)));
  const { moves, added } = await searchFor(options, record, open, justGone.length > 0);
  for (const { from, to } of moves.filter((move) => move.from.isGone)) {
    const file = record.files[from.path]!;
    if ([...added.keys()].some((place) => covers(place, to))) file.isFollowed = true;
    else if (!file.isOpened) Object.assign(file, { isOpened: true, until: startedAt + MOVING_MS });
  }
  if (added.size > 0) await options.onMoved(added, record.commit);
  record.moved = [...new Set([...record.moved, ...added.values()])];
  const folders = new Set([...present.keys()].flatMap(foldersAbove).filter(isCovered));
  record.folders = Object.fromEntries([...folders].map((folder) => [folder, vault.folderIdentity(folder)]));

  if (JSON.stringify(record) === before && record.commit) return record;
  const commit = await vault.head();
  if (JSON.stringify(record) === before && !commit) return record;
  const saved = { ...record, at: startedAt, commit };
  try {
    vault.saveRecord(saved);
  } catch {
    // On a full or read-only disk, the next scan starts from the last saved record and reaches the same result.
  }
  return saved;
}

/** Looks up empty places in history, because they may have moved before this device first saw them. */
async function addFilesFromHistory<File extends SeenFile>(
  { vault, places }: SearchScope<File>,
  record: PlacesRecord,
  present: Map<VaultPath, File>,
): Promise<void> {
  const paths = [...present.keys(), ...Object.keys(record.files)];
  record.searched = record.searched.filter((place) => places.includes(place));
  for (const place of places.filter((each) => !record.searched.includes(each))) {
    record.searched.push(place);
    const past = paths.some((path) => covers(place, path)) ? undefined : await vault.filesInHistory(place);
    if (!past) continue;
    Object.assign(record.files, Object.fromEntries(past.files));
    if (record.at === 0 || past.at < record.at) Object.assign(record, { at: past.at, commit: past.commit });
  }
}
