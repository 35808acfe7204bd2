import { expect, test } from "vitest";
import { captureChange, filingFor } from "../../../daemon/features/vault/index.js";
import { vaultWith } from "../../support/vault.js";

const BOOK = { "Books/Team Topologies.md": "Four kinds of team.\n", "认知负荷.md": "工作记忆有限。\n" };
const thoughtIn = ({ paths }) => paths.find((path) => /\/2031-05-04[^/]*$/.test(path));

test.each(["---\ntags: [x]\n---\n<% tp.run() %>  two  spaces \r\n\ttab", "../../CON: a/b?*", "🙂", "长".repeat(500)])(
  "a thought is kept word for word under a safe name: %j",
  async (text) => {
    const vault = await vaultWith();

    const [path] = (await vault.capture({ text })).paths;

    expect(path).toMatch(/^Notewell\/Inbox\/2031-05-04[^/\\:*?"<>|#^[\]]{0,50}\.md$/);
    expect(vault.read(path)).toBe(`---\ndate: 2031-05-04T09:30\n---\n${text}\n`);
  },
);

test("the same thought again names the first, makes no copy, and loses no tag", async () => {
  const vault = await vaultWith();
  const first = await vault.capture({ text: "Oolong wants cooler water, about 85 degrees." });
  const [path] = first.paths;
  vault.clock.skipDays(3);

  for (const text of [
    "OOLONG wants  cooler water，about 85 degrees",
    "Oolong wants cooler\r\nwater; about 85 degrees!",
  ]) {
    expect(await vault.capture({ text })).toMatchObject({
      change: first.change,
      state: "unchanged",
      message: expect.stringContaining(path),
    });
  }
  await vault.capture({ text: "#tea Oolong wants cooler water, about 85 degrees" });
  await vault.capture({ text: "Oolong wants cooler water, about 85 degrees #tea #heat" });

  expect(vault.list("Notewell/Inbox")).toEqual([path]);
  expect(vault.read(path)).toBe(
    "---\ndate: 2031-05-04T09:30\ntags:\n  - tea\n  - heat\n---\nOolong wants cooler water, about 85 degrees.\n",
  );
});

test("a thought that is nearly the same is saved word for word, and points to the first", async () => {
  const vault = await vaultWith();
  const pairs = [
    ["No, deploy the billing service on Friday", "No deploy the billing service on Friday"],
    ["The freezer in the garage should stay at -18 degrees", "The freezer in the garage should stay at 18 degrees"],
    ["Steep the green leaves for 1.5 minutes in a warm pot", "Steep the green leaves for 15 minutes in a warm pot"],
    ["Pick #rust over #go for the parser rewrite", "Pick #go over #rust for the parser rewrite"],
    [
      "The spare garage key for the old blue delivery van that Grandpa keeps behind the bakery is now here",
      "The spare garage key for the old blue delivery van that Grandpa keeps behind the bakery is nowhere",
    ],
    ["开会的成本比我们想的高很多", "开会的成本比我们想的要高很多"],
  ];
  for (const [earlier, text] of pairs) {
    const first = thoughtIn(await vault.capture({ text: earlier, topic: "Notes" }));
    const reply = await vault.capture({ text, topic: "Notes" });

    expect(reply.message).toContain(`nearly the same as ${first}`);
    expect(vault.read(thoughtIn(reply))).toMatch(/^similar: "\[\[2031/m);
    expect(vault.read(thoughtIn(reply)).endsWith(`---\n${text}\n`)).toBe(true);
    expect((await vault.links({ path: thoughtIn(reply) })).links).toContain(first);
  }
});

test("a repeat shows no private or ignored note to an agent, and puts neither's name in another note", async () => {
  const [secret, local] = ["The kiln cracked during the second firing", "Salary talks with Monday's recruiter stalled"];
  const vault = await vaultWith({
    ".notewell/config.yaml": "privateFolders: [Notewell/Topics/Diary]\n",
    ".gitignore": "Notewell/Topics/Local/\n",
    "Notewell/Topics/Diary/Zebra.md": `${secret}\n`,
    "Notewell/Topics/Local/Yak.md": `${local}\n`,
  });
  const { index, kernel } = vault.engine;

  for (const text of [secret, local]) {
    expect((await vault.capture({ text })).state).toBe("unchanged");
    const near = await vault.capture({ text: `${text} badly`, topic: "Open" });
    expect(near.message).toMatch(/Zebra|Yak/);
    expect(vault.read(thoughtIn(near))).not.toMatch(/similar|Zebra|Yak/);

    const filing = await filingFor(index, text, "d-iary", kernel.openView().settings);
    const reply = await kernel.writes.submit(captureChange, { text, filing, agent: "claude-code" });
    expect(reply.state).toBe("committed");
    expect(JSON.stringify(reply) + vault.read(thoughtIn(reply))).not.toMatch(/Zebra|Yak|Diary|Local/);
  }
});

test("a thought is linked both ways with the notes it mentions, which are not edited", async () => {
  const vault = await vaultWith(BOOK);

  const reply = await vault.capture({ text: "这和认知负荷有关, as in team topologies" });

  expect(reply.paths).toHaveLength(1);
  expect((await vault.links({ path: reply.paths[0] })).links).toEqual(Object.keys(BOOK));
  expect((await vault.links({ path: "Team Topologies" })).backlinks).toEqual(reply.paths);
});

test("a setting extends Linked from to the user's notes; the section is no edge, and undo restores every byte", async () => {
  const path = "Team Topologies.md";
  const vault = await vaultWith({
    [path]: "Four kinds.\r\nNo end",
    ".notewell/config.yaml": "linkedFromInYourNotes: true\n",
  });

  const first = await vault.capture({ text: "One on Team Topologies" });
  const second = await vault.capture({ text: "Two on Team Topologies" });
  expect(vault.read(path)).toMatch(
    /^Four kinds.\r\nNo end\r\n## Linked from\r\n.*\r\n\r\n- \[\[.*One.*\]\]\r\n- \[\[.*Two.*\]\]\r\n$/,
  );
  expect((await vault.links({ path })).links).toEqual([]);

  for (const { change } of [first, second]) await vault.undo({ id: change });
  expect(vault.read(path)).toBe("Four kinds.\r\nNo end");
});

test("a book with no note gets one, which lists the thoughts that name it", async () => {
  const vault = await vaultWith();
  await vault.capture({ text: '《三体》让我想起 the book "Solaris"' });
  await vault.capture({ text: "重读《三体》" });

  expect(vault.read("Notewell/Books/三体.md").match(/^- \[\[2031/gm)).toHaveLength(2);
  expect((await vault.links({ path: "Notewell/Books/Solaris.md" })).backlinks).toHaveLength(1);
});

test.each([
  ["its name", "More on pottery today", "Topics/Pottery"],
  ["its tag", "Wedge it first #pottery", "Topics/Pottery"],
  ["a new tag", "Try rye #baking", "Topics/baking"],
  ["a note that the topic's thoughts mention", "Reread Team Topologies on the train", "Topics/Work"],
  ["shared words", "celadon glaze crazing again", "Topics/Pottery"],
  ["no colour code", "Make the header #ff0000", "Inbox"],
  ["nothing", "Ring the dentist", "Inbox"],
  ["two topics at once", "Pottery is work", "Inbox"],
])("a thought is filed by %s", async (_, text, folder) => {
  const vault = await vaultWith(BOOK);
  await vault.capture({ text: "The celadon glaze shows crazing", topic: "Pottery" });
  await vault.capture({ text: "Team Topologies explains our hand-offs", topic: "Work" });

  expect(thoughtIn(await vault.capture({ text }))).toContain(`Notewell/${folder}/2031`);
});

test("a topic's note does not take over links meant for the user's note of that name", async () => {
  const mine = "a/very/long/way/down/in/the/folders/Tea.md";
  const vault = await vaultWith({ [mine]: "Mine.\n", "List.md": "[[Tea]]\n" });

  expect((await vault.capture({ text: "Oolong", topic: "Tea" })).paths).toContain("Notewell/Topics/Tea/Tea (topic).md");
  expect((await vault.links({ path: "List.md" })).links).toEqual([mine]);
});

test("undoing the capture that began a topic keeps the topic for what came after", async () => {
  const vault = await vaultWith();
  const index = "Notewell/Topics/Tea/Tea.md";
  const first = await vault.capture({ text: "Oolong", topic: "Tea" });
  await vault.capture({ text: "Sencha", topic: "tea" });
  vault.write(index, vault.read(index).replace("understanding\n", "understanding\nCooler water.\n"));

  await vault.undo({ id: first.change });

  expect(vault.exists(thoughtIn(first))).toBe(false);
  expect(vault.read(index)).toMatch(
    /^# Tea\n\n## Current understanding\nCooler water.\n\n## Linked from\n.*\n\n- \[\[2031-05-04 Sencha\]\]\n$/,
  );
});

test.each(['She said "Get out" by Friday', "看了电影《流浪地球》和《活着》"])(
  "no book is made from %s",
  async (text) => {
    expect((await (await vaultWith()).capture({ text })).paths).toHaveLength(1);
  },
);

test("an acronym is a mention however common, and so is a name without its emoji", async () => {
  const uses = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`n${n}.md`, "A CRDT and a table."]));
  const vault = await vaultWith({ ...uses, "CRDT.md": "x", "table.md": "x", "🧑刘慈欣.md": "x" });

  const { paths } = await vault.capture({ text: "CRDT on the table, 刘慈欣 too" });

  expect((await vault.links({ path: paths[0] })).links).toEqual(["CRDT.md", "🧑刘慈欣.md"]);
});
