import PQueue from "p-queue";
import type { TextRole } from "../../kernel/ports/embedder.js";
import { centred } from "./centre.js";
import { loadEncoder } from "./encoder.js";
import type { ModelCard } from "./model-card.js";
import type { ModelHost } from "./model-host.js";

export type Embed = (texts: string[], role: TextRole) => Promise<Float32Array[]>;

/** Loads the assembled model in `folder`. Its calls take turns. */
export async function runModel(host: ModelHost, folder: string, card: ModelCard): Promise<Embed> {
  const encode = await loadEncoder(host, folder, card);
  const queue = new PQueue({ concurrency: 1 });
  return (texts, role) =>
    queue.add(async () => {
      const vectors: Float32Array[] = [];
      for (const text of texts) vectors.push(centred(await encode(text, role), card.centres));
      return vectors;
    });
}
