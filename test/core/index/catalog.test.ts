import fc from "fast-check";
import { expect, test } from "vitest";
import { catalogOf, layout, put, recallIn } from "../../support/catalog.js";

const found = async (catalog, query) => (await recallIn(catalog, { query })).results;
const paths = (notes) => notes.map(({ path }) => path).sort();

test("after many edits, a catalog of many segments answers as a fresh one does", async () => {
  const section = fc.array(fc.constantFrom("heron", "heronry", "egret", "白鹭", "[[a]]", "#bird/wader"), {
    minLength: 1,
  });
  const text = fc
    .array(section, { size: "large", maxLength: 60 })
    .map((sections) => sections.map((words, at) => `# ${at}\n${words.join(" ")}`).join("\n"));
  const edit = fc.dictionary(fc.constantFrom("a.md", "b.md", "x/a.md", "Egret.md"), fc.option(text));
  const answers = async (catalog) => [
    await Promise.all(["heron", "白鹭 egret", "hero", "egrat"].map((query) => found(catalog, query))),
    paths(catalog.tagged("bird")),
    catalog.graph.backlinks("a.md"),
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 5, maxLength: 15 }), async (edits) => {
      const [live, texts] = [await catalogOf({}), {}];
      const present = (notes) => Object.fromEntries(Object.entries(notes).filter(([, content]) => content !== null));
      for (const changes of edits) {
        await put(live, present(changes));
        live.remove(Object.keys(changes).filter((path) => changes[path] === null));
        Object.assign(texts, changes);
        await answers(live);
      }

      expect(await answers(live)).toEqual(await answers(await catalogOf(present(texts))));
    }),
    { numRuns: 20 },
  );
});

test("a word that no note holds any more is not offered as a guess", async () => {
  const catalog = await catalogOf({ "Fish.md": "A pelican.", "Other.md": "A kiln." });
  expect(await found(catalog, "peli")).toHaveLength(1);
  await put(catalog, { "Fish.md": "A cod." });
  expect(await recallIn(catalog, { query: "peli" })).toEqual({ results: [], match: "none", notices: [] });
});

test.each([
  ["a missing letter", "pelcan", 1],
  ["an extra letter", "peliccan", 1],
  ["an extra last letter", "pelicanz", 1],
  ["a wrong letter", "pelikan", 1],
  ["two wrong letters", "pellkan", 0],
  ["a wrong first letter", "belican", 0],
])("a word with %s (%s) finds %i notes", async (_, query, count) => {
  expect(await found(await catalogOf({ "Fish.md": "A pelican." }), query)).toHaveLength(count);
});

test("a word said hundreds of times in a passage is not counted to the next one", async () => {
  const catalog = await catalogOf({ "Chant.md": `# One\n${"om ".repeat(600)}\n# Two\nSilence.` });
  expect((await found(catalog, "om")).map(({ heading }) => heading)).toEqual(["One"]);
});

test("a stored note is read back as it was parsed, whatever characters it holds", async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "binary" }), fc.constantFrom("", "\ud83d", " "), async (start, end) => {
      const passages = [start + end, end].map((text) => ({
        headings: [text],
        startLine: 1,
        endLine: 1,
        text,
        hash: 7,
      }));
      const note = { path: "a.md", title: start, aliases: [], tags: [], links: [], date: "2031-01-01", passages };

      expect(await (await catalogOf({ "a.md": note })).note("a.md").read()).toEqual(note);
    }),
  );
});

test("Notewell's own notes, its topics and the tagged notes follow edits and removals", async () => {
  const catalog = await catalogOf({
    "Notewell/Inbox/a.md": "One.",
    "Notewell/Topics/Tea/b.md": "Two.",
    "Notewell/Topics/Birds/c.md": "Three. #remember",
    "Notewell notes/d.md": "Four. #remember",
    "e.md": "Five. #remember",
  });

  await put(catalog, { "Notewell/Inbox/a.md": "One more.", "e.md": "Five." });
  catalog.remove(["Notewell/Topics/Birds/c.md"]);

  expect(paths(catalog.ownNotes())).toEqual(["Notewell/Inbox/a.md", "Notewell/Topics/Tea/b.md"]);
  expect(paths(catalog.ownNotes(layout.inbox))).toEqual(["Notewell/Inbox/a.md"]);
  expect(catalog.topics()).toEqual(["Tea"]);
  expect(paths(catalog.tagged("remember"))).toEqual(["Notewell notes/d.md"]);
});
