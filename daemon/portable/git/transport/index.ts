import { BlobFetcher } from "./blobs.js";
import { CommitFetcher, FIRST_DEPTH } from "./commits.js";
import { estimateBytes } from "./estimate.js";
import { UnfilteredServer } from "./failure.js";
import { readFetched } from "./fetched.js";
import { GitHttp } from "./http.js";
import { Push } from "./push.js";
import { ReceivePack } from "./receive-pack.js";
import type { Remote, RemoteOptions } from "./remote.js";
import { UploadPack } from "./upload-pack.js";

export { httpAddressOf, requireAddressToSave, requireHttpAddress } from "./address.js";
export { RemoteFailure, type RemoteFailureKind, UnfilteredServer } from "./failure.js";
export { LARGE_BLOB_BYTES, type Remote, type RemoteOptions, type RemoteRefs } from "./remote.js";

/** Two histories that have not met this far back are taken for unrelated, so that a phone never ends with a full clone. */
const MAX_DEEPENING = 1600;

/** Sends nothing yet. It throws a `RemoteFailure` for an address that is not a web address. */
export function openRemote(options: RemoteOptions): Remote {
  const { repository } = options;
  const isComplete = options.holds === "complete";
  const http = new GitHttp(options);
  const server = new UploadPack(http);
  const blobs = new BlobFetcher(repository, server, requireFiltersOrConsent);
  const commits = new CommitFetcher(repository, server, blobs, isComplete, requireFiltersOrConsent);

  async function requireFiltersOrConsent(): Promise<void> {
    if (isComplete || options.allowsUnfiltered || (await server.hasFilters())) return;
    throw new UnfilteredServer(await estimateBytes(http));
  }

  const remote: Remote = {
    get bytesFetched() {
      return http.bytesFetched;
    },

    listRefs: () => server.listRefs(),

    async branchFor(wanted) {
      const { branches, defaultBranch } = await server.listRefs();
      return !branches.has(wanted) && defaultBranch && branches.has(defaultBranch) ? defaultBranch : wanted;
    },

    async fetch(branch) {
      const tip = (await server.listRefs()).branches.get(branch);
      if (tip) await commits.fetch(tip);
      return tip;
    },

    async findMergeBase(local, tip) {
      const { graph, shallow } = repository;
      for (let depth = FIRST_DEPTH; ; depth *= 2) {
        const base = await graph.mergeBase(local, tip);
        if (base || depth > MAX_DEEPENING) return base;
        // A fetch would have found a base among commits that this device holds, so only one beyond its own edge is left.
        const edges = await shallow.read();
        const isCut = (await graph.commitsBetween(undefined, local)).some((id) => edges.has(id));
        if (!isCut || !(await remote.deepen(tip, depth))) return undefined;
      }
    },

    deepen: (tip, depth) => commits.deepen(tip, depth),

    fetchBlobs: (ids) => blobs.byId(new Map(ids.map((id) => [id, ""]))),

    async fetchSmallBlobs(commit, { ids, since } = {}) {
      const { tip, previous } = await readFetched(repository);
      return blobs.small(commit, ids, since ?? (tip === commit ? previous : undefined));
    },

    push: async (branch, commit) => new Push(repository, await ReceivePack.open(http), branch).run(commit),
  };
  if (!isComplete) repository.objects.fetchMissing = (ids) => remote.fetchBlobs(ids);
  return remote;
}
