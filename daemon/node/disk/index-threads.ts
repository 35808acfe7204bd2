import { availableParallelism, totalmem } from "node:os";
import { Worker } from "node:worker_threads";
import { MEGABYTE } from "../../core/limits.js";
import type { IndexWorker, IndexWorkers } from "../../kernel/ports/index-workers.js";
import { connectRpc } from "../../kernel/rpc.js";

/** A thread takes up to a quarter of this, which leaves most of the memory to the user's other programs. */
const MEMORY_PER_THREAD = 1024 * MEGABYTE;

export function indexThreads(workerFile: string): IndexWorkers {
  return {
    get count() {
      return Math.max(1, Math.min(availableParallelism(), Math.floor(totalmem() / MEMORY_PER_THREAD)));
    },

    start(onIndexed) {
      const worker = new Worker(workerFile, { execArgv: [] });
      const remote = connectRpc<Omit<IndexWorker, "close">>(
        { onIndexed },
        { post: (packet) => worker.postMessage(packet), listen: (receive) => worker.on("message", receive) },
      );
      worker.on("error", (error) => remote.$close(error)).on("exit", () => remote.$close());
      return {
        build: (folder, files) => remote.build(folder, files),
        halt: () => void remote.halt.asEvent().catch(() => undefined),
        close: () => void worker.terminate(),
      };
    },
  };
}
