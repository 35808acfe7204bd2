import { expect, test } from "vitest";
import { Catalog } from "../../../daemon/core/recall/catalog.js";
import { recall } from "../../../daemon/core/recall/recall.js";
import { pack, VectorIndex } from "../../../daemon/core/recall/vectors.js";
import { atOnce } from "../../../daemon/core/slices.js";
import { Layout } from "../../../daemon/core/vault/layout.js";

/** `closeness` stands in for the model: each embedded passage's cosine with the query, by its text. */
function textsFor(query, notes, closeness, options = {}) {
  const [catalog, vectors] = [new Catalog(new Layout("Notewell")), new VectorIndex(2)];
  for (const [path, text] of Object.entries(notes)) atOnce(catalog.put(path, text, 0));
  for (const { hash, text } of [...catalog.notes.values()].flatMap(({ note }) => note.passages)) {
    if (text in closeness) {
      vectors.set(hash, pack(Float32Array.of(closeness[text], Math.sqrt(1 - closeness[text] ** 2))));
    }
  }
  return recall(catalog, { query, ...options }, { vectors, sections: [Float32Array.of(1, 0)] }).results.map(
    ({ text }) => text,
  );
}

test("the answer in the other language leads a note that shares one word", () => {
  const [swimming, chess] = ["先在浅水区练习换气。", "Learn the openings first."];

  expect(
    textsFor("how do I learn to swim?", { "游泳.md": swimming, "Chess.md": chess }, { [swimming]: 0.6, [chess]: 0.25 }),
  ).toEqual([swimming, chess]);
});

test("a passage that holds the words leads its note, though it is not embedded yet", () => {
  const [other, exact] = ["Ferries leave hourly. ".repeat(10).trim(), "The narwhal plays bassoon."];

  expect(textsFor("narwhal bassoon", { "Log.md": `# A\n\n${other}\n\n# B\n\n${exact}` }, { [other]: 0.3 })[0]).toBe(
    exact,
  );
});

test.each([
  [true, "Glaze the bowl."],
  [false, "Fire the kiln."],
])("of two notes that are as close, only a draft favours the shorter (draft: %s)", (draft, first) => {
  const [long, short] = ["Fire the kiln. ".repeat(30).trim(), "Glaze the bowl."];

  const [text] = textsFor("pottery", { "A.md": long, "B.md": short }, { [long]: 0.6, [short]: 0.6 }, { draft });

  expect(text.slice(0, first.length)).toBe(first);
});
