import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { RecentArrivals, recordedArrival } from "../../../portable/git/sync/recent-arrivals.js";
import { readJsonIfValid, statOf, writeAtomically } from "../../disk/files.js";
import { plainForm } from "../filters.js";
import type { Repository } from "../repository.js";

/** The watch for stale saves, on the disk and the git program. */
export function recentArrivals(repository: Repository): RecentArrivals {
  const file = join(repository.stateFolder, "arrivals.json");
  return new RecentArrivals({
    recorded: () => readJsonIfValid(file, z.array(recordedArrival)) ?? [],
    record: (arrivals) => writeAtomically(file, JSON.stringify(arrivals)),
    stat(path) {
      const { ino, size, mtimeMs } = statOf(join(repository.top, path)) ?? {};
      return Promise.resolve({ stamp: `${ino} ${size} ${mtimeMs}`, size, savedAt: mtimeMs });
    },
    read: (path) => Promise.resolve(readFileSync(join(repository.top, path))),
    contentOf: (path, id) => plainForm(repository, path, id),
    lastChangeOf: (path) =>
      Promise.all(["HEAD^", "HEAD"].map((commit) => repository.git.textIfAny(["rev-parse", `${commit}:${path}`]))),
  });
}
