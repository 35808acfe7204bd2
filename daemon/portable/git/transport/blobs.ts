import { FOLDER_MODE } from "../objects/tree-format.js";
import type { BuiltInRepository, TreeEntry } from "../repository.js";
import { inBatches } from "./batches.js";
import { cutShort } from "./failure.js";
import { LARGE_BLOB_BYTES } from "./remote.js";
import type { UploadPack } from "./upload-pack.js";
import { isBlob, walkTree } from "./walk.js";

/** Gets the blobs that a fetch with a filter left out. They are given from id to file name, where that is known. */
export class BlobFetcher {
  constructor(
    private readonly repository: BuiltInRepository,
    private readonly server: UploadPack,
    private readonly requireFiltersOrConsent: () => Promise<void>,
  ) {}

  async byId(blobs: Map<string, string>): Promise<void> {
    const { objects } = this.repository;
    await inBatches(await this.absent(blobs), async (wants) => {
      const { pack } = await this.server.pack({ wants });
      await objects.addPack(pack);
      if ((await objects.missing(wants)).length > 0) throw cutShort();
      return pack.length;
    });
  }

  /**
   * A blob that is asked for by id ignores the filter, and most hosts tell no sizes. So we ask for the commit with a
   * size limit, and claim to have everything in it but one batch of blobs. Those that do not come are large.
   */
  async small(commit: string, ids: string[] | undefined, since: string | undefined): Promise<Set<string>> {
    const { objects } = this.repository;
    let wanted = ids && new Set(await objects.missing(ids));
    if (wanted?.size === 0) return wanted;
    if (since && since !== commit && (await objects.missing([since])).length === 0) {
      await this.smallSince(commit, since, wanted);
      wanted &&= new Set(await objects.missing([...wanted]));
      if (wanted?.size === 0) return wanted;
    }
    // A blob that did not come so far may be small, and have been in the earlier commit under another name.
    const { tree } = await objects.readCommit(commit);
    const { trees, blobs } = await walkTree(objects, tree, (id, isTree) => isTree || (wanted?.has(id) ?? true));
    await inBatches(await this.absent(blobs), async (batch) => {
      const absent = new Set(await objects.missing(batch));
      return absent.size > 0 ? this.fetchUnderLimit(commit, allBut(absent, tree, trees), false) : 0;
    });
    return new Set(await objects.missing([...blobs.keys()]));
  }

  /** With the earlier commit to build on, a folder's list comes as a delta, however many notes it has. */
  private async smallSince(commit: string, since: string, wanted: Set<string> | undefined): Promise<void> {
    const { graph, objects } = this.repository;
    const changes = [...(await graph.changesBetween(since, commit)).paths].flatMap(([path, { before, after }]) =>
      after && isBlob(after) ? { name: path.slice(path.lastIndexOf("/") + 1), before, id: after.id } : [],
    );
    // A new version may come as a delta from the old one, so it is left for later if the old one is not here.
    const lacked = new Set(await objects.missing(changes.flatMap(({ before }) => before?.id ?? [])));
    const asked = changes.filter(({ id, before }) => (wanted?.has(id) ?? true) && !lacked.has(before?.id ?? ""));
    await inBatches(await this.absent(new Map(asked.map(({ id, name }) => [id, name]))), (batch) => {
      const inBatch = new Set(batch);
      return this.fetchUnderLimit(
        commit,
        [since, ...changes.map(({ id }) => id).filter((id) => !inBatch.has(id))],
        true,
      );
    });
  }

  private async fetchUnderLimit(commit: string, haves: string[], isThin: boolean): Promise<number> {
    await this.requireFiltersOrConsent();
    const filter = `blob:limit=${LARGE_BLOB_BYTES + 1}`;
    const { pack } = await this.server.pack({ wants: [commit], haves, depth: 1, filter, isThin });
    try {
      await this.repository.objects.addPack(pack);
      return pack.length;
    } catch (error) {
      // The server may have built a delta on some other blob that was never fetched.
      if (isThin) return this.fetchUnderLimit(commit, haves, false);
      throw error;
    }
  }

  private async absent(blobs: Map<string, string>): Promise<Map<string, string>> {
    const ids = await this.repository.objects.missing([...blobs.keys()]);
    return new Map(ids.map((id) => [id, blobs.get(id)!]));
  }
}

/** The fewest trees and blobs that cover everything under the root except the given blobs. */
function allBut(blobs: Set<string>, root: string, trees: Map<string, TreeEntry[]>): string[] {
  const others = new Set<string>();
  const answers = new Map<string, boolean>();
  function holdsAny(id: string): boolean {
    if (!answers.has(id)) {
      const entries = trees.get(id)!.filter((entry) => entry.mode === FOLDER_MODE || isBlob(entry));
      const without = entries.filter((entry) => !(isBlob(entry) ? blobs.has(entry.id) : holdsAny(entry.id)));
      answers.set(id, without.length < entries.length);
      if (without.length < entries.length) for (const entry of without) others.add(entry.id);
    }
    return answers.get(id)!;
  }
  holdsAny(root);
  return [...others];
}
