import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { detailOf } from "../../core/errors.js";
import { EmbeddingError } from "./embedding-error.js";
import { embedMessages } from "./messages.js";
import type { ModelFiles, OnnxRuntime } from "./model-host.js";
import { emptyModel } from "./convert/onnx-graph.js";

const PAGE_BYTES = 65_536;
const MAX_PAGES = 65_536;

/**
 * Starts ONNX Runtime from the given WebAssembly, on this thread alone. It reserves `maxBytes` of address space at
 * once, and a phone may refuse the usual 4 GiB. This works only in a bundle: see `scripts/onnx-wasm.js`.
 */
export async function wasmRuntime(binary: Uint8Array, files: ModelFiles, maxBytes = Infinity): Promise<OnnxRuntime> {
  const maxPages = Math.min(MAX_PAGES, Math.floor(maxBytes / PAGE_BYTES));
  Object.assign(env.wasm, { wasmBinary: binary, numThreads: 1, maxPages });
  const open = (model: Uint8Array) => InferenceSession.create(model, { logSeverityLevel: 3 });
  try {
    // The runtime starts with its first session. An empty one shows a fault before any model is downloaded.
    await (await open(emptyModel())).release();
  } catch (error) {
    throw new EmbeddingError(embedMessages.noRuntime({ cause: detailOf(error) }));
  }
  return {
    Tensor,
    openSession: async (path) =>
      open(await files.read(path)).catch((error: unknown) => {
        throw new EmbeddingError(embedMessages.noSession({ cause: detailOf(error) }));
      }),
  };
}
