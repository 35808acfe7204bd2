import { expect, test } from "vitest";
import { notesIn } from "../../support/vault.js";

const SALT = "Salt tightens gluten and slows the yeast, which is why an unsalted dough rises fast and then collapses.";
const STEAM = "Steam keeps the crust soft for the first ten minutes in the oven, so the loaf can spring.";
const NOTES = {
  "Salt.md": `${SALT}\n`,
  "Oven.md": `${STEAM}\n`,
  ...Object.fromEntries(
    ["sea", "rock", "flaky", "grey", "smoked", "kosher"].map((kind, at) => [
      `Pantry/${kind}.md`,
      `With ${kind} salt the yeast needed ${at + 2} hours, and this dough was the ${kind} batch.\n`,
    ]),
  ),
};
const DRAFT =
  "# Better bread\n\n- Salt slows the yeast in a dough.\n- Steam in the oven helps the crust.\n- Bicycles want oiled chains.\n\nTODO: photos\n";
const forDraft = (notes, options) => notesIn(notes).recall({ query: DRAFT, draft: true, ...options });

test("each point gets its passages, and one with nothing behind it says so", async () => {
  const { points, results } = await forDraft(NOTES);

  expect(points).toEqual([
    { text: "Salt slows the yeast in a dough.", startLine: 3, endLine: 3, match: "clear" },
    { text: "Steam in the oven helps the crust.", startLine: 4, endLine: 4, match: "clear" },
    { text: "Bicycles want oiled chains.", startLine: 5, endLine: 5, match: "none" },
  ]);
  expect(
    results
      .slice(0, 2)
      .map(({ text, point }) => [point, text])
      .sort(),
  ).toEqual([
    [0, SALT],
    [1, STEAM],
  ]);
  expect(results.map(({ point }) => point).sort()).toEqual([0, 0, 0, 1]);
});

test.each([
  [
    "a list of links",
    "- [[Salt]]\n- [[Yeast dough]]\n- [Steam oven crust](https://example.com/steam)\n\nSee also: [[Oven]]",
  ],
  ["a table of contents", "1. [[#Salt and yeast]]\n2. [[#Steam in the oven]]"],
  ["a folder tree", "├── salt yeast dough\n│   └── steam oven crust"],
  ["a template", "---\ntopic: salt yeast dough\n---\n## Salt\n\nYeast: {{yeast}}\nDough:\n\n## Steam"],
  ["a query", '```dataview\nlist from "salt yeast dough" where steam and oven and crust\n```'],
  ["an empty note", ""],
])("%s is never material, and follows real answers to a question", async (_, text) => {
  const notes = { "Salt.md": NOTES["Salt.md"], "Yeast dough index.md": text };

  expect((await forDraft(notes)).results.map(({ path }) => path)).toEqual(["Salt.md"]);
  expect(await notesIn(notes).paths("what do I have on salt, yeast and dough?")).toEqual(["Salt.md"]);
  expect((await notesIn(notes).paths("salt yeast dough"))[0]).toBe("Salt.md");
});

test("an empty note is not the answer to a question that names it", async () => {
  const vault = notesIn({ "Yeast.md": "", "Salt.md": NOTES["Salt.md"] });

  expect((await vault.paths("why does yeast make a dough collapse?"))[0]).toBe("Salt.md");
});

test("a list of links is still found by its name", async () => {
  expect((await notesIn({ ...NOTES, "Baking map.md": "- [[Salt]]\n- [[Oven]]\n" }).paths("baking map"))[0]).toBe(
    "Baking map.md",
  );
});

test("what the user captured comes before their notes, and those before what they clipped", async () => {
  const said = (word) => `Teams decide faster when one ${word} owns the call.\n`;
  const vault = notesIn({
    "A.md": `---\nsource: https://example.com/a\nauthor: Someone\n---\n${said("manager")}`,
    "B.md": said("engineer"),
    "Notewell/Inbox/C.md": said("designer"),
  });

  for (const query of ["I'm writing about how teams decide. What do I have?", "how teams decide"]) {
    expect(await vault.paths(query)).toEqual(["Notewell/Inbox/C.md", "B.md", "A.md"]);
  }
});

test("a passage that the draft already quotes is not offered again", async () => {
  const { results } = await forDraft(NOTES, { query: `${DRAFT}\n> ${SALT}\n` });

  expect(results.map(({ path }) => path)).toContain("Oven.md");
  expect(results.map(({ path }) => path)).not.toContain("Salt.md");
});

test.each([
  ["\n\n", 1],
  ["\n\n\n", 1],
  ["\n \n", 2],
  ["\n\n## More\n\n", 2],
])("neighbours parted by %j make %i result, in the note's own words", async (gap, count) => {
  const filled = (word) => Array.from({ length: 9 }, (_, at) => `Steam ${word} crust ${at} ${word} oven.`).join(" ");
  const note = filled("softens") + gap + filled("glazes");
  const { results } = await forDraft({ "Oven.md": note });

  expect(results).toHaveLength(count);
  expect(results.map(({ text }) => text).join()).toMatch(/softens[^]*glazes|glazes[^]*softens/);
  for (const { text, startLine, endLine } of results) {
    expect(text).toBe(
      note
        .split("\n")
        .slice(startLine - 1, endLine)
        .join("\n"),
    );
  }
});

test("a request is searched for its subject, and says so", async () => {
  const vault = notesIn({
    "写作.md": "我要写一篇文章的时候，先找一下相关的素材。\n",
    "Notewell/Inbox/想法.md": "工程团队做决策，机制比人重要：先写清楚谁来拍板。\n",
  });
  const found = await vault.recall({
    query: '我要写一篇关于"工程团队决策机制"的文章，给我找一下相关的素材',
    routes: ["keyword"],
  });

  expect(found).toMatchObject({
    subject: "工程团队决策机制",
    results: [{ path: "Notewell/Inbox/想法.md" }],
    notices: expect.arrayContaining(['Searched for "工程团队决策机制".']),
  });
  expect(found.results[0].why[0].detail).toBe('matches "工程", "团队", "决策", "机制"');
});

test("everyday words are never given as the reason", async () => {
  const vault = notesIn({ "Ferry.md": "We never go by ferry in winter.\n", "Cat.md": "Cats never go out.\n" });
  const { results } = await vault.recall({ query: "never go ferry" });

  expect(results[0].why.map(({ detail }) => detail)).toContain('matches "ferry"');
  expect(JSON.stringify(results.map(({ why }) => why))).not.toMatch(/never|go\b/);
});

test.each(["language of whales", "how do I tune a piano?", "I'm writing about the language of whales, anything?"])(
  "%s is no clear match for a note that shares its other words",
  async (query) => {
    const vault = notesIn({
      "Language.md": "A language changes while it is spoken.\n",
      "Engine.md": "Tune it yearly.\n",
    });

    expect((await vault.recall({ query })).match).toBe("loose");
  },
);

test("notes that link to each other do not outrank the direct answer", async () => {
  const names = ["TCP", "UDP", "Socket", "NAT", "Firewall", "Proxy"];
  const links = names.map((name) => `[[${name}]]`).join(", ");
  const vault = notesIn({
    ...Object.fromEntries(names.map((name) => [`${name}.md`, `A ${name} deals with a port, as do ${links}.\n`])),
    "Notewell/Memory/MEMORY.md": "- The staging server listens on 8443. (2031-05-01, told directly) ^m-1\n",
  });

  expect((await vault.paths("What port does staging use?"))[0]).toBe("Notewell/Memory/MEMORY.md");
});
