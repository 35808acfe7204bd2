import type { Catalog } from "../../core/index/catalog.js";
import type { VectorIndex } from "../../core/recall/vectors.js";
import type { Progress } from "../../core/schemas.js";

/** Counts the passages that have a vector. Every query needs the count, so it is redone only after a note changes. */
export class EmbeddingCount {
  private readonly revision: number;
  private done = 0;

  constructor(
    private readonly catalog: Catalog,
    private readonly vectors: VectorIndex | undefined,
  ) {
    this.revision = catalog.revision;
    for (const { files, columns, passageHashes } of catalog.segments) {
      // A label's hash is 0, and has no vector.
      passageHashes.forEach((hash, entry) => files[columns.owners[entry]!] && vectors?.has(hash) && this.done++);
    }
  }

  get progress(): Progress {
    return { task: "embedding", done: this.done, total: this.catalog.passageCount };
  }

  holdsFor(catalog: Catalog, vectors: VectorIndex | undefined): boolean {
    return catalog === this.catalog && catalog.revision === this.revision && vectors === this.vectors;
  }

  /** Passages with the same hash share one vector. */
  embedded(hash: number): void {
    this.done += this.catalog.notesHolding(hash).length;
  }
}
