import { originalOf } from "../../../core/vault/conflict-copy.js";
import type { Commit } from "../../../kernel/ports/history.js";
import { REOPENED } from "./opposite-choices.js";
import type { SyncGraph } from "./sync-graph.js";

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
export async function sidesOfConflict(
  graph: SyncGraph,
  head: string,
  thisDevice: string,
  path: string,
): Promise<Sides> {
  const note = originalOf(path);
  const sideOf = (commit: Commit | undefined) =>
    // A commit by another git client has only its author's name.
    commit && { device: commit.device ?? commit.actor, isThisDevice: commit.device === thisDevice, date: commit.date };
  const writersOf = async (from: string | undefined) =>
    from
      ? (await graph.log({ from, path: note, merges: "none", limit: 20 })).filter(({ action }) => action !== "sync")
      : [];
  const parentsOf = async ({ hash }: Commit) => {
    const [first, second] = (await graph.parentsOf([hash])).get(hash) ?? [];
    return Promise.all([writersOf(first), writersOf(second)]);
  };

  if (note === path) {
    const [merge] = await graph.log({ from: head, path: note, merges: "only", limit: 1 });
    const [upper, lower] = merge ? await parentsOf(merge) : [];
    return { first: sideOf(upper?.[0]), second: sideOf(lower?.[0]) };
  }
  const [added] = await graph.log({ from: head, path, limit: 1 });
  if (!added) return {};
  if (added.summary === REOPENED) {
    const choices = await graph.log({ from: added.hash, action: "resolve", limit: 50 });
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
