import "../jitless.js";
import type { TextRole } from "../../../daemon/kernel/ports/embedder.js";
import { assemble } from "../../../daemon/portable/embed/assemble.js";
import type { FetchedModel } from "../../../daemon/portable/embed/fetch-model.js";
import type { ModelCard } from "../../../daemon/portable/embed/model-card.js";
import type { ModelHost } from "../../../daemon/portable/embed/model-host.js";
import { type Embed, runModel } from "../../../daemon/portable/embed/run-model.js";
import { wasmRuntime } from "../../../daemon/portable/embed/wasm-runtime.js";
import { connectToStarter } from "../thread-port.js";
import { ModelDatabase } from "./model-database.js";

export interface ThreadSettings {
  /** The thread reads the model's files itself, because a message would copy them on the main thread. */
  storage: "disk" | "database";
  maxBytes?: number | undefined;
}

let host: ModelHost | undefined;
let embed: Embed | undefined;

const functions = {
  async start(binary: Uint8Array, { storage, maxBytes }: ThreadSettings): Promise<void> {
    const files =
      storage === "disk" ? (await import("../computer/model-files.js")).diskModelFiles : new ModelDatabase();
    host = { files, runtime: await wasmRuntime(binary, files, maxBytes) };
  },
  assemble: (model: FetchedModel, folder: string) => assemble(host!, model, folder),
  async load(folder: string, card: ModelCard): Promise<void> {
    embed = await runModel(host!, folder, card);
  },
  embed: (texts: string[], role: TextRole) => embed!(texts, role),
};

export type EmbedThread = typeof functions;

connectToStarter(functions);
