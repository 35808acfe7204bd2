import type { SyncGraph } from "../../../portable/git/sync/sync-graph.js";
import { TRAILERS } from "../../../portable/git/trailers.js";
import { committedFile } from "../blobs.js";
import { encryptedAmong } from "../filters.js";
import { changesIn } from "../history.js";
import { readObjects } from "../read-objects.js";
import type { Repository } from "../repository.js";
import { changesBetween, entriesIn, stepsOf } from "./trees.js";
import { writeCommits } from "./write-commits.js";

const rangeOf = (from: string | undefined, to: string) => [to, ...(from ? [`^${from}`] : [])];

/** History as the git program reads and writes it. */
export function gitGraph(repository: Repository): SyncGraph {
  const { git } = repository;
  const lines = async (args: string[], input?: string) =>
    (await git.text(args, input === undefined ? {} : { input })).split("\n").filter(Boolean);
  return {
    changesBetween: (from, to, detail) => changesBetween(repository, from, to, detail),
    stepsOf: (commits, detail) => stepsOf(repository, commits, detail),
    commitsBetween: (from, to) => lines(["rev-list", "--reverse", "--topo-order", ...rangeOf(from, to), "--"]),
    mergeBase: (a, b) => (a === b ? Promise.resolve(a) : git.textIfAny(["merge-base", a, b])),
    entriesIn: (commit, ...paths) => entriesIn(repository, commit, ...paths),
    readObjects: (ids) => readObjects(repository, ids),
    writeCommits: (parent, commits, blobs) => writeCommits(repository, parent, commits, blobs),
    log({ from, until, path, merges, action, limit }) {
      const options = [
        ...(limit ? [`-n${limit}`] : []),
        ...(merges ? [merges === "only" ? "--merges" : "--no-merges"] : []),
        ...(action ? ["--basic-regexp", `--grep=^${TRAILERS.action}: ${action}$`] : []),
      ];
      return changesIn(repository, [...options, ...rangeOf(until, from)], path === undefined ? [] : [path]);
    },
    async parentsOf(commits) {
      if (commits.length === 0) return new Map();
      const listed = await lines(["rev-list", "--no-walk", "--parents", "--stdin"], `${commits.join("\n")}\n`);
      return new Map(listed.map((line) => line.split(" ")).map(([commit, ...parents]) => [commit!, parents]));
    },
    refsContaining: (commit) => lines(["for-each-ref", "--format=%(refname)", "--contains", commit]),
    async anyCommitTouches(folder, from, to) {
      const args = ["--literal-pathspecs", "rev-list", "-1", "--full-history", ...rangeOf(from, to), "--", folder];
      return (await git.text(args)) !== "";
    },
    fileIn: (commit, path) => committedFile(repository, path, commit),
    encryptedAmong: (paths) => encryptedAmong(repository, paths),
  };
}
