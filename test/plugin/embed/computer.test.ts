import { readFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { build } from "esbuild";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { Device } from "../../../daemon/node/disk/device.js";
import { computerEmbedder } from "../../../obsidian-plugin/engine/computer/embedder.js";
import { Threads } from "../../../obsidian-plugin/engine/threads.js";
import { onnxWasm, wasmFileIn } from "../../../scripts/onnx-wasm.js";
import { embedderContract } from "../../kernel/ports/embedder.contract.js";
import { folderWith, TEST_MODEL } from "../../support/vault.js";

let source;
beforeAll(async () => {
  const { outputFiles } = await build({
    entryPoints: ["obsidian-plugin/engine/embed/main.ts"],
    banner: { js: 'var threadPort = require("node:worker_threads").parentPort;' },
    ...{ bundle: true, write: false, external: ["node:*"], plugins: [onnxWasm], logLevel: "error" },
  });
  source = outputFiles[0].text;
});

function embedderWith(choices = {}) {
  const workers = new Map();
  const host = {
    unpack: async () => readFileSync(wasmFileIn(".")),
    async startThread(id) {
      const worker = new Worker(source, { eval: true });
      workers.set(
        id,
        worker.on("message", (packet) => packet && threads.receive(id, packet)),
      );
    },
    toThread: (id, packet) => workers.get(id).postMessage(packet),
    endThread: (id) => workers.get(id).terminate(),
  };
  const threads = new Threads(host);
  const embedder = computerEmbedder({ host, threads }, new Device(folderWith({}, { env: TEST_MODEL }).env), choices);
  onTestFinished(() => embedder.unload());
  return embedder;
}

embedderContract(
  async () => {
    const embedder = embedderWith();
    await embedder.load();
    return embedder;
  },
  { timeout: 480_000 },
);

test("the model's source may be a folder, and a wrong one is named", async () => {
  const folder = folderWith();

  await expect(embedderWith({ modelSource: folder.root }).load()).rejects.toThrow("it has no tokenizer_config.json");
  await expect(embedderWith({ modelSource: folder.file("gone") }).load()).rejects.toThrow(
    /gone is neither a web address/,
  );
});
