import type { Embedder, EmbeddingModel, TextRole } from "../../kernel/ports/embedder.js";
import { EmbeddingError } from "./embedding-error.js";
import type { OnDownload } from "./fetch-model.js";
import { embedMessages } from "./messages.js";
import type { ModelCard } from "./model-card.js";
import type { Embed } from "./run-model.js";

const UNLOAD_AFTER_MS = 10 * 60_000;

/** A model in another process or thread. */
export interface LoadedModel {
  readonly hasEnded: boolean;
  embed: Embed;
}

interface Run {
  stopping: AbortController;
  loading: Promise<LoadedModel>;
  model?: LoadedModel;
}

/** Downloads the embedding model on first use, runs it off the caller's thread, and unloads it when idle. */
export abstract class OnDemandEmbedder implements Embedder {
  download: { done: number; total: number } | undefined;
  private run: Run | undefined;
  private idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly name: string,
    private readonly unloadAfterMs = UNLOAD_AFTER_MS,
  ) {}

  /** Gives nothing unless all of the model is on this device. */
  protected abstract card(): ModelCard | undefined;
  /** Fetches and assembles the model. That takes more memory than running it, so it gets a worker of its own. */
  protected abstract prepare(signal: AbortSignal, onDownload: OnDownload): Promise<unknown>;
  /** The model's worker must end with the signal, and reject the calls under way. */
  protected abstract start(signal: AbortSignal, card: ModelCard): Promise<LoadedModel>;

  downloadedModel(): EmbeddingModel | undefined {
    const card = this.card();
    return card && { id: card.id, dimensions: card.centres[0]!.length };
  }

  async load(): Promise<void> {
    await this.loaded();
  }

  async embed(texts: string[], role: TextRole): Promise<Float32Array[]> {
    const model = await this.loaded();
    // A query whose sections are all known must not wait behind the passage that is being embedded.
    return texts.length === 0 ? [] : model.embed(texts, role);
  }

  unload(): void {
    clearTimeout(this.idleTimer);
    this.run?.stopping.abort(new EmbeddingError(embedMessages.stopped()));
    this.run = this.download = undefined;
  }

  private async loaded(): Promise<LoadedModel> {
    if (this.run?.model?.hasEnded) this.unload();
    const run = (this.run ??= this.newRun());
    try {
      run.model = await run.loading;
    } catch (error) {
      if (this.run === run) this.unload();
      throw error;
    }
    run.stopping.signal.throwIfAborted();
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => this.unload(), this.unloadAfterMs);
    // A browser's timer is a number, and keeps nothing running.
    if (typeof this.idleTimer === "object") this.idleTimer.unref();
    return run.model;
  }

  private newRun(): Run {
    const stopping = new AbortController();
    return { stopping, loading: this.prepareAndStart(stopping.signal) };
  }

  private async prepareAndStart(signal: AbortSignal): Promise<LoadedModel> {
    if (!this.card()) {
      await this.prepare(signal, (done, total) => {
        if (!signal.aborted) this.download = { done, total };
      });
      signal.throwIfAborted();
      this.download = undefined;
    }
    const card = this.card();
    if (!card) throw new EmbeddingError(embedMessages.filesGone());
    return this.start(signal, card);
  }
}
