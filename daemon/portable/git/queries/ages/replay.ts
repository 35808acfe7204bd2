import { recordEdit } from "../../../../core/ages/line-days.js";
import { MAX_NOTES_WRITTEN_AT_ONCE, type NoteHistory } from "../../../../core/ages/note-age.js";
import type { VaultPath } from "../../../../core/vault/paths.js";
import { Pace } from "../../../../kernel/pace.js";
import type { HistoryTable } from "./history-table.js";
import { type AgeSource, type DatedCommit, hasLines, type Version } from "./source.js";

/** The version that a note had before some commits, and then its last version of each day. */
type Versions = (Version & { day: number })[];

/** Git's ids for an empty file, in SHA-1 and SHA-256. Every new note starts as one. */
const EMPTY_BLOB = /^(?:e69de29bb2d1|473a0f4c3be8)/;

/** A path cannot start with a slash, so this name is no note's. */
const asDeleted = (blob: string) => `/${blob}`;

/**
 * Brings the histories of the notes up to date with some commits, and gives the paths that those touched. It reads no
 * text of a note that was only added or moved.
 */
export async function replay(
  source: AgeSource,
  table: HistoryTable,
  commits: DatedCommit[],
  isDated: (path: VaultPath) => boolean,
): Promise<Set<VaultPath>> {
  const [touched, edited, pace] = [new Set<VaultPath>(), new Map<NoteHistory, Versions>(), new Pace()];
  for (const { day, isAdoption, changes: all } of commits) {
    const changes = all.filter(({ path }) => isDated(path));
    const isSure = !isAdoption && changes.filter(({ isAdded }) => isAdded).length <= MAX_NOTES_WRITTEN_AT_ONCE;
    for (const { path, blob, renamedFrom } of changes) {
      touched.add(path);
      if (pace.isDue) await pace.pause();
      if (!blob) {
        // A note that comes back unchanged, by an undo or by a move in two commits, gets its age back.
        const deleted = table.take(path);
        if (deleted?.blob && !EMPTY_BLOB.test(deleted.blob)) table.set(asDeleted(deleted.blob), deleted);
        continue;
      }
      const here = table.get(path);
      const moved = renamedFrom ? table.take(renamedFrom) : here?.blob ? undefined : table.take(asDeleted(blob));
      if (renamedFrom) touched.add(renamedFrom);
      const history = moved ?? here ?? { day };
      table.set(path, history);
      history.day = Math.min(history.day, here?.day ?? day, day);
      if (!history.blob && isSure) history.isSure = true;
      if (history.blob && history.blob !== blob && hasLines(path)) {
        const versions = edited.get(history) ?? [{ path, blob: history.blob, day: 0 }];
        if (versions.at(-1)!.day === day) versions.pop();
        versions.push({ path, blob, day });
        edited.set(history, versions);
      }
      history.blob = blob;
    }
  }

  const texts = source.readVersions([...edited.values()].flat());
  for (const [history, versions] of edited) {
    let before: string[] | undefined;
    const days = (history.lines ??= {});
    for (const { day } of versions) {
      const after = (await texts.next()).value;
      if (before && after) await pace.run(recordEdit(days, before, after, day));
      before = after ?? before;
      if (pace.isDue) await pace.pause();
    }
  }
  return touched;
}
