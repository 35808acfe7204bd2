// UNFINISHED
import { EmbeddingIndexer } from "../../../daemon/kernel/indexing/embedding-indexer.js";
import type { Indexer } from "../../../daemon/kernel/indexing/indexer.js";
import type { State } from "../../../daemon/kernel/ports/state.js";
import { policyFor } from "../embed/policy.js";
import type { Choices } from "../protocol.js";
import type { RuntimeDeps } from "../runtime.js";

export function appEmbedding(
  deps: RuntimeDeps,
  indexer: Indexer,
  choices: Choices | undefined,
  _state: State,
): Promise<EmbeddingIndexer> {
  const fail = (): never => {
    throw new Error("unfinished");
  };
  const embedder = {
    name: "",
    download: undefined,
    downloadedModel: () => undefined,
    load: fail,
    embed: fail,
    unload() {},
  };
  return Promise.resolve(new EmbeddingIndexer(indexer, embedder, fail, policyFor(choices, deps.options.isPhone)));
}
