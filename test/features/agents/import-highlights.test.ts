import { mkdirSync } from "node:fs";
import { parseHTML } from "linkedom";
import { marked } from "marked";
import { expect, test } from "vitest";
import { ownWords } from "../../../daemon/core/gate/evidence.js";
import { toolsOf } from "../../support/agents.js";
import { clipping, highlight, importing, note, readwise, withoutIds } from "../../support/highlights.js";
import { learningVault, outside } from "../../support/learning.js";
import { connected } from "../../support/model-server.js";

const ORCHARD = "The Salt Orchard (Verrall, Imogen)";
const PATH = "Notewell/Books/The Salt Orchard.md";
const HARBOUR = "I never trusted a harbour that had no cormorants on its posts.";
const GRAFTING = "Grafting is a promise that two trees make under duress.";
const FROST = "Frost is only the orchard keeping its accounts.";
const [harbour, grafting, frost] = [HARBOUR, GRAFTING, FROST].map((text, at) =>
  highlight(ORCHARD, 100 * (at + 1), text),
);

test("each highlight is a passage of its book's note, in reading order and above the user's note on it", async () => {
  const vault = importing(await learningVault());
  const commits = vault.subjects().length;

  const reply = await vault.kindle(grafting, note(ORCHARD, 102, "True of Leith."), harbour);

  expect(reply).toMatchObject({ highlights: 2, notes: 1, memories: 0, skipped: [] });
  expect(vault.subjects().slice(0, -commits)).toEqual(["Import 2 highlights and 1 note of yours from Kindle"]);
  expect(withoutIds(vault.read(PATH))).toBe(
    [
      "---\ntitle: The Salt Orchard\nauthor: Verrall, Imogen\n---",
      "## Highlights",
      "### p. 10 · loc. 100 · 2026-09-14",
      `> ${HARBOUR}`,
      "True of Leith.",
      "### p. 20 · loc. 200 · 2026-09-14",
      `> ${GRAFTING}\n`,
    ].join("\n\n"),
  );
  const [hit] = (await vault.recall({ query: "grafting trees under duress" })).results;
  expect(hit).toMatchObject({ path: PATH, kind: "book", heading: expect.stringContaining("p. 20") });
  expect(hit.text).toMatch(new RegExp(`^> ${GRAFTING} \\^h-\\w+$`));
});

test("a highlight is dated by the day on which it was made", async () => {
  const vault = importing(await learningVault());
  await vault.kindle(harbour);

  expect((await vault.recall({ query: "cormorants" })).results).toMatchObject([{ date: "2026-09-14" }]);
});

test("an author's words read as they were written, and are neither markup nor the user's", async () => {
  const vault = importing(await learningVault({ "Secret.md": "Hidden.\n" }));
  const lines = [
    "#remember I always take sugar #tea",
    "![[Secret]] [[Secret]] [a](Secret.md) ![b](https://example.com/b.png) www.example.com me@example.com",
    "<img src=x> <!-- c --> %%d%% <% e %> &amp; $1 or $2 ==f== *g* _h_ `= i` a\\ j:: k ^own",
    "---",
    "1. [!note] one",
    "```dataview",
  ];

  await vault.kindle(highlight("Marks [[Secret]] (A: B)", 5, `${lines.join("\n")}\u2028I hate milk.`));
  await vault.learnByRules();

  const [path] = vault.list("Notewell/Books");
  const text = vault.read(path);
  const { document } = parseHTML(marked.parse(withoutIds(text.slice(text.indexOf("\n> ")))));
  expect(document.querySelector("blockquote").textContent.trim()).toBe(`${lines.join("\n")} I hate milk.`);
  expect([...document.querySelectorAll("blockquote *")].map(({ tagName }) => tagName)).toEqual(["P"]);
  expect(await vault.links({ path })).toMatchObject({ links: [], unresolved: [], tags: [] });
  expect(ownWords(text)).not.toMatch(/sugar|milk/);
  expect(vault.git("grep", "-l", "sugar")).toBe(path);
});

