import { expect, onTestFinished, test } from "vitest";
import { renderAll } from "../../daemon/core/i18n.js";
import { VectorIndex } from "../../daemon/core/recall/vectors.js";
import { EmbeddingIndexer } from "../../daemon/kernel/indexing/embedding-indexer.js";
import { VaultIndex } from "../../daemon/kernel/indexing/vault-index.js";
import { notesIn } from "../support/vault.js";

const notesOf = (count, name) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${name} ${at}.md`, `The kiln held ${at} bowls.`]));

/** A device that embeds at most three passages unasked. */
async function deviceWith(notes) {
  const vault = notesIn(notes);
  const { indexer } = vault.engine;
  const embedder = {
    name: "fake",
    downloadedModel: () => ({ id: "fake", dimensions: 2 }),
    load: async () => undefined,
    embed: async (texts) => texts.map(() => Float32Array.of(1, 0)),
    unload() {},
  };
  const vectors = new VectorIndex(2);
  const store = { vectors, add: (hash, vector) => vectors.set(hash, vector), close() {} };
  const semantic = new EmbeddingIndexer(indexer, embedder, () => store, { maxUnasked: 3 });
  onTestFinished(() => semantic.close());
  const index = new VaultIndex(indexer, semantic, {
    now: () => new Date(),
    isDaemon: () => true,
    waitForDates: async () => undefined,
  });
  await index.ready();
  await semantic.catchUp();
  return {
    status: () => semantic.status(),
    notices: async () => renderAll(await index.recall({ query: "kiln" }), "en").notices,
    async write(changed) {
      for (const [path, text] of Object.entries(changed)) vault.write(path, text);
      await indexer.refresh();
      for (const path of Object.keys(changed)) semantic.noteChanged(path);
      await expect.poll(() => semantic.isBehind).toBe(false);
    },
  };
}

test("a small backlog is embedded unasked", async () => {
  const device = await deviceWith(notesOf(3, "Old"));

  expect([device.status(), await device.notices()]).toEqual([{ model: "fake", semantic: "ready" }, []]);
});

test("a large backlog is left and counted, while a new note is embedded", async () => {
  const device = await deviceWith(notesOf(10, "Old"));
  await device.write(notesOf(1, "New"));

  expect(device.status()).toEqual({ model: "fake", semantic: "ready", semanticBacklog: 10 });
  expect(await device.notices()).toEqual([expect.stringContaining("by meaning in 1 of 11 passages")]);
});

test("a sync that brings many notes does not start a long job", async () => {
  const device = await deviceWith({});
  await device.write(notesOf(10, "Synced"));

  expect(device.status()).toMatchObject({ semantic: "ready", semanticBacklog: 7 });
});
