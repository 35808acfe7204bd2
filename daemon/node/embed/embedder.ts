import type { OnDownload } from "../../portable/embed/fetch-model.js";
import type { ModelCard } from "../../portable/embed/model-card.js";
import { type LoadedModel, OnDemandEmbedder } from "../../portable/embed/on-demand-embedder.js";
import { readModelCard, readyFolderOf } from "./model-cache.js";
import type { ModelChoice } from "./model-source.js";
import { WorkerProcess } from "./worker-process.js";

/** Runs the embedding model in another process. */
export class ProcessEmbedder extends OnDemandEmbedder {
  constructor(
    private readonly choice: ModelChoice,
    private readonly workerFile: string,
  ) {
    super(choice.name);
  }

  protected card(): ModelCard | undefined {
    return readModelCard(this.choice);
  }

  protected async prepare(signal: AbortSignal, onDownload: OnDownload): Promise<void> {
    const worker = this.newWorker(signal, onDownload);
    await worker.remote.prepare(this.choice);
    worker.end();
  }

  protected async start(signal: AbortSignal, card: ModelCard): Promise<LoadedModel> {
    const worker = this.newWorker(signal);
    await worker.remote.load(readyFolderOf(this.choice), card);
    return {
      get hasEnded() {
        return worker.hasEnded;
      },
      embed: (texts, role) => worker.remote.embed(texts, role),
    };
  }

  private newWorker(signal: AbortSignal, onDownload?: OnDownload): WorkerProcess {
    const worker = new WorkerProcess(this.workerFile, onDownload);
    signal.addEventListener("abort", () => worker.end());
    return worker;
  }
}
