import { get, set } from "idb-keyval";
import { detailOf } from "../../../daemon/core/errors.js";
import { MEGABYTE } from "../../../daemon/core/limits.js";
import { DEFAULT_HUB, DEFAULT_MODEL, pinOf } from "../../../daemon/portable/embed/default-model.js";
import { EmbeddingError } from "../../../daemon/portable/embed/embedding-error.js";
import {
  fetchModel,
  hubSource,
  type ModelSource,
  type OnDownload,
} from "../../../daemon/portable/embed/fetch-model.js";
import {
  CONVERSION_VERSION,
  MODEL_FILES,
  type ModelCard,
  modelCard,
} from "../../../daemon/portable/embed/model-card.js";
import { type LoadedModel, OnDemandEmbedder } from "../../../daemon/portable/embed/on-demand-embedder.js";
import type { Choices } from "../protocol.js";
import type { RuntimeDeps } from "../runtime.js";
import { download } from "./download.js";
import type { AskForRange } from "./in-ranges.js";
import type { LoadGuard } from "./load-guard.js";
import { meaningMessages } from "./messages.js";
import type { ModelDatabase } from "./model-database.js";
import { loadModel, type ModelThread, startModelThread } from "./model-thread.js";

const PHONE = { maxBytes: 512 * MEGABYTE, unloadAfterMs: 2 * 60_000 };

/** Runs the model as WebAssembly, from the app's database, where there is no Node. */
export class DatabaseEmbedder extends OnDemandEmbedder {
  private readonly hub: string;
  private readonly folder: string;
  private readonly downloads: string;
  private saved: ModelCard | undefined;

  constructor(
    private readonly deps: RuntimeDeps,
    choices: Choices | undefined,
    private readonly database: ModelDatabase,
    private readonly guard: LoadGuard,
  ) {
    super(choices?.modelName || DEFAULT_MODEL, deps.options.isPhone ? PHONE.unloadAfterMs : undefined);
    this.hub = choices?.modelSource || DEFAULT_HUB;
    this.folder = `ready-${CONVERSION_VERSION}/${this.name}`;
    this.downloads = `unfinished/${this.name}`;
  }

  /** Looks for a model that was downloaded earlier. Its card is written last, and marks it as whole. */
  async findModel(): Promise<void> {
    this.saved = modelCard.safeParse(await get(`${this.folder}/${MODEL_FILES.card}`, this.database.store)).data;
  }

  protected card(): ModelCard | undefined {
    return this.saved;
  }

  protected async prepare(signal: AbortSignal, onDownload: OnDownload): Promise<void> {
    const { database, guard, folder } = this;
    if (!/^https?:\/\//i.test(this.hub)) throw new EmbeddingError(meaningMessages.badMirror({ source: this.hub }));
    // The runtime starts first, so that nothing is downloaded for a phone that could not run it.
    const thread = await guard.run(signal, () => this.startThread(signal));
    const model = await fetchModel(this.name, this.source(signal), onDownload);
    try {
      const card = await guard.run(signal, () => thread.remote.assemble(model, folder));
      await set(`${folder}/${MODEL_FILES.card}`, card, database.store);
      this.saved = card;
    } finally {
      thread.end();
      if (!signal.aborted) await database.removeFolder(this.downloads);
    }
  }

  protected async start(signal: AbortSignal, card: ModelCard): Promise<LoadedModel> {
    // The system may have emptied the database since the model was last loaded.
    await this.findModel();
    if (!this.saved) throw new EmbeddingError(meaningMessages.evicted());
    return this.guard.run(signal, async () => loadModel(await this.startThread(signal), this.folder, card));
  }

  private startThread(signal: AbortSignal): Promise<ModelThread> {
    const maxBytes = this.deps.options.isPhone ? PHONE.maxBytes : undefined;
    return startModelThread(this.deps, { storage: "database", maxBytes }, signal);
  }

  private source(signal: AbortSignal): ModelSource {
    const { name, hub, database } = this;
    return hubSource({ name, hub }, async (url, file, onDownload) => {
      const [path, version] = [`${this.downloads}/${file}`, pinOf(name)?.files[file]?.sha256];
      const askForRange: AskForRange = async (range, isFirst) => {
        const send = () => this.deps.host.send({ url, method: "GET", headers: { range } });
        if (!isFirst) return send();
        // A server that ignores ranges sends the whole file, which may end the app. A lost connection is no such fault.
        const [sent] = await this.guard.run(signal, () => Promise.allSettled([send()]));
        if (sent.status === "rejected") throw sent.reason;
        return sent.value;
      };
      try {
        return (await download({ url, askForRange, database, path, version, signal, onDownload })) ? path : undefined;
      } catch (error) {
        throw new EmbeddingError(meaningMessages.downloadFailed({ file, hub, cause: detailOf(error) }));
      }
    });
  }
}
