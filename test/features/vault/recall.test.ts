import { expect, test } from "vitest";
import { notesIn, vaultWith } from "../../support/vault.js";

const NOTES = {
  "Team Topologies.md":
    "---\ndate: 2020-02-02\ntags: [books/work]\n---\n# Notes\n\nStream-aligned squads own a product. See [[Conway]].\n",
  "ideas/Conway.md":
    "---\ndate: 2024-04-04\naliases: [mirroring hypothesis]\n---\nSystems copy their makers. Told by [[Melvin]].\n",
  "ideas/Melvin.md": "A programmer, writing in 1968.\n",
  "Bread.md": "Baking with rye flour.\n",
  "日本語.md": "東京でラーメンを食べました。\n",
  "한국어.md": "도서관에서 책을 읽었습니다.\n",
};
const DRAFT =
  "# Reorganising\n\nWe tried what Team Topologies suggests, and the mirroring hypothesis held up well in all of our departments during the last two winters.\n";
const hugeNote = (paragraphs) =>
  Array.from({ length: paragraphs }, (_, at) => `Rye loaf ${at}, after [[Bread]].`).join("\n\n");

test("a result holds the note's own words, where they stand and why they came up", async () => {
  const { results } = await notesIn(NOTES).recall({ query: "which squads have products?" });

  expect(results[0]).toEqual({
    path: "Team Topologies.md",
    kind: "note",
    heading: "Notes",
    startLine: 7,
    endLine: 7,
    text: "Stream-aligned squads own a product. See [[Conway]].",
    date: "2020-02-02",
    score: expect.any(Number),
    why: [{ route: "keyword", detail: 'matches "squads", "products"' }],
  });
  expect(results[1]).toMatchObject({
    path: "ideas/Conway.md",
    why: [{ route: "links", detail: "linked from Team Topologies" }],
  });
});

test.each([
  ["baked", "Bread.md"],
  ["ＲＹＥ", "Bread.md"],
  ["progra", "ideas/Melvin.md"],
  ["flouur", "Bread.md"],
  ["ラーメン", "日本語.md"],
  ["도서관", "한국어.md"],
])("keywords find %s", async (query, path) => {
  expect(await notesIn(NOTES).paths(query, { routes: ["keyword"] })).toEqual([path]);
});

test("titles and aliases in a draft are mentions, and lead on along links", async () => {
  const { results } = await notesIn(NOTES).recall({ query: DRAFT, draft: true, routes: ["links"] });

  expect(Object.fromEntries(results.map(({ path, why }) => [path, why[0].detail]))).toEqual({
    "ideas/Conway.md": 'mentioned in your draft as "mirroring hypothesis"',
    "Team Topologies.md": "mentioned in your draft",
    "ideas/Melvin.md": "linked from Conway",
  });
});

test("a draft does not recall itself, even sent as text with unsaved words", async () => {
  const paths = await notesIn({ ...NOTES, "Post.md": DRAFT }).paths(`${DRAFT}One more line.`);

  expect(paths).toContain("Team Topologies.md");
  expect(paths).not.toContain("Post.md");
});

test("eight passages by default, and no near-duplicates", async () => {
  const passage = "The kiln must cool for a whole night before its door is opened, or every glaze will craze";
  const distinct = Object.fromEntries(
    Array.from({ length: 12 }, (_, n) => [`n${n}.md`, `Kiln load ${n} held ${n + 20} pots.`]),
  );
  const vault = notesIn({ ...distinct, "a.md": `${passage}.`, "b.md": `> ${passage}, I hear.` });

  expect(await vault.paths("kiln")).toHaveLength(8);
  expect((await vault.paths("kiln", { limit: 50 })).filter((path) => !(path in distinct))).toHaveLength(1);
});

test.each([
  [{ folders: ["ideas"] }, ["ideas/Conway.md"]],
  [{ tags: ["#Books"] }, ["Team Topologies.md"]],
  [{ since: "2024-01-01", until: "2024-12-31" }, ["ideas/Conway.md"]],
  [{ exclude: ["Team Topologies"] }, ["ideas/Conway.md"]],
  [{ exclude: ["ideas/"] }, ["Team Topologies.md"]],
  [{ kinds: ["memory"] }, []],
])("the filter %j", async (filter, paths) => {
  expect(await notesIn(NOTES).paths("conway", { routes: ["keyword"], ...filter })).toEqual(paths);
});

