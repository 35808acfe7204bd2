import { type Entry, isPlainFile } from "../../../core/merge/tree.js";
import { isWithin } from "../../../core/vault/paths.js";
import type { BuiltInHost } from "../host.js";
import { trailersOf } from "./commit-message.js";
import { Past } from "./past.js";
import { isFromElsewhere, isOwnWriting } from "./reflog.js";

// These decide what a skill may do unasked, so in doubt they say no. In the scope `own-files` another program may
// bring files, and history cannot tell those from the user's own.

type Host = Pick<BuiltInHost, "repository" | "scope">;

/** True if the repository has no remote, and its reflog shows that nothing ever came from one. */
export async function hasNoOtherSource({ repository, scope }: Host): Promise<boolean> {
  if (scope === "own-files" || (await repository.config.subsections("remote")).length > 0) return false;
  if ((await repository.shallow.read()).size > 0) return false;
  const [head, moves] = await Promise.all([repository.head(), repository.refs.reflog()]);
  const isRecorded = !head || moves.some(({ commit }) => commit === head);
  return isRecorded && !moves.some(({ reason }) => isFromElsewhere(reason));
}

/**
 * For each commit of this clone's own that touches `places[0]`, its edits to files at or below any of the places. It
 * reads the reflog, because anyone who can push could forge a trailer, but only this clone writes the reflog.
 */
export async function* editsMadeHere({ repository, scope }: Host, places: string[]) {
  const { objects, graph, refs } = repository;
  const past = Past.of(repository);
  if (scope === "own-files" || !(await past.head())) return;
  const moves = (await refs.reflog()).filter(({ reason }) => isOwnWriting(reason, "")).reverse();
  const absent = new Set(await objects.missing(moves.map(({ commit }) => commit)));
  const idAt = async (commit: string | undefined) =>
    commit ? (await graph.entryAt(commit, places[0]!))?.id : undefined;
  for (const { commit: hash, reason } of moves) {
    // An edge would seem to have added every file, whoever wrote it.
    if (absent.has(hash) || past.isEdge(hash)) continue;
    const { parents, message } = await objects.readCommit(hash);
    if (parents.length > 1 || !isOwnWriting(reason, trailersOf(message).action ?? "")) continue;
    if ((await idAt(hash)) === (await idAt(parents[0]))) continue;
    const changes = [...(await past.changesOf(hash))].filter(([path]) => places.some((place) => isWithin(path, place)));
    const idOf = (entry: Entry | undefined) => (entry && isPlainFile(entry) ? [entry.id] : []);
    const blobs = await objects.readBlobs(
      changes.flatMap(([, { before, after }]) => [...idOf(before), ...idOf(after)]),
    );
    const bytesOf = (entry: Entry | undefined) => idOf(entry).map((id) => blobs.get(id))[0];
    yield changes.map(([path, { before, after }]) => ({ path, before: bytesOf(before), after: bytesOf(after) }));
  }
}
