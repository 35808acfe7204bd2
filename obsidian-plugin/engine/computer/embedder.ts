// UNFINISHED
import type { Embedder } from "../../../daemon/kernel/ports/embedder.js";
import type { Choices } from "../protocol.js";
import type { RuntimeDeps } from "../runtime.js";

export function computerEmbedder(_deps: RuntimeDeps, _device: unknown, _choices: Choices): Embedder {
  const fail = () => Promise.reject(new Error("unfinished"));
  return { name: "", download: undefined, downloadedModel: () => undefined, load: fail, embed: fail, unload() {} };
}