test("when nothing bears on the query there are no results, and our own pages are not material", async () => {
  const vault = await vaultWith(NOTES);

  for (const query of ["what is the tide in Valparaíso?", "?!", "captured thoughts in the inbox", "memory"]) {
    expect(await vault.paths(query), query).toEqual([]);
  }
});

test("a guess at a word is owned up to", async () => {
  const { notices } = await notesIn(NOTES).recall({ query: "flouur", routes: ["keyword"] });

  expect(notices).toEqual(['No note holds "flouur", so similar words were tried.']);
});

test("a route that is off says so", async () => {
  expect((await notesIn(NOTES).recall({ query: "rye" })).notices).toEqual([
    "Not searched by meaning: NOTEWELL_SEMANTIC is off.",
  ]);
  expect((await notesIn(NOTES).recall({ query: "rye", language: "zh" })).notices).toEqual([
    "未按语义搜索：设置了 NOTEWELL_SEMANTIC=off。",
  ]);
});

test("part of a note finds that note as a quotation, but not as a draft", async () => {
  const rest = Array.from({ length: 40 }, (_, n) => `Later point ${n}.`).join(" ");
  const vault = notesIn({ ...NOTES, "Post.md": `${DRAFT}\n${rest}\n` });

  expect(await vault.paths(DRAFT)).toContain("Post.md");
  expect(await vault.paths(DRAFT, { draft: true })).not.toContain("Post.md");
});

test("the way a question is put is not searched for", async () => {
  expect(await notesIn({ ...NOTES, "Pens.md": "Written in ink." }).paths("What have I written about rye?")).toEqual([
    "Bread.md",
  ]);
});

test("a missing folder and a waiting change are both told of", async () => {
  const vault = await vaultWith(NOTES);
  vault.git("switch", "-c", "experiment");
  await vault.capture({ text: "A wombat" });

  const { notices } = await vault.recall({ query: "wombat", folders: ["nope"], routes: ["keyword"] });

  expect(notices).toEqual([
    'There are no notes in a folder "nope".',
    expect.stringContaining("1 change still waiting"),
  ]);
});

test("a daemon answers from what it has while a huge note is indexed, and says so", async () => {
  const vault = notesIn(NOTES);
  await vault.engine.index.ready();
  vault.engine.daemon = { pid: process.pid };
  vault.write("Huge.md", hugeNote(30_000));
  const indexed = vault.reindex("Huge.md");
  const meanwhile = await vault.recall({ query: "rye", routes: ["keyword"] });
  await indexed;

  expect(meanwhile).toMatchObject({
    results: [{ path: "Bread.md" }],
    notices: [expect.stringMatching(/being indexed/)],
  });
  expect(await vault.paths("rye")).toContain("Huge.md");
});

test("copies of a template do not crowd out a different note", async () => {
  const copies = Array.from({ length: 80 }, (_, at) => [`Days/${at}.md`, "Water the garden.\n"]);
  const vault = notesIn({ ...Object.fromEntries(copies), "Drip.md": "Drip lines water the garden at night.\n" });

  expect(await vault.paths("water the garden")).toEqual(["Days/0.md", "Drip.md"]);
});

test("a name that is an everyday word does not hide its namesake", async () => {
  const vault = notesIn({ "Will.md": "A friend.\n", "Wills.md": "Testaments.\n", "Zeal.md": "Keenness.\n" });
  for (const path of ["Will.md", "Wills.md"]) {
    vault.write(path, `${vault.read(path)}More.\n`);
    await vault.reindex();
    expect(await vault.paths("about wills", { routes: ["links"] })).toEqual(["Wills.md"]);
  }
});

test("what a daemon has just forgotten is gone, even behind a huge note", async () => {
  const vault = await vaultWith();
  await vault.remember({ text: "The shed key is under the kiln" });
  const [, id] = /\^(\S+)$/.exec((await vault.recall({ query: "shed key" })).results[0].text);
  vault.engine.daemon = { pid: process.pid };
  vault.write(".gitignore", `${vault.read(".gitignore")}Huge.md\n`);
  vault.write("Huge.md", hugeNote(100_000));
  void vault.reindex("Huge.md");
  await vault.forget({ id });

  expect(await vault.paths("shed key")).toEqual([]);
});
