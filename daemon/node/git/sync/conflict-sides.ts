import { originalOf } from "../../../core/vault/conflict-copy.js";
import type { Commit } from "../../../kernel/ports/history.js";
import { changesIn } from "../history.js";
import type { Repository } from "../repository.js";
import { TRAILERS } from "../../../portable/git/trailers.js";
import { REOPENED } from "./opposite-choices.js";

interface Side {
  device: string;
  isThisDevice: boolean;
  date: string;
}

interface Sides {
  first?: Side | undefined;
  second?: Side | undefined;
  isReopened?: boolean;
}

/** Which device wrote each text of a conflict, and when, as far as history tells. */
export async function sidesOfConflict(repository: Repository, thisDevice: string, path: string): Promise<Sides> {
  const note = originalOf(path);
  const sideOf = (commit: Commit | undefined) =>
    // A commit by another git client has only its author's name.
    commit && { device: commit.device ?? commit.actor, isThisDevice: commit.device === thisDevice, date: commit.date };
  const writersOf = async (revision: string) =>
    (await changesIn(repository, ["-n20", "--no-merges", "--ignore-missing", revision], [note])).filter(
      ({ action }) => action !== "sync",
    );
  const parentsOf = async ({ hash }: Commit) => Promise.all([writersOf(`${hash}^1`), writersOf(`${hash}^2`)]);

  if (note === path) {
    const [merge] = await changesIn(repository, ["-n1", "--merges", "HEAD"], [note]);
    const [upper, lower] = merge ? await parentsOf(merge) : [];
    return { first: sideOf(upper?.[0]), second: sideOf(lower?.[0]) };
  }
  const [added] = await changesIn(repository, ["-n1", "HEAD"], [path]);
  if (!added) return {};
  if (added.summary === REOPENED) {
    const choices = await changesIn(repository, [
      "-n50",
      "--basic-regexp",
      `--grep=^${TRAILERS.action}: resolve$`,
      added.hash,
    ]);
    const ofNote = choices.filter(({ paths }) => paths.some((each) => originalOf(each) === note));
    // The later choice may list no file, because its replay may have changed nothing.
    const [mine, other] = [
      choices.find(({ device }) => device === added.device),
      ofNote.find(({ device }) => device !== added.device),
    ];
    return { first: sideOf(other), second: sideOf(mine ?? added), isReopened: true };
  }
  const [before, merged] = await parentsOf(added);
  // A merge has our commits as its first parent. A replayed commit keeps its own device and time.
  if (merged.length > 0) return { first: sideOf(merged[0]), second: sideOf(before[0]) };
  return { first: sideOf(before.find(({ device }) => device !== added.device) ?? before[0]), second: sideOf(added) };
}
