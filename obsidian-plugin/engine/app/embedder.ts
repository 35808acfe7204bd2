import { EmbeddingIndexer } from "../../../daemon/kernel/indexing/embedding-indexer.js";
import type { Indexer } from "../../../daemon/kernel/indexing/indexer.js";
import type { State } from "../../../daemon/kernel/ports/state.js";
import { DatabaseEmbedder } from "../embed/database-embedder.js";
import { LoadGuard } from "../embed/load-guard.js";
import { ModelDatabase } from "../embed/model-database.js";
import { policyFor } from "../embed/policy.js";
import { vectorDatabase } from "../embed/vector-database.js";
import type { Choices } from "../protocol.js";
import type { RuntimeDeps } from "../runtime.js";

/** Search by meaning where there is no Node. While it is off, nothing is downloaded or loaded. */
export async function appEmbedding(
  deps: RuntimeDeps,
  indexer: Indexer,
  choices: Choices | undefined,
  state: State,
): Promise<EmbeddingIndexer> {
  const { cache, isPhone } = deps.options;
  const database = new ModelDatabase();
  const guard = new LoadGuard(state, database.store, cache);
  const embedder = new DatabaseEmbedder(deps, choices, database, guard);
  // A broken database must not keep the vault from opening. Loading the model meets the same fault, and reports it.
  if (choices?.meaning) await Promise.allSettled([guard.lookForCrash(), embedder.findModel()]);
  else if (choices) await guard.reset().catch(() => undefined);

  const policy = policyFor(choices, isPhone);
  policy.offReason ??= guard.offReason;
  const openStore = policy.offReason ? noStore : await vectorDatabase(`${cache}-vectors`);
  return new EmbeddingIndexer(indexer, embedder, openStore, policy);
}

function noStore(): never {
  throw new Error("Search by meaning is off, so it has no vectors.");
}
