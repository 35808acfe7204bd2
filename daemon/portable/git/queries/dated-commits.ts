import { dayOf } from "../../../core/index/format.js";
import { LIMITS } from "../../../core/limits.js";
import { Pace } from "../../../kernel/pace.js";
import type { BuiltInHost } from "../host.js";
import type { BuiltInRepository } from "../repository.js";
import { type DatedCommit, type FileChange, linesOfVersion, type Version } from "./ages/source.js";
import { changedFiles } from "./change-reader.js";
import { authorDate, trailersOf } from "./commit-message.js";

const VERSIONS_AT_ONCE = 50;

async function changesOf({ graph }: BuiltInRepository, hash: string, parents: string[]): Promise<FileChange[]> {
  const { paths } = await graph.changesBetween(parents[0], hash);
  if (parents.length > 1) {
    const others = await Promise.all(parents.slice(1).map((parent) => graph.changesBetween(parent, hash)));
    return [...paths]
      .filter(([path]) => others.every((other) => other.paths.has(path)))
      .map(([path, { after }]) => ({ path: path.normalize("NFC"), isAdded: false, ...(after && { blob: after.id }) }));
  }
  return (await changedFiles(graph, paths)).map(({ from, to, before, after }) => ({
    path: (to ?? from!).normalize("NFC"),
    isAdded: !before,
    ...(before && { oldBlob: before.id }),
    ...(from && to && from !== to && { renamedFrom: from.normalize("NFC") }),
    ...(after && { blob: after.id }),
  }));
}

/** What some commits did to the vault's files. For a merge, that is only what neither side had. */
export async function datedCommits({ repository, scope }: BuiltInHost, ids: string[], isShallow: boolean) {
  const [commits, pace] = [[] as DatedCommit[], new Pace()];
  for (const hash of ids) {
    const commit = await repository.objects.readCommit(hash);
    const { actor, action: stated = "" } = trailersOf(commit.message);
    // In this scope a note is first committed when Notewell is about to edit it, which says nothing of its age.
    const action = scope === "own-files" && actor === "user" ? "adopt" : stated;
    commits.push({
      day: dayOf(authorDate(commit).slice(0, 10)),
      isAdoption: action === "adopt" || (isShallow && commit.parents.length === 0),
      parentCount: commit.parents.length,
      action,
      changes: await changesOf(repository, hash, commit.parents),
    });
    if (pace.isDue) await pace.pause();
  }
  return commits;
}

/** Gives the lines of each version, in order, or undefined for one that is too large or is not on this device. */
export async function* versionLines({ objects }: BuiltInRepository, versions: Version[]) {
  const absent = new Set(await objects.missing(versions.map(({ blob }) => blob)));
  for (let start = 0; start < versions.length; start += VERSIONS_AT_ONCE) {
    const batch = versions.slice(start, start + VERSIONS_AT_ONCE);
    const blobs = await objects.readBlobs(batch.flatMap(({ blob }) => (absent.has(blob) ? [] : blob)));
    for (const { path, blob } of batch) {
      const bytes = blobs.get(blob);
      yield bytes && bytes.length <= LIMITS.noteBytes ? linesOfVersion(path, bytes) : undefined;
    }
  }
}
