import fc from "fast-check";
import { expect, test } from "vitest";
import { Catalog } from "../../../daemon/core/recall/catalog.js";
import { NumberLists } from "../../../daemon/core/recall/number-lists.js";
import { recall } from "../../../daemon/core/recall/recall.js";
import { recordsOf, restoreRecord } from "../../../daemon/core/recall/saved-catalog.js";
import { atOnce } from "../../../daemon/core/slices.js";
import { Layout } from "../../../daemon/core/vault/layout.js";

const layout = new Layout("Notewell");
const put = (catalog, path, text) => atOnce(catalog.put(path, text, 0));
const found = (catalog, query) => recall(catalog, { query }).results;

function catalogOf(texts) {
  const catalog = new Catalog(layout);
  for (const [path, text] of texts) put(catalog, path, text);
  return catalog;
}

test("number lists hold what was pushed, however their growth interleaves", () => {
  const push = fc.tuple(fc.nat(5), fc.nat(2 ** 32 - 1));
  fc.assert(
    fc.property(fc.array(push, { size: "xlarge" }), (pushes) => {
      const plain = [[1], [2, 3], [4, 5, 6], [7], [8], [9]];
      const lists = new NumberLists();
      for (const values of plain) lists.create(values);
      for (const [list, value] of pushes) {
        plain[list].push(value);
        lists.push(list, value);
      }
      expect(plain.map((_, list) => [...lists.read(list)])).toEqual(plain);
    }),
    { numRuns: 20 },
  );
});

test("after many edits, a catalog and its restored copy answer as a fresh one does", () => {
  const section = fc.array(fc.constantFrom("heron", "heronry", "egret", "白鹭", "[[a]]"), { minLength: 1 });
  const text = fc
    .array(section, { size: "large", maxLength: 60 })
    .map((sections) => sections.map((words, at) => `# ${at}\n${words.join(" ")}`).join("\n"));
  const edit = fc.tuple(fc.constantFrom("a.md", "b.md", "x/a.md"), fc.option(text));
  const answers = (catalog) => ["heron", "白鹭 egret", "hero", "egrat"].map((query) => found(catalog, query));
  fc.assert(
    fc.property(fc.array(edit, { minLength: 20, maxLength: 30 }), (edits) => {
      const [live, texts] = [new Catalog(layout), new Map()];
      for (const [path, content] of edits) {
        atOnce(content === null ? live.remove(path) : live.put(path, content, 0));
        if (content === null) texts.delete(path);
        else texts.set(path, content);
        found(live, "hero");
      }
      const restored = new Catalog(layout);
      for (const record of recordsOf(live)) restoreRecord(restored, JSON.parse(JSON.stringify(record)));

      const fresh = answers(catalogOf(texts));
      expect(answers(live)).toEqual(fresh);
      expect(answers(restored)).toEqual(fresh);
    }),
    { numRuns: 15 },
  );
});

test("a note saved again and again is found at every step, and the index does not grow", () => {
  const catalog = catalogOf([["Other.md", "An egret."]]);
  const textOf = (save) => Array.from({ length: 50 }, (_, at) => `# ${at}\nA heron, save${save}.`).join("\n");
  put(catalog, "Log.md", textOf(0));
  for (let save = 1; save <= 12; save++) {
    const steps = catalog.put("Log.md", textOf(save), 0);
    while (!steps.next().done) {
      expect(found(catalog, "heron")[0].path).toBe("Log.md");
    }
  }
  expect(catalog.keywords.nextEntry).toBeLessThan(300);
  expect(found(catalog, "egret")).toMatchObject([{ path: "Other.md" }]);
});

test("a word that no note holds any more is not offered as a guess", () => {
  const catalog = catalogOf([["Fish.md", "A pelican."]]);
  expect(found(catalog, "peli")).toHaveLength(1);
  put(catalog, "Fish.md", "A cod.");
  expect(recall(catalog, { query: "peli" })).toEqual({ results: [], match: "none", notices: [] });
});

test("a word said hundreds of times in a passage is not counted to the next one", () => {
  const catalog = catalogOf([["Chant.md", `# One\n${"om ".repeat(600)}\n# Two\nSilence.`]]);
  expect(found(catalog, "om").map(({ heading }) => heading)).toEqual(["One"]);
});

test("Notewell's own notes, its topics and the notes to remember follow edits and removals", () => {
  const catalog = catalogOf([
    ["Notewell/Inbox/a.md", "One."],
    ["Notewell/Topics/Tea/b.md", "Two."],
    ["Notewell/Topics/Birds/c.md", "Three. #remember"],
    ["Notewell notes/d.md", "Four. #remember"],
    ["e.md", "Five. #remember"],
  ]);
  const paths = (notes) => [...notes].map(({ path }) => path).sort();

  put(catalog, "Notewell/Inbox/a.md", "One more.");
  put(catalog, "e.md", "Five.");
  atOnce(catalog.remove("Notewell/Topics/Birds/c.md"));

  expect(paths(catalog.ownNotes())).toEqual(["Notewell/Inbox/a.md", "Notewell/Topics/Tea/b.md"]);
  expect(paths(catalog.ownNotes(layout.inbox))).toEqual(["Notewell/Inbox/a.md"]);
  expect(catalog.topics()).toEqual(["Tea"]);
  expect(paths(catalog.toRemember)).toEqual(["Notewell notes/d.md"]);
});
