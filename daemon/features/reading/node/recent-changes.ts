import { MAX_NOTES_WRITTEN_AT_ONCE } from "../../../core/ages/note-age.js";
import { dateOfDay, localDate } from "../../../core/notes/dates.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import { statOf } from "../../../node/disk/files.js";
import { type FileChange, readCommits } from "../../../node/git/ages/commits.js";
import { OFFLINE } from "../../../node/git/ages/versions.js";
import type { Repository } from "../../../node/git/repository.js";
import { statusOf } from "../../../node/git/status.js";
import type { RecentChanges } from "../platform.js";

/** Only a program edits more notes than this at once. */
const MAX_NOTES_EDITED_AT_ONCE = 200;
/** These changes of Notewell's bring in words that were written at another time. */
const NOT_WRITING = ["adopt", "setup", "import", "import-highlights", "undo", "restore"];
/** Stands for the id of a text that is not committed yet. */
const UNCOMMITTED = "uncommitted";

type DatedChange = FileChange & { date: string };

export async function changesSince(
  repository: Repository | undefined,
  since: string,
  isWanted: (path: VaultPath) => boolean,
): Promise<RecentChanges> {
  const found: RecentChanges = { edited: new Map(), imported: new Set(), deleted: [] };
  const head = await repository?.head();
  if (!repository || !head) return found;

  // Git filters by the time of committing, which a sync renews, so the author's day is checked below.
  const args = ["rev-list", "--reverse", "--author-date-order", "--no-merges", `--since=${since}T00:00`, head, "--"];
  const ids = (await repository.git.text(args)).split("\n").filter(Boolean);
  for (const { day, parentCount, action, changes } of ids.length > 0 ? await readCommits(repository, ids, false) : []) {
    const date = dateOfDay(day);
    const dated = changes.filter(({ path }) => isWanted(path)).map((change) => ({ ...change, date }));
    record(found, dated, date >= since && parentCount > 0 && !NOT_WRITING.includes(action));
  }
  record(found, await uncommittedSince(repository, head, since, isWanted), true);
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

/** The changes that are not committed yet, dated by their files' times. */
async function uncommittedSince(
  repository: Repository,
  head: string,
  since: string,
  isWanted: (path: VaultPath) => boolean,
): Promise<DatedChange[]> {
  const files = (await statusOf(repository)).changed.flatMap(({ path: stored, file, isDeleted }) => {
    const path = stored.normalize("NFC");
    if (!isWanted(path) || path.includes("\n")) return [];
    const date = isDeleted ? since : localDate(new Date(statOf(file.toString())?.mtimeMs ?? 0));
    return date >= since ? { stored, path, date, isDeleted } : [];
  });
  if (files.length === 0) return [];
  const input = files.map(({ stored }) => `${head}:${repository.prefix}${stored}\n`).join("");
  const listed = await repository.git.textIfAny(["cat-file", "--batch-check=%(objectname)"], { input, env: OFFLINE });
  if (listed === undefined) return [];
  const ids = listed.split("\n");
  return files.map(({ path, date, isDeleted }, at) => {
    const oldBlob = /^[\da-f]+$/.exec(ids[at] ?? "")?.[0];
    return { path, date, isAdded: !oldBlob, ...(oldBlob && { oldBlob }), ...(!isDeleted && { blob: UNCOMMITTED }) };
  });
}
