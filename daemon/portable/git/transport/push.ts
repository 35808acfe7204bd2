import { PLAIN_MODE } from "../../../core/merge/tree.js";
import type { BuiltInRepository } from "../repository.js";
import { BATCH_BYTES, isText } from "./batches.js";
import { moved, RemoteFailure } from "./failure.js";
import type { ReceivePack } from "./receive-pack.js";
import { walkTree } from "./walk.js";

const UPLOADS = "refs/notewell/upload-";
const ENTRY_BYTES = 28;
const TEXTS_READ_AT_ONCE = 100;

/**
 * One push, in pieces of bounded size. A long history goes up a few commits at a time. One commit with many files has
 * its blobs sent ahead, on a ref that is no branch and is deleted afterwards.
 */
export class Push {
  private readonly waiting = { others: [] as string[], otherBytes: 0, blobs: [] as string[], blobBytes: 0 };
  /** What the remote has, or will have once the waiting objects are sent. */
  private readonly known = new Set<string>();
  private uploadRef: string | undefined = UPLOADS + Math.random().toString(36).slice(2);

  constructor(
    private readonly repository: BuiltInRepository,
    private readonly server: ReceivePack,
    private readonly branch: string,
  ) {}

  async run(commit: string): Promise<void> {
    const { objects, graph, shallow } = this.repository;
    const tip = this.server.refs.get(this.branch);
    if (tip === commit) return;
    // A server takes any update whose old value is right, so it is up to us never to force.
    if (tip && ((await objects.missing([tip])).length > 0 || (await graph.mergeBase(tip, commit)) !== tip)) {
      throw moved();
    }
    if (tip) await this.unknownIn((await objects.readCommit(tip)).tree);
    const edges = await shallow.read();
    const shallows: string[] = [];
    const ends = new Set(tip ? [tip] : []);
    try {
      for (const id of await graph.commitsBetween(tip, commit)) {
        const { tree, parents } = await objects.readCommit(id);
        await this.add(id, tree);
        if (edges.has(id)) shallows.push(id);
        for (const parent of parents) ends.delete(parent);
        // The branch may stop only at a commit that holds the remote's tip and everything that was sent.
        const isStop = ends.add(id).size === 1 && this.waiting.otherBytes + this.waiting.blobBytes >= BATCH_BYTES;
        if (isStop || id === commit) await this.sendWaiting(id, shallows);
      }
    } finally {
      // Those of a push that was killed go too. Another device's push that loses its ref by this starts again.
      for (const ref of [...this.server.refs.keys()].filter((name) => name.startsWith(UPLOADS))) {
        await this.server.update(ref, undefined).catch(() => undefined);
      }
    }
  }

  private async unknownIn(tree: string) {
    const walked = await walkTree(this.repository.objects, tree, (id) => !this.known.has(id));
    for (const id of [...walked.trees.keys(), ...walked.blobs.keys()]) this.known.add(id);
    return walked;
  }

  private async add(commit: string, tree: string): Promise<void> {
    const { objects } = this.repository;
    const { waiting } = this;
    const { trees, blobs } = await this.unknownIn(tree);
    waiting.others.push(commit, ...trees.keys());
    for (const entries of trees.values()) {
      for (const { name } of entries) waiting.otherBytes += name.length + ENTRY_BYTES;
    }
    // A blob that is not here came from the remote, and was never fetched.
    for (const id of await objects.missing([...blobs.keys()])) blobs.delete(id);
    const texts = [...blobs.keys()].filter((id) => isText(blobs.get(id)!));
    const groups = [...blobs.keys()].filter((id) => !isText(blobs.get(id)!)).map((id) => [id]);
    while (texts.length > 0) groups.push(texts.splice(0, TEXTS_READ_AT_ONCE));
    for (const group of groups) {
      for (const [id, { length }] of await objects.readBlobs(group)) {
        if (waiting.blobBytes > 0 && waiting.blobBytes + length > BATCH_BYTES) await this.sendBlobsAhead();
        waiting.blobs.push(id);
        waiting.blobBytes += length;
      }
    }
  }

  private async sendBlobsAhead(): Promise<void> {
    const { graph, objects } = this.repository;
    const { waiting, uploadRef } = this;
    if (!uploadRef) return;
    const edits = new Map(waiting.blobs.map((id) => [id, { id, mode: PLAIN_MODE }]));
    const part = { message: "Upload files\n", edits, firstParent: this.server.refs.get(uploadRef) };
    const commit = await graph.writeCommits(undefined, [part], new Map());
    const pack = await objects.packOf([commit, (await objects.readCommit(commit)).tree, ...waiting.blobs]);
    try {
      await this.server.update(uploadRef, commit, pack);
      Object.assign(waiting, { blobs: [], blobBytes: 0 });
    } catch (error) {
      if (!(error instanceof RemoteFailure) || !["refused", "sign-in"].includes(error.kind)) throw error;
      // The server allows only branches, so the commit goes in one piece.
      this.uploadRef = undefined;
    }
  }

  private async sendWaiting(commit: string, shallows: string[]): Promise<void> {
    const { waiting } = this;
    const pack = await this.repository.objects.packOf([...waiting.others, ...waiting.blobs]);
    await this.server.update(this.branch, commit, pack, shallows);
    Object.assign(waiting, { others: [], otherBytes: 0, blobs: [], blobBytes: 0 });
  }
}
