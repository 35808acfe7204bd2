import { localDate } from "../../../core/notes/dates.js";
import type { VaultPath } from "../../../core/vault/paths.js";
import type { BuiltInHistory } from "../../../portable/git/history/index.js";
import type { BuiltInHost } from "../../../portable/git/host.js";
import { datedCommits, versionLines } from "../../../portable/git/queries/dated-commits.js";
import { Past } from "../../../portable/git/queries/past.js";
import type { ReadingPlatform } from "../platform.js";
import { type DatedChange, recentChanges, UNCOMMITTED } from "./recent-changes.js";

export function builtInReading(host: BuiltInHost, history: BuiltInHistory): ReadingPlatform {
  const { repository, workTree } = host;
  const past = Past.of(repository);

  /** The changes that are not committed yet, dated by their files' times. */
  async function uncommittedSince(head: string, since: string, isWanted: (path: VaultPath) => boolean) {
    const changes: DatedChange[] = [];
    for (const [name, kind] of await history.uncommitted()) {
      const path = name.normalize("NFC");
      if (!isWanted(path)) continue;
      const file = kind === "deleted" ? undefined : await workTree.stat(name).catch(() => undefined);
      const date = kind === "deleted" ? since : localDate(new Date(file?.modifiedMs ?? 0));
      if (date < since) continue;
      const oldBlob = kind === "added" ? undefined : (await repository.graph.entryAt(head, name))?.id;
      changes.push({ path, date, isAdded: !oldBlob, ...(oldBlob && { oldBlob }), ...(file && { blob: UNCOMMITTED }) });
    }
    return changes;
  }

  return {
    async changesSince(since, isWanted) {
      const head = await past.head();
      if (!head) return recentChanges([], [], since, isWanted);
      // This goes by the time of committing, which a sync renews, so the author's day is checked too.
      const start = new Date(`${since}T00:00`).getTime() / 1000;
      const ids = [];
      for await (const { hash, commit } of past.walk(head)) {
        if (commit.committedSeconds < start) break;
        if (commit.parents.length <= 1) ids.push(hash);
      }
      const commits = await datedCommits(host, ids.reverse(), false);
      return recentChanges(commits, await uncommittedSince(head, since, isWanted), since, isWanted);
    },

    async linesOf(versions) {
      const texts = [];
      for await (const lines of versionLines(repository, versions)) texts.push(lines);
      return texts;
    },
  };
}
