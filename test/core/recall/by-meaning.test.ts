import fc from "fast-check";
import { expect, test } from "vitest";
import { matchMeaning } from "../../../daemon/core/recall/by-meaning.js";
import { normalised, pack, VectorIndex } from "../../../daemon/core/recall/vectors.js";
import { catalogOf } from "../../support/catalog.js";

const DIMENSIONS = 128;
const values = fc.sample(fc.noBias(fc.integer({ min: -100, max: 100 })), 20_000);
const vectorOf = (hash) => normalised(Float32Array.from(values.slice(hash * 3, hash * 3 + DIMENSIONS)));
const noteOf = (at) => {
  const passages = [2 * at, 2 * at + 1].map((hash) => ({ hash, headings: [], text: "" }));
  return [`${at}.md`, { path: `${at}.md`, title: "", aliases: [], tags: [], links: [], date: "2031-01-01", passages }];
};
const catalog = await catalogOf(Object.fromEntries(Array.from({ length: 3000 }, (_, at) => noteOf(at))));

function vectorsOf(count) {
  const vectors = new VectorIndex(DIMENSIONS);
  for (let hash = 0; hash < count; hash++) vectors.set(hash, pack(vectorOf(hash)));
  return vectors;
}

const closest = (vectors, query, isWanted = () => true) =>
  [...matchMeaning(catalog, { vectors, sections: [query] }, isWanted).hits.keys()].map((note) => note.path);

test("in a vault too large to compare in full, the closest notes are found, also among a wanted few", () => {
  const vectors = vectorsOf(6000);
  const parts = [11, 2400, 5999].map(vectorOf);
  const query = normalised(parts[0].map((value, i) => 1.5 * value + 1.2 * parts[1][i] + 0.9 * parts[2][i]));

  expect(closest(vectors, query).slice(0, 3)).toEqual(["5.md", "1200.md", "2999.md"]);
  expect(closest(vectors, query, (note) => note.path.endsWith("99.md"))[0]).toBe("2999.md");
});

test("a passage is found once it is embedded, and by its new place after a clearing out", () => {
  const vectors = vectorsOf(15);
  expect(closest(vectors, vectorOf(15))[0]).not.toBe("7.md");
  vectors.set(15, pack(vectorOf(15)));
  expect(closest(vectors, vectorOf(15))[0]).toBe("7.md");

  vectors.keepOnly(new Set([0, 1]));
  vectors.set(100, pack(vectorOf(100)));
  expect(closest(vectors, vectorOf(100))[0]).toBe("50.md");
  expect(closest(vectors, vectorOf(4))).not.toContain("2.md");
});

test("read whole, a note that is close throughout leads one with a single closer passage", () => {
  const [query, other] = [vectorOf(0), vectorOf(3000)];
  const leaning = (share) => pack(normalised(query.map((value, i) => value + share * other[i])));
  const vectors = new VectorIndex(DIMENSIONS);
  [pack(query), pack(other), leaning(0.5), leaning(0.6)].forEach((vector, hash) => vectors.set(hash, vector));
  const meaning = matchMeaning(catalog, { vectors, sections: [query] }, () => true);
  const pathsOf = (hits) => [...hits.keys()].map((note) => note.path);

  expect(pathsOf(meaning.hits)).toEqual(["0.md", "1.md"]);
  expect(pathsOf(meaning.wholeNoteHits())).toEqual(["1.md", "0.md"]);
});
