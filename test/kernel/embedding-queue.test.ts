import { expect, test } from "vitest";
import { keywordCandidates } from "../../daemon/core/recall/candidates.js";
import { EmbeddingQueue } from "../../daemon/kernel/indexing/embedding-queue.js";
import { catalogOf, put } from "../support/catalog.js";

const noteOf = (date, ...sections) =>
  `---\ndate: ${date}\n---\n${sections.map((text) => `# Part\n${text}\n`).join("")}`;
const NOTES = {
  "Old.md": noteOf("2020-01-01", "old one", "old two", "a heron"),
  "New.md": noteOf("2031-01-01", "new one", "new two"),
  "Notewell/Conversations/Talk.md": noteOf("2031-06-01", "talk one", "talk two"),
};

async function queueFor(notes) {
  const [catalog, vectors, queue] = [await catalogOf(notes), new Set(), new EmbeddingQueue()];
  queue.addEveryNote();
  const embed = async (count = Infinity) => {
    const texts = [];
    while (texts.length < count && !queue.isEmpty) {
      const next = await queue.next(catalog, vectors);
      const passage = await next?.note.passage(next.at);
      if (passage && vectors.add(passage.hash)) texts.push(passage.text);
    }
    return texts;
  };
  return { catalog, queue, embed };
}

test("one passage of every note is embedded before the rest, newer notes first and conversations last", async () => {
  const { embed } = await queueFor(NOTES);

  expect(await embed()).toEqual(["new one", "old one", "talk one", "new two", "old two", "a heron", "talk two"]);
});

test("a note is first represented by a passage that says something", async () => {
  const claim = "Herons stand still in shallow water for many minutes, because fish notice movement sooner than shape.";
  const { embed } = await queueFor({ "Herons.md": noteOf("2031-01-01", "Source: a book", claim) });

  expect(await embed(1)).toEqual([claim]);
});

test("a query's keyword candidates jump the queue, and then a note that was just saved", async () => {
  const { catalog, queue, embed } = await queueFor(NOTES);
  await embed(1);

  await put(catalog, { "Saved.md": noteOf("2010-01-01", "saved one", "saved two") });
  queue.addChanged("Saved.md");
  queue.prefer((current) => keywordCandidates(current, { request: {}, subject: "herons" }));

  expect(await embed(4)).toEqual(["a heron", "saved one", "saved two", "talk one"]);
  expect(await embed()).toHaveLength(4);
});
