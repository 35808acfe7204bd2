import { ancestorsOf } from "../objects/ancestry.js";
import type { BuiltInRepository } from "../repository.js";
import type { BlobFetcher } from "./blobs.js";
import { cutShort, RemoteFailure } from "./failure.js";
import { commitsHeld, readFetched, saveFetched } from "./fetched.js";
import type { PackReply, PackRequest, UploadPack } from "./upload-pack.js";
import { walkTree } from "./walk.js";

export const FIRST_DEPTH = 50;
const NO_BLOBS = "blob:none";

/** Fetches commits with their trees, and keeps the edges of a shallow history. */
export class CommitFetcher {
  constructor(
    private readonly repository: BuiltInRepository,
    private readonly server: UploadPack,
    private readonly blobs: BlobFetcher,
    private readonly isComplete: boolean,
    private readonly requireFiltersOrConsent: () => Promise<void>,
  ) {}

  async fetch(tip: string): Promise<void> {
    const last = await readFetched(this.repository);
    if (tip === last.tip) return;
    const haves = await commitsHeld(this.repository, last);
    let { root } = last;
    if (!haves.includes(tip)) {
      await this.requireFiltersOrConsent();
      // A server that hears of no shallow commit packs from its bitmaps, and then sends a changed folder's whole list.
      // It is true of a first commit that we hold none of its parents.
      const edges = await this.edges();
      const shallows = edges.length === 0 && root && !this.isComplete ? [root] : edges;
      const request = { wants: [tip], haves, shallows, filter: NO_BLOBS, isThin: true };
      await this.keep([tip], await (this.isComplete ? this.server.pack(request) : this.recentPack(request)));
    }
    if (!root && !this.isComplete && (await this.edges()).length === 0) {
      root = (await this.repository.graph.commitsBetween(undefined, tip))[0];
    }
    await saveFetched(this.repository, { tip, previous: last.tip, root });
  }

  async deepen(tip: string, depth: number): Promise<boolean> {
    const shallows = await this.edges();
    if (shallows.length === 0) return false;
    await this.requireFiltersOrConsent();
    const request = { haves: [tip, ...shallows], shallows, filter: NO_BLOBS };
    // The edges are asked for by name, because a newer git deepens only those that lie behind what is wanted.
    const reply = await this.server.pack({ ...request, wants: shallows, depth: depth + 1 }).catch((error: unknown) => {
      if (!(error instanceof RemoteFailure && error.kind === "refused")) throw error;
      // The server has dropped one of them, with a history that was replaced.
      return this.server.pack({ ...request, wants: [tip], depth, isRelative: true });
    });
    await this.keep([], reply);
    return reply.unshallow.some((id) => shallows.includes(id));
  }

  /** All that is new, or only the newest commits of a history that is new to this device or has been replaced. */
  private async recentPack(request: PackRequest): Promise<PackReply> {
    const depth = (await this.server.hasFilters()) ? FIRST_DEPTH : 1;
    return (await this.server.packIfRelated(request)) ?? this.server.pack({ ...request, depth });
  }

  /** An edge is recorded before its commit is stored, so a fetch that was cut short can leave one that must go. */
  private async edges(): Promise<string[]> {
    const { shallow, objects } = this.repository;
    const edges = await shallow.read();
    const absent = await objects.missing([...edges]);
    for (const id of absent) edges.delete(id);
    if (absent.length > 0) await shallow.write(edges);
    return [...edges];
  }

  /** At each step, every stored commit either has its parents or is an edge. */
  private async keep(tips: string[], { pack, shallow: added, unshallow }: PackReply): Promise<void> {
    const { shallow, objects } = this.repository;
    const edges = await shallow.read();
    const arriving = await objects.missing(added);
    for (const id of arriving) edges.add(id);
    if (arriving.length > 0) await shallow.write(edges);
    const ids = new Set(await objects.addPack(pack));

    const opened = unshallow.filter((id) => edges.has(id));
    const texts = [...(await this.repository.graph.readObjects(opened)).values()];
    const starts = [...tips, ...texts.flatMap(parentsIn)];
    if ((await objects.missing(starts)).length > 0) throw cutShort();
    const commits = [...(await ancestorsOf(objects, starts, { has: (id) => !ids.has(id) })).values()];
    const named = commits.flatMap(({ tree, parents }) => [tree, ...parents]);
    if ((await objects.missing(named)).length > 0) throw cutShort();
    if (this.isComplete) {
      const blobs = new Map<string, string>();
      // A tree that is not in the pack belongs to a commit that this device holds in full.
      for (const { tree } of commits) {
        const walked = await walkTree(objects, tree, (id, isTree) => (isTree ? ids.delete(id) : !blobs.has(id)));
        for (const [id, name] of walked.blobs) blobs.set(id, name);
      }
      await this.blobs.byId(blobs);
    }
    for (const id of opened) edges.delete(id);
    if (opened.length > 0) await shallow.write(edges);
  }
}

/** `readCommit` hides the parents of an edge. */
function parentsIn(commit: Uint8Array): string[] {
  const [headers = ""] = new TextDecoder().decode(commit).split("\n\n");
  return [...headers.matchAll(/^parent (\w+)$/gm)].map(([, id]) => id!);
}
