import type { Commit } from "../../../kernel/ports/history.js";
import { describeCommit } from "../queries/commit-message.js";
import type { BuiltInRepository } from "../repository.js";
import { isAncestor, type LogQuery, type SyncGraph } from "./sync-graph.js";

/** Whether the file or folder differs from each of the commit's parents. A first commit is compared with nothing. */
async function differences({ graph, objects }: BuiltInRepository, commit: string, path: string): Promise<boolean[]> {
  const idIn = async (each: string | undefined) => each && (await graph.entryAt(each, path))?.id;
  const [{ parents }, id] = [await objects.readCommit(commit), await idIn(commit)];
  return Promise.all((parents.length > 0 ? parents : [undefined]).map(async (parent) => (await idIn(parent)) !== id));
}

/** The commits that match, newest first. Their paths are left empty, because those take much longer to read. */
export async function findCommits(repository: BuiltInRepository, query: LogQuery): Promise<Commit[]> {
  const { from, until, path, merges, action, limit = Infinity } = query;
  const edges = await repository.shallow.read();
  const found: Commit[] = [];
  for (const hash of (await repository.graph.commitsBetween(until, from)).toReversed()) {
    const stored = await repository.objects.readCommit(hash);
    const commit = describeCommit(hash, stored, []);
    if ((merges && (merges === "only") !== stored.parents.length > 1) || (action && commit.action !== action)) continue;
    // The edge of a shallow history only seems to have written every file.
    if (path !== undefined && (edges.has(hash) || (await differences(repository, hash, path)).includes(false))) {
      continue;
    }
    if (found.push(commit) >= limit) break;
  }
  return found;
}

/** History as the built-in git reads and writes it. */
export function builtInSyncGraph(repository: BuiltInRepository): SyncGraph {
  const { graph, objects, refs } = repository;
  return {
    ...graph,
    async log(query) {
      const commits = await findCommits(repository, query);
      const steps = await graph.stepsOf(
        commits.map(({ hash }) => hash),
        "plain",
      );
      return commits.map((commit, at) => ({
        ...commit,
        paths: [...steps[at]!.paths.keys()].map((path) => path.normalize("NFC")),
      }));
    },
    async parentsOf(commits) {
      const parents = new Map<string, string[]>();
      for (const commit of commits) parents.set(commit, (await objects.readCommit(commit)).parents);
      return parents;
    },
    async refsContaining(commit) {
      const holders = [];
      for (const [name, tip] of await refs.all()) {
        if (name.startsWith("refs/") && (await isAncestor(graph, commit, tip))) holders.push(name);
      }
      return holders;
    },
    async anyCommitTouches(folder, from, to) {
      for (const commit of (await graph.commitsBetween(from, to)).toReversed()) {
        if ((await differences(repository, commit, folder)).includes(true)) return true;
      }
      return false;
    },
    async fileIn(commit, path) {
      const entry = (await graph.entriesIn(commit, path)).get(path);
      return entry && (await objects.readBlobs([entry.id])).get(entry.id);
    },
    // It runs no filters, so a file that one encrypts is never merged as text, and its name is no secret.
    encryptedAmong: () => Promise.resolve([]),
  };
}
