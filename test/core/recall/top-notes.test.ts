import fc from "fast-check";
import { expect, test } from "vitest";
import { Bm25, Scores } from "../../../daemon/core/recall/bm25.js";
import { topNotes } from "../../../daemon/core/recall/top-notes.js";
import { BY_QUERY, WEIGHTS } from "../../../daemon/core/recall/weights.js";
import { catalogOf, put, recallIn } from "../../support/catalog.js";

/** As in real text, a few words are everywhere and most are rare. */
const WORDS = Array.from({ length: 24 }, (_, rank) => Array(Math.ceil(48 / (rank + 1) ** 1.3)).fill(`w${rank}`)).flat();
const passage = fc.array(fc.noBias(fc.constantFrom(...WORDS)), { minLength: 1, maxLength: 12 });
const parsedNote = fc.record({
  label: fc.subarray(["w0", "w5", "w20"]),
  passages: fc.array(passage, { minLength: 1, maxLength: 4 }),
});
const path = fc.noBias(fc.nat(80)).map((number) => `${number}.md`);
const segments = fc.array(fc.dictionary(path, parsedNote, { maxKeys: 60, size: "max" }), {
  minLength: 1,
  maxLength: 4,
});
const query = fc.uniqueArray(fc.tuple(fc.constantFrom(...new Set(WORDS), "absent"), fc.constantFrom(0.3, 1, 2)), {
  minLength: 1,
  maxLength: 12,
  selector: ([term]) => term,
});

const asNote = (name, { label, passages }) => ({
  ...{ path: name, title: name.slice(0, -3), aliases: [], tags: label, links: [], date: "2031-01-01" },
  passages: passages.map((words) => ({ headings: [], startLine: 1, endLine: 1, text: words.join(" "), hash: 1 })),
});

async function indexOf(batches, removed) {
  const catalog = await catalogOf({});
  for (const batch of batches) {
    await put(catalog, Object.fromEntries(Object.entries(batch).map(([name, note]) => [name, asNote(name, note)])));
  }
  catalog.remove(removed);
  const notes = Object.entries(Object.assign({}, ...batches)).filter(([name]) => !removed.includes(name));
  return { catalog, notes: new Map(notes) };
}

/** BM25 straight from its definition and the notes' words, with no index. */
function plainScores(notes, terms, noteShape) {
  const all = [...notes.values()];
  const [labels, passages] = [all.map(({ label }) => label), all.flatMap((note) => note.passages)];
  const wordsOf = (note) => [...note.label, ...note.passages.flat()];
  // The label also holds the note's name.
  const lengthOf = (note) => 1 + wordsOf(note).length;
  const termCount = all.reduce((sum, note) => sum + lengthOf(note), 0);
  const countIn = (words, term) => words.filter((each) => each === term).length;
  const rarity = (texts, term) => {
    const holders = texts.filter((words) => words.includes(term)).length;
    return Math.log(1 + (texts.length - holders + 0.5) / (holders + 0.5));
  };
  const bm25 = (countOf, length, texts, { saturation: k1, lengthPenalty: b }) =>
    terms.reduce((sum, [term, weight]) => {
      const count = countOf(term);
      return sum + (weight * rarity(texts, term) * count * (k1 + 1)) / (count + k1 * (1 - b + b * length));
    }, 0);
  const scoreOf = (note) => {
    const inNote = (term) => countIn(note.passages.flat(), term) + WEIGHTS.label * countIn(note.label, term);
    const ofPassage = (words) =>
      bm25(
        (term) => countIn(words, term),
        words.length / (termCount / passages.length),
        [...labels, ...passages],
        WEIGHTS.passage,
      );
    const ofNote = bm25(inNote, lengthOf(note) / (termCount / all.length), all.map(wordsOf), noteShape);
    return ofNote + WEIGHTS.bestPassage * Math.max(...note.passages.map(ofPassage));
  };
  return new Map([...notes].map(([name, note]) => [name, scoreOf(note)]).filter(([, score]) => score > 0));
}

async function searcher(catalog, terms, shape) {
  const found = await Promise.all(terms.map(async ([term, weight]) => [await catalog.terms.term(term), weight]));
  const bm25 = new Bm25(catalog, shape, found);
  return (options) =>
    topNotes(catalog.segments, bm25, { isWanted: () => true, ...options }).map(({ note, score, covered }) => ({
      path: note.path,
      score: score / bm25.scale,
      covered,
    }));
}

const shape = fc.constantFrom(BY_QUERY.question.note, BY_QUERY.draft.note);

test("scoring every posting gives the BM25 that the notes' words give", async () => {
  await fc.assert(
    fc.asyncProperty(segments, fc.array(path), query, shape, async (batches, removed, terms, noteShape) => {
      const { catalog, notes } = await indexOf(batches, removed);
      const expected = plainScores(notes, terms, noteShape);

      const all = (await searcher(catalog, terms, noteShape))({ limit: Infinity });

      expect(all.map((hit) => hit.path).sort()).toEqual([...expected.keys()].sort());
      for (const hit of all) expect(hit.score).toBeCloseTo(expected.get(hit.path), 3);
    }),
    { numRuns: 20 },
  );
});

test("skipping by score bounds gives exactly the best notes that scoring every posting gives", async () => {
  const search = fc.record({ limit: fc.integer({ min: 1, max: 12 }), windowRows: fc.integer({ min: 1, max: 20 }) });
  const filter = fc.constantFrom(/./, /[1-5]\.md/, /7/);
  await fc.assert(
    fc.asyncProperty(
      segments,
      fc.array(path),
      fc.array(fc.tuple(query, shape, search, filter)),
      async (batches, removed, searches) => {
        const { catalog } = await indexOf(batches, removed);
        for (const [terms, noteShape, options, wanted] of searches) {
          const top = await searcher(catalog, terms, noteShape);
          const isWanted = (note) => wanted.test(note.path);

          // With no limit the floor never rises, so nothing is skipped.
          expect(top({ ...options, isWanted })).toEqual(
            top({ limit: Infinity }).filter(isWanted).slice(0, options.limit),
          );
        }
      },
    ),
    { numRuns: 150 },
  );
});

test("most postings of a common word are skipped once better notes are known", async ({ onTestFinished }) => {
  const texts = Array.from({ length: 500 }, (_, at) => [`${at}.md`, at % 25 === 0 ? "common rare" : "common"]);
  const top = await searcher(
    await catalogOf(Object.fromEntries(texts)),
    [
      ["common", 1],
      ["rare", 1],
    ],
    BY_QUERY.question.note,
  );
  const { add } = Scores.prototype;
  let scored = 0;
  onTestFinished(() => void (Scores.prototype.add = add));
  Scores.prototype.add = function (term, postings, start, end) {
    scored += end - start;
    add.call(this, term, postings, start, end);
  };

  expect(top({ limit: 2, windowRows: 50 })).toHaveLength(2);
  expect(scored).toBeLessThan(100);
});

test("among tens of thousands of passages that hold one of two words, the one that holds both comes first", async () => {
  const logOf = (word, at) => [
    `${word}${at}.md`,
    Array.from({ length: 40 }, (_, part) => `## ${part}\nThe ${word} n${at}.`).join("\n"),
  ];
  const logs = ["budget", "meeting"].flatMap((word) => Array.from({ length: 400 }, (_, at) => logOf(word, at)));
  const catalog = await catalogOf({ ...Object.fromEntries(logs), "x.md": "## 0\nThe budget meeting n1." });

  expect((await recallIn(catalog, { query: "budget meeting" })).results[0].path).toBe("x.md");
});
