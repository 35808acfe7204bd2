import { expect, test } from "vitest";
import { pack, VectorIndex } from "../../../daemon/core/recall/vectors.js";
import { catalogOf, recallIn } from "../../support/catalog.js";

/** `closeness` stands in for the model: each embedded passage's cosine with the query, by its text. */
async function textsFor(query, notes, closeness, options = {}) {
  const [catalog, vectors] = [await catalogOf(notes), new VectorIndex(2)];
  const parsed = await Promise.all(Object.keys(notes).map((path) => catalog.note(path).read()));
  for (const { hash, text } of parsed.flatMap(({ passages }) => passages)) {
    if (text in closeness) {
      vectors.set(hash, pack(Float32Array.of(closeness[text], Math.sqrt(1 - closeness[text] ** 2))));
    }
  }
  const found = await recallIn(catalog, { query, ...options }, { vectors, sections: [Float32Array.of(1, 0)] });
  return found.results.map(({ text }) => text);
}

test("the answer in the other language leads a note that shares one word", async () => {
  const [swimming, chess] = ["先在浅水区练习换气。", "Learn the openings first."];

  expect(
    await textsFor(
      "how do I learn to swim?",
      { "游泳.md": swimming, "Chess.md": chess },
      { [swimming]: 0.6, [chess]: 0.25 },
    ),
  ).toEqual([swimming, chess]);
});

test("a passage that holds the words leads its note, though it is not embedded yet", async () => {
  const [other, exact] = ["Ferries leave hourly. ".repeat(10).trim(), "The narwhal plays bassoon."];

  expect(
    (await textsFor("narwhal bassoon", { "Log.md": `# A\n\n${other}\n\n# B\n\n${exact}` }, { [other]: 0.3 }))[0],
  ).toBe(exact);
});

test("of two passages that are as close, a draft gets the one that says more", async () => {
  const [full, short] = ["Fire the kiln slowly, or the damp clay will crack. ".repeat(4).trim(), "Glaze the bowl."];

  expect(
    await textsFor("pottery", { "A.md": short, "B.md": full }, { [full]: 0.6, [short]: 0.6 }, { draft: true }),
  ).toEqual([full, short]);
});

test.each([
  [0.7, 1],
  [0.3, 0],
])("a point whose closest passage has the cosine %d gets %i result", async (cosine, count) => {
  const text = "Glaze the bowl.";

  expect(await textsFor("pottery", { "A.md": text }, { [text]: cosine }, { draft: true })).toHaveLength(count);
});
