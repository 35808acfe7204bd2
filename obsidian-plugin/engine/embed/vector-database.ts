import { createStore, entries, promisifyRequest, type UseStore } from "idb-keyval";
import { type PackedVector, VectorIndex } from "../../../daemon/core/recall/vectors.js";
import type { EmbeddingModel } from "../../../daemon/kernel/ports/embedder.js";
import { type OpenVectorStore, TEXT_VERSION, type VectorStore } from "../../../daemon/kernel/ports/vector-store.js";

const BATCH_SIZE = 1024;
/** Each vector is saved alone as it is made. Reading a record is slow, so they are joined once there are this many. */
const MAX_LOOSE_RECORDS = 200;

interface Batch {
  model: string;
  hashes: number[];
  scales: number[];
  steps: Int8Array;
}

/** Reads the vectors of earlier runs now, because a store is opened and read without waiting. */
export async function vectorDatabase(name: string): Promise<OpenVectorStore> {
  const store = createStore(name, "vectors");
  const saved = await entries<string, Batch>(store).catch(() => []);
  return (model) =>
    new DatabaseVectors(
      store,
      model,
      saved.splice(0).map(([, batch]) => batch),
    );
}

/** One model's vectors in IndexedDB, and also in memory, since IndexedDB cannot be read in the middle of a search. */
class DatabaseVectors implements VectorStore {
  readonly vectors: VectorIndex;
  private readonly model: string;

  constructor(
    private readonly store: UseStore,
    { id, dimensions }: EmbeddingModel,
    saved: Batch[],
  ) {
    this.model = `${TEXT_VERSION}-${id}`;
    this.vectors = new VectorIndex(dimensions);
    const own = saved.filter(
      ({ model, hashes, steps }) => model === this.model && steps.length === hashes.length * dimensions,
    );
    for (const { hashes, scales, steps } of own) {
      hashes.forEach((hash, at) => {
        this.vectors.set(hash, { steps: steps.subarray(at * dimensions, (at + 1) * dimensions), scale: scales[at]! });
      });
    }
    if (own.length < saved.length || own.length > this.vectors.size / BATCH_SIZE + MAX_LOOSE_RECORDS) this.rewrite();
  }

  add(hash: number, vector: PackedVector): void {
    this.vectors.set(hash, vector);
    this.change((records) => records.put(this.batchOf([[hash, vector]]), `vector/${hash}`));
  }

  keepOnly(hashes: Set<number>): void {
    this.vectors.keepOnly(hashes);
    this.rewrite();
  }

  close(): void {
    // Each write was begun when its vector was added, and the database finishes it.
  }

  private rewrite(): void {
    const all = [...this.vectors.unsaved];
    this.change((records) => {
      records.clear();
      for (let at = 0; at < all.length; at += BATCH_SIZE) {
        records.put(this.batchOf(all.slice(at, at + BATCH_SIZE)), `batch/${at}`);
      }
    });
  }

  /** One transaction. If it fails, its passages are embedded again after the next start. */
  private change(write: (records: IDBObjectStore) => unknown): void {
    this.store("readwrite", (records) => {
      write(records);
      return promisifyRequest(records.transaction);
    }).catch(() => undefined);
  }

  private batchOf(vectors: [hash: number, vector: PackedVector][]): Batch {
    const { dimensions } = this.vectors;
    const steps = new Int8Array(vectors.length * dimensions);
    vectors.forEach(([, vector], at) => steps.set(vector.steps, at * dimensions));
    return {
      model: this.model,
      hashes: vectors.map(([hash]) => hash),
      scales: vectors.map(([, { scale }]) => scale),
      steps,
    };
  }
}
