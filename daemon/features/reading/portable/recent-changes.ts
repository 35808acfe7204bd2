import { MAX_NOTES_WRITTEN_AT_ONCE } from "../../../core/ages/note-age.js";
import { dateOfDay } from "../../../core/notes/dates.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { DatedCommit, FileChange } from "../../../portable/git/queries/ages/source.js";
import type { RecentChanges } from "../platform.js";

/** Only a program edits more notes than this at once. */
const MAX_NOTES_EDITED_AT_ONCE = 200;
/** These changes of Notewell's bring in words that were written at another time. */
const NOT_WRITING = ["adopt", "setup", "import", "import-highlights", "undo", "restore"];
/** Stands for the id of a text that is not committed yet. */
export const UNCOMMITTED = "uncommitted";

export type DatedChange = FileChange & { date: string };

/** Sums up some commits, oldest first, and then the changes that are not committed yet. */
export function recentChanges(
  commits: DatedCommit[],
  uncommitted: DatedChange[],
  since: string,
  isWanted: (path: VaultPath) => boolean,
): RecentChanges {
  const found: RecentChanges = { edited: new Map(), imported: new Set(), deleted: [] };
  for (const { day, parentCount, action, changes } of commits) {
    const date = dateOfDay(day);
    const dated = changes.filter(({ path }) => isWanted(path)).map((change) => ({ ...change, date }));
    record(found, dated, date >= since && parentCount > 0 && !NOT_WRITING.includes(action));
  }
  record(found, uncommitted, true);
  return found;
}

/** Adds one commit's changes. A commit that is not writing may still move or delete a note that was written in. */
function record({ edited, imported, deleted }: RecentChanges, changes: DatedChange[], isWriting: boolean): void {
  const isEdit = ({ blob, oldBlob }: FileChange) => blob !== undefined && oldBlob !== undefined && blob !== oldBlob;
  const isImport = !isWriting || changes.filter(({ isAdded }) => isAdded).length > MAX_NOTES_WRITTEN_AT_ONCE;
  const isCleanUp = !isWriting || changes.filter(isEdit).length > MAX_NOTES_EDITED_AT_ONCE;
  const mayBeMerged = changes.filter(({ blob }) => !blob).length <= MAX_NOTES_EDITED_AT_ONCE;
  for (const change of changes) {
    const { path, blob, oldBlob, renamedFrom: oldPath = path, isAdded, date } = change;
    const [earlier, wasImported] = [edited.get(oldPath), imported.delete(oldPath)];
    const before = earlier ? earlier.before : oldBlob === undefined ? undefined : { path, blob: oldBlob };
    edited.delete(oldPath);
    if (!blob) {
      if (before && mayBeMerged) deleted.push(before);
      continue;
    }
    if (wasImported || (isAdded && isImport)) imported.add(path);
    if (isAdded ? !isImport : isEdit(change) && !isCleanUp) edited.set(path, { date, before });
    else if (earlier) edited.set(path, earlier);
  }
}
