/** Some models embed a question differently from the text that answers it. */
export type TextRole = "query" | "passage";

export interface EmbeddingModel {
  /** Changes whenever the model's vectors would. */
  id: string;
  dimensions: number;
}

/** Turns text into vectors on this device, without blocking the caller's thread. */
export interface Embedder {
  readonly name: string;
  /** The bytes so far of the model's files, while they are being downloaded. */
  readonly download: { done: number; total: number } | undefined;
  /** The model, if all of it is on this device. This never downloads or loads anything. */
  downloadedModel(): EmbeddingModel | undefined;
  /** Downloads the model if necessary, and loads it. After a failure, the next call tries again. */
  load(): Promise<void>;
  /** Gives one unit vector for each text, in order, whatever else is in the batch. It loads the model first. */
  embed(texts: string[], role: TextRole): Promise<Float32Array[]>;
  /** Frees the model's memory and rejects the calls under way. A later call loads the model again. */
  unload(): void;
}
