import { expect, test } from "vitest";
import { EmbeddingCount } from "../../daemon/kernel/indexing/embedding-count.js";
import { catalogOf } from "../support/catalog.js";

test("the count of embedded passages keeps up where notes share one, and ends with an edit", async () => {
  const text = "# Herons\nThey wade.\n# Egrets\nThey are white.\n# Herons\nThey wade.\n";
  const catalog = await catalogOf({ "old/Birds.md": text, "new/Birds.md": text });
  const vectors = new Set();
  const count = new EmbeddingCount(catalog, vectors);
  const [hash] = catalog.note("old/Birds.md").passageHashes();

  vectors.add(hash);
  count.embedded(hash);

  expect(count.progress).toEqual({ task: "embedding", done: 4, total: 6 });
  expect(count.holdsFor(catalog, vectors)).toBe(true);
  catalog.remove(["old/Birds.md"]);
  expect(count.holdsFor(catalog, vectors)).toBe(false);
  expect(new EmbeddingCount(catalog, vectors).progress).toMatchObject({ done: 2, total: 3 });
});
