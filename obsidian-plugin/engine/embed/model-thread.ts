import type { ModelCard } from "../../../daemon/portable/embed/model-card.js";
import type { LoadedModel } from "../../../daemon/portable/embed/on-demand-embedder.js";
import type { RuntimeDeps } from "../runtime.js";
import type { Thread } from "../threads.js";
import type { EmbedThread, ThreadSettings } from "./main.js";

export type ModelThread = Thread<EmbedThread>;

/** Starts a thread with the runtime in it, which ends with the signal. Only its end frees WebAssembly's memory. */
export async function startModelThread(
  { host, threads }: RuntimeDeps,
  settings: ThreadSettings,
  signal: AbortSignal,
): Promise<ModelThread> {
  const binary = await host.unpack("runtime");
  signal.throwIfAborted();
  const thread = threads.start<EmbedThread>("embed");
  signal.addEventListener("abort", () => {
    thread.remote.$close(signal.reason as Error);
    thread.end();
  });
  await thread.remote.start(binary, settings);
  return thread;
}

export async function loadModel({ remote }: ModelThread, folder: string, card: ModelCard): Promise<LoadedModel> {
  await remote.load(folder, card);
  const model = {
    hasEnded: false,
    embed: (...given: Parameters<LoadedModel["embed"]>) =>
      remote.embed(...given).catch((error: unknown) => {
        // A runtime that has run out of memory cannot be used again.
        model.hasEnded = true;
        throw error;
      }),
  };
  return model;
}
