import { type Blobs, type Entry, SUBMODULE_MODE } from "../../../core/merge/tree.js";
import type { Layout } from "../../../core/vault/layout.js";
import { newChangeId } from "../../../kernel/writes/pending-changes.js";
import type { CommitGraph, NewCommit } from "../graph.js";
import { messageFor } from "../trailers.js";
import type { SyncGraph } from "./sync-graph.js";

/** Holds the blobs that a merge reads and creates. New blobs reach git only with their commit. */
export class MergeBlobs implements Blobs {
  readonly made = new Map<string, Uint8Array>();
  private readonly loaded = new Map<string, Uint8Array>();
  /** The ids of filtered objects, by the ids that their plain contents would have. */
  private readonly filtered = new Map<string, string>();

  constructor(
    private readonly graph: Pick<CommitGraph, "readObjects">,
    private readonly idOf: (bytes: Uint8Array) => string,
  ) {}

  async load(entries: (Entry | undefined)[]): Promise<void> {
    const isSubmodule = (entry: Entry) => entry.mode === SUBMODULE_MODE;
    const missing = entries.flatMap((entry) =>
      entry && !isSubmodule(entry) && !this.loaded.has(entry.id) ? entry : [],
    );
    const stored = await this.graph.readObjects([...new Set(missing.map(({ id }) => id))]);
    const decrypted = await this.decrypt?.(missing);
    for (const [id, bytes] of stored) {
      const plain = decrypted?.get(id);
      this.loaded.set(id, plain ?? bytes);
      if (plain) this.filtered.set(this.idOf(plain), id);
    }
  }

  bytes(entry: Entry | undefined): Uint8Array {
    const bytes = entry ? this.loaded.get(entry.id) : new Uint8Array();
    if (!bytes) throw new Error(`The content ${entry?.id} was used before it was loaded.`);
    return bytes;
  }

  store(bytes: Uint8Array): string {
    const id = this.idOf(bytes);
    const known = this.filtered.get(id);
    if (known) return known;
    if (!this.loaded.has(id)) this.made.set(id, bytes);
    this.loaded.set(id, bytes);
    return id;
  }

  /** The plain content of those entries that a filter encrypts, by id. Only the git program runs filters. */
  protected decrypt?(entries: Entry[]): Promise<Map<string, Uint8Array>>;

  /** Returns the commits with each new blob encrypted, if its path has an encrypting filter. */
  encrypt?(commits: NewCommit[]): Promise<NewCommit[]>;
}

/** Shared by the steps of a sync that make commits. None of those steps changes a file or a branch. */
export interface MergeContext {
  graph: SyncGraph;
  blobs: MergeBlobs;
  layout: Layout;
  device: string;
}

export function syncCommitMessage({ device }: MergeContext, summary: string, action = "sync"): string {
  return messageFor({ id: newChangeId(), summary, actor: "notewell", device, action });
}

/** Writes a chain of commits on `parent`, and returns the last. */
export async function writeCommits(
  { graph, blobs }: MergeContext,
  parent: string | undefined,
  planned: NewCommit[],
): Promise<string> {
  if (parent && planned.length === 0) return parent;
  const commits = (await blobs.encrypt?.(planned)) ?? planned;
  const used = new Set(commits.flatMap(({ edits }) => [...edits.values()].map((entry) => entry?.id)));
  return graph.writeCommits(parent, commits, new Map([...blobs.made].filter(([id]) => used.has(id))));
}
