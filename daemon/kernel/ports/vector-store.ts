import type { PackedVector, VectorIndex } from "../../core/recall/vectors.js";
import type { EmbeddingModel } from "./embedder.js";

/** Increase this when `textToEmbed` changes, because a passage's hash covers its source and not the embedded text. */
export const TEXT_VERSION = 1;

/**
 * One model's vectors, by passage hash. It is only a cache: a crash or damage loses some vectors but never gives a wrong
 * one, and a failed write does not throw.
 */
export interface VectorStore {
  readonly vectors: VectorIndex;
  add(hash: number, vector: PackedVector): void;
  keepOnly(hashes: Set<number>): void;
  /** Releases the store's file. It must not be used afterwards. */
  close(): void;
}

export type OpenVectorStore = (model: EmbeddingModel) => VectorStore;