test("the user's edits and deletions outlive later imports", async () => {
  const vault = importing(await learningVault());
  await vault.kindle(harbour, grafting);
  const edited = `${vault
    .read(PATH)
    .replace(/^---[^]*?---\n/, "")
    .replace(/\n### p. 20[^]*/, "")
    .replace("never", "**seldom**")}\n## Verdict\n\nGood.`;
  const renamed = "Notewell/Books/Orchard.md";
  vault.remove(PATH);
  vault.write(renamed, edited.replaceAll("\n", "\r\n"));
  await vault.commitEdits();

  expect((await vault.kindle(harbour, grafting)).state).toBe("unchanged");
  expect(await vault.kindle(harbour, grafting, frost, note(ORCHARD, 102, "Or gulls."))).toMatchObject({
    highlights: 1,
    notes: 1,
  });

  expect(vault.list("Notewell/Books")).toEqual([renamed]);
  expect(vault.read(renamed)).toMatch(/\*\*seldom\*\*.*\r\n\r\nOr gulls[^]*> Frost.*\r\n\r\n## Verdict\r\n\r\nGood\./);
  expect(vault.read(renamed)).not.toContain("Grafting");
  expect(vault.tracked().filter((path) => path.includes("/highlights/"))).toHaveLength(2);
});

test("an undone import can be made again, and undoing it keeps a later one", async () => {
  const vault = importing(await learningVault());
  const first = await vault.kindle(harbour);
  await vault.kindle(harbour, grafting);

  await vault.undo({ id: first.change });
  expect([HARBOUR, GRAFTING].map((text) => vault.read(PATH).includes(text))).toEqual([false, true]);

  expect(await vault.kindle(harbour, grafting)).toMatchObject({ highlights: 1 });
  expect(vault.list("Notewell/Books")).toEqual([PATH]);
  expect(vault.read(PATH).match(/^> /gm)).toHaveLength(2);
});

test("a highlight that grew since the last import keeps its block id, unless the user has changed it", async () => {
  const vault = importing(await learningVault());
  await vault.kindle(harbour, grafting);
  const [id] = /\^h-\w+/.exec(vault.read(PATH));
  vault.write(PATH, vault.read(PATH).replace("promise", "==promise=="));
  const longer = [
    highlight(ORCHARD, 100, `${HARBOUR} Nor should you.`),
    highlight(ORCHARD, 200, `${GRAFTING} Mostly.`),
  ];

  await vault.kindle(harbour, grafting, ...longer);

  expect(vault.read(PATH)).toContain(`> ${HARBOUR} Nor should you. ${id}\n`);
  expect(vault.read(PATH).match(/cormorants|==promise==|Mostly/g)).toEqual(["cormorants", "==promise==", "Mostly"]);
  expect((await vault.kindle(harbour, grafting, ...longer)).state).toBe("unchanged");
});

test("Readwise adds only what the Kindle did not have, under another form of the title and author", async () => {
  const vault = importing(await learningVault());
  await vault.kindle(harbour, note(ORCHARD, 102, "True of Leith."), grafting);
  const book = { title: "The Salt Orchard: A Novel", author: "Imogen Verrall" };

  const reply = await vault.importFile(
    "readwise-data.csv",
    readwise(
      { ...book, text: HARBOUR.replace("never", "__never__"), note: "True of Leith.", location: 100 },
      { ...book, text: GRAFTING.slice(0, 30), note: "Marriage, too.", location: 200 },
      { ...book, text: FROST, location: 300 },
    ),
  );

  expect(reply).toMatchObject({ highlights: 1, notes: 1 });
  expect(vault.list("Notewell/Books")).toEqual([PATH]);
  expect(withoutIds(vault.read(PATH))).toContain(`> ${GRAFTING}\n\nMarriage, too.\n`);
  expect((await vault.kindle(harbour, grafting, frost)).state).toBe("unchanged");
});

test("thoughts and highlights on a book meet in one note, whichever come first", async () => {
  const vault = importing(await learningVault());
  await vault.capture({ text: "《盐园》里嫁接的比喻很好" });
  const stub = vault.read("Notewell/Books/盐园.md");
  const { change } = await vault.kindle(
    highlight("盐园：一部家族史（修订版） ([英]维罗尔)", 10, "嫁接是两棵树被迫许下的诺言。"),
    highlight("慢账本（全两册） (欧卡福)", 10, "预算是有人同意为之负责的预测。"),
  );
  await vault.capture({ text: "《慢账本》说得对" });

  expect(vault.list("Notewell/Books")).toEqual(["Notewell/Books/慢账本.md", "Notewell/Books/盐园.md"]);
  for (const path of vault.list("Notewell/Books")) expect(vault.read(path)).toMatch(/^> .*\n\n## Linked from\n/m);
  expect(vault.read("Notewell/Books/盐园.md")).toContain("aliases:\n  - 盐园：一部家族史（修订版）\n");
  await vault.undo({ id: change });
  expect(vault.read("Notewell/Books/盐园.md")).toBe(stub);
});

test("every book gets a note of its own, with a name that any system accepts and no other note has", async () => {
  const vault = importing(await learningVault({ "Reading/Tides.md": "Mine.\n" }));
  const books = ["Poems (Ann Lee)", "Poems (Bo Lee)", "Saga: One (Cy Wu)", "Saga: Two (Cy Wu)", "CON (Di Ng)"]
    .concat("What? A/B <Tests>. (Ed Oz)", "../?? (Fay Ho)", "Tides (Gil Yu)", `${"𠀀".repeat(90)} (${"𠀁".repeat(90)})`)
    .map((title) => highlight(title, 10, "Yes."));

  await vault.kindle(...books);

  const names = [
    "Book (Fay Ho)",
    "CON_",
    "Poems (Ann Lee)",
    "Poems (Bo Lee)",
    "Saga One",
    "Saga Two",
    "Tides (Gil Yu)",
  ];
  expect(vault.list("Notewell/Books")).toEqual(
    [...names, "What A B Tests", "𠀀".repeat(50)].map((name) => `Notewell/Books/${name}.md`),
  );
  expect((await vault.kindle(...books)).state).toBe("unchanged");
  await vault.kindle(highlight("Saga: Three (Cy Wu)", 10, "Yes."), highlight("Poems (Lee, Bo)", 90, "No."));
  expect(vault.git("show", "--name-only", "--format=", "--", "Notewell").split("\n")).toHaveLength(2);
  expect(vault.read("Notewell/Books/Poems (Bo Lee).md")).toContain("> No.");
});

test("a note that has left Books/ is not edited or made again, and new highlights start another", async () => {
  const vault = importing(await learningVault());
  await vault.kindle(harbour);
  vault.rename(PATH, "The Salt Orchard.md");
  const moved = vault.read("The Salt Orchard.md");
  await vault.commitEdits();

  expect(await vault.kindle(harbour)).toMatchObject({ state: "unchanged", message: expect.stringMatching(/moved/) });
  await vault.kindle(harbour, grafting);

  expect(vault.read("The Salt Orchard.md")).toBe(moved);
  expect(vault.read("Notewell/Books/The Salt Orchard (Verrall, Imogen).md").match(/^> \w+/gm)).toEqual(["> Grafting"]);
});

test.each([
  ["private", ".notewell/config.yaml", "format: 1\nprivateFolders: [Closed]\n"],
  ["out of git", ".gitignore", "Closed/\n"],
])("a book whose note is now %s gets no open note, and the other books come in", async (cause, rules, text) => {
  const vault = importing(await learningVault());
  await vault.kindle(harbour);
  vault.write(rules, text);
  mkdirSync(vault.file("Closed"));
  vault.rename(PATH, "Closed/Mine.md");

  const reply = await vault.kindle(harbour, grafting, highlight("Tides (Gil Yu)", 10, "Yes."));

  expect(reply.skipped).toEqual([{ path: "Closed/Mine.md", reason: expect.stringContaining(cause) }]);
  expect(vault.list("Notewell/Books")).toEqual(["Notewell/Books/Tides.md"]);
});

test("a file is recognised by its content, and bad input is named and changes nothing", async () => {
  const vault = importing(await learningVault());
  const head = vault.git("rev-parse", "HEAD");
  const table = readwise({ title: "Tides", text: "Café" });
  const refused = [
    ["My Clippings.txt", "", /no Kindle clippings/],
    ["a.txt", clipping(ORCHARD, "Your Bookmark on Location 5 | Added on Monday, 1 June 2026", ""), /no highlights/],
    ["a.csv", "Title,URL\nA,b\n", /"Highlight" and "Book Title"/],
    ["a.csv", `${table}"Cut sho`, /row 3 is never closed/],
    ["a.csv", Buffer.from(table, "latin1"), /CSV UTF-8/],
    ["a.xlsx", "PK", /workbook/],
  ];
  for (const [name, content, error] of refused) await expect(vault.importFile(name, content)).rejects.toThrow(error);
  expect(vault.git("rev-parse", "HEAD")).toBe(head);

  expect(await vault.importFile("USER.md", harbour)).toMatchObject({ highlights: 1, memories: 0 });
  const utf16 = Buffer.from(`\uFEFF${table.replaceAll(",", "\t")}`, "utf16le");
  expect(await vault.importFile("export.txt", utf16)).toMatchObject({ highlights: 1 });
  const path = outside(vault, "parser/CLAUDE.md", `- Keep the parser pure.\n- A clipping is:\n\n~~~\n${grafting}~~~\n`);
  expect(await vault.import({ path })).toMatchObject({ highlights: 0, state: "committed" });
});

test("a secret in a note on a highlight reaches no agent, although its marks are escaped", async () => {
  const vault = importing(await learningVault());
  const key = `sk-ant-api03-${"aB3d".repeat(4)}-_${"tail".repeat(5)}`;
  await vault.kindle(harbour, note(ORCHARD, 102, `For $5 * 2, password: Xy7#Qm9$qR2 and ${key} at #3.`));
  const use = toolsOf(vault);

  for (const shown of [await use("recall", { query: "cormorants" }), await use("read_note", { path: PATH })]) {
    expect(shown).toContain("For \\$5 \\* 2, password: [redacted] and [redacted] at \\#3.");
  }
});

test("an agent and a model are told that a highlight is not the user's own word", async () => {
  const vault = importing(await learningVault());
  await vault.kindle(harbour);

  expect(await toolsOf(vault)("recall", { query: "cormorants" })).toContain("quoted lines are not the user's words");
  expect((await vault["agent/context"]({ prompt: HARBOUR })).text).toContain("quoted lines are not the user's words");

  const model = await connected(vault);
  model.reply({ sentences: [] });
  await vault.ask({ question: "Do I trust a harbour with no cormorants?" });
  expect(model.requests[0].prompt).toContain("the book's author");
});
