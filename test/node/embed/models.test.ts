import { cpSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { ProcessEmbedder } from "../../../daemon/node/embed/embedder.js";
import { readModelCard, readyFolderOf } from "../../../daemon/node/embed/model-cache.js";
import { nodeHost } from "../../../daemon/node/embed/node-host.js";
import { DEFAULT_MODEL } from "../../../daemon/portable/embed/default-model.js";
import { loadEncoder } from "../../../daemon/portable/embed/encoder.js";
import { cosine, embedderContract } from "../../kernel/ports/embedder.contract.js";
import { folderWith, TEST_MODEL } from "../../support/vault.js";

const choiceOf = (name) => ({
  name,
  hub: process.env.HF_ENDPOINT ?? "https://huggingface.co",
  cacheFolder: process.env.TEST_MODEL_CACHE,
});
const DOWNLOAD_MS = 480_000;

async function fetched(name, { dist = "dist", ...changes } = {}) {
  const embedder = new ProcessEmbedder({ ...choiceOf(name), ...changes }, resolve(dist, "embed-worker.js"));
  onTestFinished(() => embedder.unload());
  await embedder.load();
  return embedder;
}

embedderContract(() => fetched(TEST_MODEL.NOTEWELL_MODEL), { timeout: DOWNLOAD_MS });

describe("in a copy that was packed on another system", () => {
  function withoutNativeRuntime() {
    const { root } = folderWith();
    mkdirSync(join(root, "vault-template"));
    cpSync("package.json", join(root, "package.json"));
    cpSync("dist", join(root, "dist"), { recursive: true, filter: (path) => !/onnx[\\/]bin|plugin|pdf/.test(path) });
    return fetched(TEST_MODEL.NOTEWELL_MODEL, { dist: join(root, "dist") });
  }

  embedderContract(withoutNativeRuntime, { timeout: DOWNLOAD_MS });

  test("WebAssembly's vectors agree with the native ones", { timeout: DOWNLOAD_MS }, async () => {
    const embedders = [await fetched(TEST_MODEL.NOTEWELL_MODEL), await withoutNativeRuntime()];
    const [[native], [wasm]] = await Promise.all(
      embedders.map((each) => each.embed(["The kiln must cool overnight."], "passage")),
    );
    expect(cosine(native, wasm)).toBeGreaterThan(0.98);
  });
});

/** The model's own vectors, before their centre is taken out. */
const rawEncoder = async (name, choice = choiceOf(name)) =>
  loadEncoder(await nodeHost(), readyFolderOf(choice), readModelCard(choice));

test(
  "the default model, converted here, crosses languages and agrees with its published weights",
  { timeout: DOWNLOAD_MS },
  async () => {
    const embedder = await fetched(DEFAULT_MODEL);
    // Another id would make every vault embed its notes again.
    expect(embedder.downloadedModel().id).toBe("c1a258f49e7612d7");
    const [question] = await embedder.embed(["怎样烤面包？"], "query");
    const [bread, bicycle] = await embedder.embed(
      ["Knead the dough, let it rise and bake it.", "Oil the chain and pump up the tyres."],
      "passage",
    );
    expect(cosine(question, bread)).toBeGreaterThan(cosine(question, bicycle) + 0.15);

    // Computed by PyTorch from the same weights at full precision. The long text reaches past the local attention window.
    const { texts, vectors } = (await import("./default-model-reference.json")).default;
    const encode = await rawEncoder(DEFAULT_MODEL);
    for (const [at, text] of texts.entries()) {
      expect(cosine(await encode(text, "passage"), vectors[at])).toBeGreaterThan(0.995);
    }
  },
);

test("BERT weights converted here agree with an ONNX export of the same model", { timeout: DOWNLOAD_MS }, async () => {
  const [exported, weights] = ["Xenova/all-MiniLM-L6-v2", "sentence-transformers/all-MiniLM-L6-v2"];
  const folder = folderWith();
  for (const file of ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]) {
    const reply = await fetch(`${choiceOf(weights).hub}/${weights}/resolve/main/${file}`);
    folder.write(file, Buffer.from(await reply.arrayBuffer()));
  }
  const local = { ...choiceOf(folder.root), cacheFolder: folder.file("../models") };
  await fetched(exported);

  await fetched(local.name, local);
  const ours = await rawEncoder(local.name, local);

  const text = "The kiln must cool overnight before its door is opened.";
  expect(cosine(await ours(text, "passage"), await (await rawEncoder(exported))(text, "passage"))).toBeGreaterThan(
    0.98,
  );
});
