import { constants, setPriority } from "node:os";
import { MEGABYTE } from "../../core/limits.js";
import type { TextRole } from "../../kernel/ports/embedder.js";
import { connectRpc } from "../../kernel/rpc.js";
import { assemble } from "../../portable/embed/assemble.js";
import type { OnDownload } from "../../portable/embed/fetch-model.js";
import type { ModelCard } from "../../portable/embed/model-card.js";
import { type Embed, runModel } from "../../portable/embed/run-model.js";
import type { ModelChoice } from "./model-source.js";
import { nodeHost } from "./node-host.js";
import { prepareModel } from "./prepare-model.js";

const REPORT_EVERY_MS = 100;

let embed: Embed | undefined;
let reportedAt = 0;

const functions = {
  async prepare(choice: ModelChoice): Promise<void> {
    // The runtime starts first, so that nothing is downloaded for a system that could not run it.
    const host = await nodeHost();
    await prepareModel(choice, {
      env: process.env,
      onDownload: reportDownload,
      assemble: (model, folder) => assemble(host, model, folder),
    });
  },

  async load(folder: string, card: ModelCard): Promise<void> {
    embed = await runModel(await nodeHost(), folder, card);
  },

  embed: (texts: string[], role: TextRole) => embed!(texts, role),
};

export type EmbedWorker = typeof functions;

const daemon = connectRpc<{ onDownload: OnDownload }>(functions, {
  // The callback keeps a closed channel from raising an error event.
  post: (packet) => process.send?.(packet, undefined, {}, () => undefined),
  listen: (receive) => process.on("message", receive),
});

function reportDownload(done: number, total: number): void {
  if (total < MEGABYTE || (Date.now() - reportedAt < REPORT_EVERY_MS && done < total)) return;
  reportedAt = Date.now();
  void daemon.onDownload.asEvent(done, total);
}

try {
  setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
} catch {
  // The priority is already lower, and a process may not raise its own.
}
// Ctrl-C reaches the whole process group, but it is the daemon that decides when this ends.
process.on("SIGINT", () => undefined);
process.on("disconnect", () => process.exit());
