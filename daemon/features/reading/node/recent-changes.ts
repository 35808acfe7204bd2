import { localDate } from "../../../core/notes/dates.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import { statOf } from "../../../node/disk/files.js";
import { readCommits } from "../../../node/git/ages/commits.js";
import { OFFLINE } from "../../../node/git/ages/versions.js";
import type { Repository } from "../../../node/git/repository.js";
import { statusOf } from "../../../node/git/status.js";
import type { RecentChanges } from "../platform.js";
import { type DatedChange, recentChanges, UNCOMMITTED } from "../portable/recent-changes.js";

export async function changesSince(
  repository: Repository | undefined,
  since: string,
  isWanted: (path: VaultPath) => boolean,
): Promise<RecentChanges> {
  const head = await repository?.head();
  if (!repository || !head) return recentChanges([], [], since, isWanted);

  // Git filters by the time of committing, which a sync renews, so the author's day is checked too.
  const args = ["rev-list", "--reverse", "--author-date-order", "--no-merges", `--since=${since}T00:00`, head, "--"];
  const ids = (await repository.git.text(args)).split("\n").filter(Boolean);
  const commits = ids.length > 0 ? await readCommits(repository, ids, false) : [];
  return recentChanges(commits, await uncommittedSince(repository, head, since, isWanted), since, isWanted);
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
