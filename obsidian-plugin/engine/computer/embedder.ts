import type { Embedder } from "../../../daemon/kernel/ports/embedder.js";
import type { Device } from "../../../daemon/node/disk/device.js";
import { readModelCard, readyFolderOf } from "../../../daemon/node/embed/model-cache.js";
import { localFolderOf, type ModelChoice, modelChoiceOf } from "../../../daemon/node/embed/model-source.js";
import { prepareModel } from "../../../daemon/node/embed/prepare-model.js";
import { EmbeddingError } from "../../../daemon/portable/embed/embedding-error.js";
import type { OnDownload } from "../../../daemon/portable/embed/fetch-model.js";
import type { ModelCard } from "../../../daemon/portable/embed/model-card.js";
import { type LoadedModel, OnDemandEmbedder } from "../../../daemon/portable/embed/on-demand-embedder.js";
import { meaningMessages } from "../embed/messages.js";
import { loadModel, startModelThread } from "../embed/model-thread.js";
import type { Choices } from "../protocol.js";
import type { RuntimeDeps } from "../runtime.js";

const isAddress = (source: string) => /^https?:\/\//i.test(source);

/** The plugin's settings come before the environment, which the daemon reads. */
export function computerEmbedder(deps: RuntimeDeps, device: Device, { modelName, modelSource }: Choices): Embedder {
  const choice = { ...modelChoiceOf(device), ...(modelName && { name: modelName }) };
  if (modelSource) choice[isAddress(modelSource) ? "hub" : "name"] = modelSource;
  return new ThreadEmbedder(deps, choice, device.env, choice.name === modelSource);
}

/** Runs the model as WebAssembly, from the daemon's own model cache, so that neither downloads or embeds anything twice. */
class ThreadEmbedder extends OnDemandEmbedder {
  constructor(
    private readonly deps: RuntimeDeps,
    private readonly choice: ModelChoice,
    private readonly env: NodeJS.ProcessEnv,
    private readonly needsFolder: boolean,
  ) {
    super(choice.name);
  }

  protected card(): ModelCard | undefined {
    return readModelCard(this.choice);
  }

  protected async prepare(signal: AbortSignal, onDownload: OnDownload): Promise<void> {
    if (this.needsFolder && !localFolderOf(this.choice)) {
      throw new EmbeddingError(meaningMessages.badSource({ source: this.name }));
    }
    // The runtime starts first, so that nothing is downloaded for a system that could not run it.
    const thread = await startModelThread(this.deps, { storage: "disk" }, signal);
    await prepareModel(this.choice, {
      env: this.env,
      signal,
      onDownload,
      explain: meaningMessages.downloadFailed,
      assemble: (model, folder) => thread.remote.assemble(model, folder),
    });
    thread.end();
  }

  protected async start(signal: AbortSignal, card: ModelCard): Promise<LoadedModel> {
    return loadModel(await startModelThread(this.deps, { storage: "disk" }, signal), readyFolderOf(this.choice), card);
  }
}
