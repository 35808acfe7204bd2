import fc from "fast-check";
import { expect, test } from "vitest";
import { bestOf } from "../../../daemon/core/recall/best.js";
import { matchMeaning } from "../../../daemon/core/recall/by-meaning.js";
import { Catalog } from "../../../daemon/core/recall/catalog.js";
import { normalised, pack, VectorIndex } from "../../../daemon/core/recall/vectors.js";
import { Layout } from "../../../daemon/core/vault/layout.js";

const DIMENSIONS = 128;
const values = fc.sample(fc.noBias(fc.integer({ min: -100, max: 100 })), 20_000);
const vectorOf = (hash) => normalised(Float32Array.from(values.slice(hash * 3, hash * 3 + DIMENSIONS)));
const catalog = new Catalog(new Layout("Notewell"));
for (let at = 0; at < 3000; at++) {
  const passages = [{ hash: 2 * at }, { hash: 2 * at + 1 }];
  catalog.restore([{ path: `${at}.md`, title: "", aliases: [], tags: [], links: [], passages }, [0, 0, 0]]);
}

function vectorsOf(count) {
  const vectors = new VectorIndex(DIMENSIONS);
  for (let hash = 0; hash < count; hash++) vectors.set(hash, pack(vectorOf(hash)));
  return vectors;
}

const closest = (vectors, query, isWanted = () => true) =>
  [...matchMeaning(catalog, { vectors, sections: [query] }, isWanted).hits.keys()].map(({ note }) => note.path);

test("the best of many are those that sorting them all would give", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(50), { size: "large" }), fc.integer({ min: 1, max: 20 }), (scores, limit) => {
      const [places, scoreOf, isWanted] = [[...scores.keys()], (at) => scores[at], (at) => at % 3 !== 0];
      const sorted = places.filter(isWanted).sort((a, b) => scoreOf(b) - scoreOf(a));
      expect(bestOf(places.toReversed(), limit, scoreOf, isWanted, (a, b) => a - b)).toEqual(sorted.slice(0, limit));
    }),
  );
});

test("in a vault too large to compare in full, the closest notes are found, also among a wanted few", () => {
  const vectors = vectorsOf(6000);
  const parts = [11, 2400, 5999].map(vectorOf);
  const query = normalised(parts[0].map((value, i) => 1.5 * value + 1.2 * parts[1][i] + 0.9 * parts[2][i]));

  expect(closest(vectors, query).slice(0, 3)).toEqual(["5.md", "1200.md", "2999.md"]);
  expect(closest(vectors, query, ({ note }) => note.path.endsWith("99.md"))[0]).toBe("2999.md");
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
  const pathsOf = (hits) => [...hits.keys()].map(({ note }) => note.path);

  expect(pathsOf(meaning.hits)).toEqual(["0.md", "1.md"]);
  expect(pathsOf(meaning.wholeNoteHits())).toEqual(["1.md", "0.md"]);
});
