import type { Embedder, EmbeddingModel, TextRole } from "../../kernel/ports/embedder.js";
import { EmbeddingError } from "./embedding-error.js";
import { embedMessages } from "./messages.js";
import { readModelCard } from "./model-card.js";
import type { ModelChoice } from "./model-source.js";
import { WorkerProcess } from "./worker-process.js";

const UNLOAD_AFTER_MS = 10 * 60_000;

/** Downloads the embedding model on first use, runs it in another process, and unloads it when idle. */
export class ProcessEmbedder implements Embedder {
  download: { done: number; total: number } | undefined;
  private worker: WorkerProcess | undefined;
  private loading: Promise<void> | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly choice: ModelChoice,
    private readonly workerFile: string,
  ) {}

  get name(): string {
    return this.choice.name;
  }

  downloadedModel(): EmbeddingModel | undefined {
    const card = readModelCard(this.choice);
    return card && { id: card.id, dimensions: card.centres[0]!.length };
  }

  load(): Promise<void> {
    if (this.worker?.hasEnded) this.unload();
    if (this.loading) this.idleTimer?.refresh();
    this.loading ??= this.start().catch((error: unknown) => {
      this.unload();
      throw error;
    });
    return this.loading;
  }

  async embed(texts: string[], role: TextRole): Promise<Float32Array[]> {
    await this.load();
    if (!this.worker) throw new EmbeddingError(embedMessages.stopped());
    // A query whose sections are all known must not wait behind the passage that is being embedded.
    return texts.length === 0 ? [] : this.worker.remote.embed(texts, role);
  }

  unload(): void {
    clearTimeout(this.idleTimer);
    this.worker?.end();
    this.worker = this.loading = this.idleTimer = this.download = undefined;
  }

  private async start(): Promise<void> {
    if (!readModelCard(this.choice)) {
      // Converting takes several times the memory that running does, so it gets a process of its own.
      const preparer = (this.worker = new WorkerProcess(
        this.workerFile,
        (done, total) => (this.download = { done, total }),
      ));
      await preparer.remote.prepare(this.choice);
      preparer.end();
      this.download = undefined;
    }
    this.worker = new WorkerProcess(this.workerFile);
    await this.worker.remote.load(this.choice);
    this.idleTimer = setTimeout(() => this.unload(), UNLOAD_AFTER_MS).unref();
  }
}
