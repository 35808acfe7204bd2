import { LIMITS, MEGABYTE } from "../../../core/limits.js";
import { linesOfVersion, type Version } from "../../../portable/git/queries/ages/source.js";
import { readObjects } from "../read-objects.js";
import type { Repository } from "../repository.js";

/** A partial clone would otherwise fetch each missing version from its remote. The second is for git before 2.45. */
export const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

const BATCH_BYTES = 8 * MEGABYTE;

/** The note that is being typed in is compared with one version at each save, and starting git would delay recall. */
const lastRead = new WeakMap<Repository, { blob: string; lines: string[] }>();

/**
 * Gives the lines of each version, in order, with one run of git for several megabytes. A version that is missing, too
 * large or encrypted gives undefined.
 */
export async function* readVersions(
  repository: Repository,
  versions: Version[],
): AsyncGenerator<string[] | undefined, void> {
  if (versions.length === 0) return;
  const known = lastRead.get(repository);
  if (versions.length === 1 && known?.blob === versions[0]!.blob) {
    yield known.lines;
    return;
  }
  const git = repository.git.with(repository.top, OFFLINE);
  const input = versions.map(({ blob }) => `${blob}\n`).join("");
  const listed = (await git.textIfAny(["cat-file", "--batch-check=%(objectsize)"], { input }))?.split("\n") ?? [];
  const sizes = versions.map((_, at) => (Number(listed[at]) <= LIMITS.noteBytes ? Number(listed[at]) : undefined));
  for (let start = 0, end = 0; start < versions.length; start = end) {
    for (let bytes = 0; end < versions.length && bytes < BATCH_BYTES; end++) bytes += sizes[end] ?? 0;
    const batch = versions.slice(start, end);
    const ids = batch.flatMap(({ blob }, at) => (sizes[start + at] === undefined ? [] : blob));
    const objects = await readObjects({ git }, [...new Set(ids)]);
    for (const { path, blob } of batch) {
      const lines = linesOfVersion(path, objects.get(blob));
      if (lines) lastRead.set(repository, { blob, lines });
      yield lines;
    }
  }
}
