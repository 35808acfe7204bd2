import { appendFileSync, readdirSync, readFileSync, renameSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { setWatched } from "../../../daemon/features/learning/node/watched-folders.js";
import { claudeCodeLines, learningVault, outside } from "../../support/learning.js";
import { folderWith, TODAY } from "../../support/vault.js";

const SECRET = `ghp_${"a1B2c3".repeat(6)}`;
const NOTE = "Notewell/Conversations/2031-05/2031-05-01 1000 Why is the build red.md";
const TALK = ["Why is the build red?", { text: "Let me look.", tool: "pnpm test", result: "1 failed" }];

test("a conversation becomes one readable note, and grows with its file", async () => {
  const vault = await learningVault();
  const whole = claudeCodeLines([...TALK, "Fix it"], { session: "s" });
  const start = claudeCodeLines(TALK, { session: "s" });
  const file = outside(vault, "s.jsonl", `${start}{broken\n`);
  expect(await vault.learn({ files: [file] })).toMatchObject({ conversations: [NOTE], turns: 2, brokenLines: 1 });
  vault.write(NOTE, `${vault.read(NOTE)}\nMy own remark.\n`);
  appendFileSync(file, whole.slice(start.length));

  expect(await vault.learn({ files: [file] })).toMatchObject({ turns: 1, knownTurns: 0, brokenLines: 0 });
  expect(vault.read(NOTE).replace(/(?<=\^t-|conversation: |path:)\w+/g, "ID")).toBe(
    `---\ntitle: Why is the build red?\ndate: 2031-05-01T10:00\nsource: claude-code\nproject: /work/shop\nrepository: path:ID\nrepository-name: work/shop\nconversation: ID\n---\n
## You · 2031-05-01 10:00\n\n> Why is the build red?\n\n^t-ID\n
## Assistant · 2031-05-01 10:01\n\n> Let me look.\n>\n> - ⚙ Bash \`pnpm test\` → \`1 failed\`\n\n^t-ID\n\nMy own remark.\n
## You · 2031-05-01 10:02\n\n> Fix it\n\n^t-ID\n`,
  );
  expect(vault.git("status", "--porcelain")).toBe("");
});

test("the same content adds nothing when moved, forked or met on a fresh clone", async () => {
  const vault = await learningVault();
  const file = outside(vault, "a.jsonl", claudeCodeLines(TALK, { session: "s" }));
  await vault.learn({ files: [file] });
  renameSync(file, `${file}.moved`);
  vault.remove(".git/notewell/vault/learning");
  expect(await vault.learn({ files: [`${file}.moved`] })).toMatchObject({ turns: 0, knownTurns: 2 });

  const fork = claudeCodeLines([...TALK, "Try another way"], { session: "s" }).replaceAll(
    '"sessionId":"s"',
    '"sessionId":"fork"',
  );
  const { conversations, turns } = await vault.learn({ files: [outside(vault, "fork.jsonl", fork)] });
  expect(turns).toBe(1);
  expect(vault.read(conversations[0])).not.toContain("Let me look");
  expect((await vault.links({ path: NOTE })).backlinks).toEqual(conversations);
});

test("a conversation that was undone or deleted stays away until it is asked for again", async () => {
  const vault = await learningVault();
  const lines = claudeCodeLines(TALK);
  await vault.learn({ files: [outside(vault, "a.jsonl", lines)] });
  await vault.undo({ id: (await vault.log({})).changes[0].id });
  const files = [outside(vault, "next-export.jsonl", lines)];

  expect((await vault.learn({ files })).notices).toEqual([expect.stringMatching(/2 turns that you undid.*--again/)]);
  expect(vault.conversations()).toEqual([]);
  expect((await vault.learn({ files, again: true })).conversations).toEqual([NOTE]);
});

test("a very long conversation goes on in further notes", async () => {
  const vault = await learningVault();
  const turns = Array.from({ length: 30 }, (_, at) => `Part ${at} ${"word ".repeat(10_000)}`);
  const { conversations } = await vault.talk(turns);
  expect(conversations.length).toBeGreaterThan(1);
  expect(conversations.flatMap((path) => vault.read(path).match(/^> Part \d+/gm))).toEqual(
    turns.map((_, at) => `> Part ${at}`),
  );
  expect(vault.read(conversations[1])).toContain("continues:");
});

test("a dropped transcript is never committed raw, even by the first commit, and its original is kept", async () => {
  const raw = claudeCodeLines([
    `Deploy with ${SECRET}`,
    { text: "Done.", tool: `echo ${"x ".repeat(90)}${SECRET}`, result: SECRET },
  ]);
  const chat = `User: my password is hunter22\nAssistant: Noted.\n`;
  const vault = await learningVault({
    "Notewell/Inbox/a.jsonl": raw,
    "Notewell/Inbox/chat.md": chat,
    "Notewell/Inbox/no ending": raw,
    "Notewell/Inbox/data.json": "{}",
  });
  await vault.commitEdits();
  const { conversations, skipped } = await vault.learn({});
  await vault.commitEdits();

  expect(conversations).toHaveLength(2);
  expect(vault.everCommitted()).toContain("Deploy with [redacted]");
  expect(vault.everCommitted()).not.toMatch(/ghp_|hunter22/);
  expect(skipped).toEqual([{ path: "Notewell/Inbox/data.json", reason: expect.stringMatching(/not a conversation/) }]);
  expect(readdirSync(vault.file("Notewell/Inbox"))).toEqual([".gitignore", "data.json"]);
  const kept = readdirSync(vault.file(".notewell/originals")).filter((name) => name !== ".gitignore");
  expect(kept.map((name) => readFileSync(vault.file(`.notewell/originals/${name}`), "utf8"))).toEqual([raw, chat, raw]);
  expect(vault.git("status", "--porcelain")).toBe("");
});

test("with a remote, nothing from a conversation is committed until it is confirmed as private", async () => {
  const vault = await learningVault();
  const before = claudeCodeLines(["Earlier words"], { session: "s" });
  await vault.learn({ files: [outside(vault, "s.jsonl", before)] });
  vault.git("remote", "add", "origin", "https://me:t0ken@git.example.com/notes.git");
  const grown = claudeCodeLines(["Earlier words", "Remember that the heron nests in May."], { session: "s" });
  const { notices } = await vault.learn({ files: [outside(vault, "s.jsonl", grown)] });
  vault.git("add", "--all");
  await vault.commitEdits();

  expect(notices).toEqual([expect.stringContaining("confirm that https://git.example.com/notes.git is private")]);
  expect(vault.everCommitted()).not.toContain("heron");
  expect((await vault.paths("heron"))[0]).toBe(vault.conversations()[1]);
  expect((await vault.status({})).learning.paused).toContain("--remote-is-private");

  await vault.learn({ remoteIsPrivate: true });
  expect(vault.git("grep", "-l", "heron").split("\n")).toEqual([vault.conversations()[1], "Notewell/Memory/shop.md"]);
  vault.git("remote", "set-url", "origin", "https://git.example.com/site.git");
  expect((await vault.talk(["Remember that the stork leaves in August."])).learned).toEqual([]);
});

test("the archive can stay out of git for good, and is still learned from", async () => {
  const vault = await learningVault();
  vault.configure("conversationsInGit: false");
  const { learned } = await vault.talk(["An aside on otters.", "Remember that the heron nests in May."]);
  await vault.undo({ id: learned[0].change });
  await vault.commitEdits();

  expect(learned).toMatchObject([{ state: "committed" }]);
  expect(vault.git("log", "--name-only", "--format=%s")).not.toMatch(/Conversations|otters/);
  expect(vault.read(vault.conversations()[0])).not.toContain("Linked from");
});

test("a watched file is read when it goes quiet, and now and then while it does not", async () => {
  const vault = await learningVault();
  const touch = (file, time) => utimesSync(file, time, time);
  const [quiet, busy] = ["quiet", "busy"].map((name) =>
    outside(vault, `projects/shop/${name}.jsonl`, claudeCodeLines([`A ${name} one`])),
  );
  outside(vault, "projects/shop/subagents/agent-1.jsonl", claudeCodeLines(["A subagent's task"]));
  setWatched(vault.device, vault.vaultFolder, dirname(dirname(quiet)), true);
  const look = async () => {
    touch(busy, vault.clock.now);
    await vault.learnByRules();
    return vault.conversations().map((path) => /A (\w+)/.exec(path)[1]);
  };
  touch(quiet, new Date(TODAY.getTime() - 200_000));

  expect(await look()).toEqual(["quiet"]);
  vault.clock.skipDays(31 / 24 / 60);
  expect(await look()).toEqual(["busy", "quiet"]);
});

test("what was said is recalled by the day, in both languages", async () => {
  const vault = await learningVault({ "Caching.md": "Caching with Redis, and more on caching." });
  await vault.talk(["Should caching use Redis?"], { start: new Date(2031, 3, 30, 10) });
  await vault.talk(["缓存要不要用 Redis？"], { start: new Date(2031, 3, 23, 10) });
  await vault.talk(["Caching with Redis was slow"], { start: new Date(2031, 4, 2, 10) });
  const dates = async (query) => (await vault.recall({ query })).results.map(({ kind, date }) => `${kind} ${date}`);

  expect((await dates("what did we say about caching last Wednesday?"))[0]).toBe("conversation 2031-04-30");
  expect(await dates("上周三我们聊了什么？")).toEqual(["conversation 2031-04-23"]);
  expect(await dates("what did we discuss on Friday")).toEqual(["conversation 2031-05-02"]);
  expect(await vault.paths("caching yesterday")).toContain("Caching.md");
});

test("a file that cannot be learned from is refused by name, as is learning while git is busy", async () => {
  const vault = await learningVault({ "a.md": "A note." });
  await expect(vault.learn({ files: ["a.md"] })).rejects.toThrow(/a\.md: it is not a conversation/);
  await expect(vault.learn({ files: ["gone.jsonl"] })).rejects.toThrow(/gone\.jsonl: no such file/);
  await expect(vault.learn({ files: [outside(vault, "a.zip", "PK\x03\x04 cut short")] })).rejects.toThrow(
    /a\.zip: .*zip/,
  );
  await expect(vault.learn({ files: [outside(vault, "a.json", '[{"mapping": {')] })).rejects.toThrow(/not valid JSON/);
  await expect(folderWith().open().learn({})).rejects.toThrow(/notewell init/);
  vault.write("a.md", "Staged.");
  vault.git("add", "a.md");
  await expect(vault.talk(TALK)).rejects.toThrow(/staged changes/);
});

test("every conversation is searched, also in a vault whose settings still name a limit", async () => {
  const vault = await learningVault();
  vault.configure("searchedConversationsMB: 0.01");
  for (const day of [1, 2]) {
    await vault.talk([`Herons ${`and more${day} `.repeat(800)}`], { start: new Date(2031, 3, day, 10) });
  }
  expect(new Set(await vault.paths("herons"))).toEqual(new Set(vault.conversations()));
  expect(vault.conversations()).toHaveLength(2);
  expect(await vault.status({})).toMatchObject({ skipped: [], warnings: [] });
});

test("a dropped file stays out of git by its content, whatever its name, and so does any that holds a secret", async () => {
  const unknown = `**Ana** use ${SECRET}\n\n**Robot** Done.\n`;
  const vault = await learningVault({
    "Notewell/Inbox/session.jsonl.bak": claudeCodeLines([`Use ${SECRET}`]),
    "Notewell/Inbox/chat.log": "User: otters\nAssistant: Yes.",
    "Notewell/Inbox/unknown.md": `${unknown}#tea`,
  });
  expect((await vault.learn({})).conversations).toHaveLength(2);
  await vault.commitEdits();
  expect(vault.everCommitted()).not.toMatch(/ghp_|User: otters/);
  expect((await vault.status({})).history.leftOut).toEqual([
    { path: "Notewell/Inbox/unknown.md", reason: expect.stringContaining("secret") },
  ]);
});

test("Markdown chats that only open alike get a note each, and each grows in its own", async () => {
  const vault = await learningVault();
  const learn = async (rest) =>
    (await vault.learn({ files: [outside(vault, "chat.md", `User: hi\nAssistant: Hello!\n${rest}`)] })).conversations;
  const [rome, sql] = [await learn("User: Plan Rome"), await learn("User: Fix my SQL")];
  expect(sql).toEqual([expect.stringContaining("Fix my SQL")]);
  expect([await learn("User: Plan Rome\nAssistant: Day 1"), await learn("User: Fix my SQL\nAssistant: Done")]).toEqual([
    rome,
    sql,
  ]);
});

test("tidying a note does not cancel learning from it, and `learn: false` holds for its forks", async () => {
  const vault = await learningVault();
  vault.git("remote", "add", "origin", "https://git.example.com/notes.git");
  const turns = ["A private aside", "Remember that the heron nests in May."];
  const [path] = (await vault.talk(turns, { session: "s" })).conversations;
  vault.write(path, vault.read(path).replace(/> A private aside\n\n\^t-\w+\n/, ""));
  expect((await vault.learn({ remoteIsPrivate: true })).learned).toHaveLength(1);

  vault.write(path, vault.read(path).replace("source:", "learn: false\nsource:"));
  const fork = claudeCodeLines([...turns, "Remember that my diagnosis is private."], { session: "s" }).replaceAll(
    '"sessionId":"s"',
    '"sessionId":"fork"',
  );
  expect(await vault.learn({ files: [outside(vault, "fork.jsonl", fork)] })).toMatchObject({ turns: 1, learned: [] });
});

test.each([
  ["2029-03-04 Tea.md", "", "2029-03-04"],
  ["2029年3月4日 茶.txt", "", "2029-03-04"],
  ["2029-03-04 Tea.md", "---\ndate: 2028-01-02\n---\n", "2028-01-02"],
  ["2029-03-04 Tea.md", "---\ndate: 2045-11-07\n---\n", "2029-03-04"],
  ["Tea.md", "---\ndate: 2045-11-07\ncreated: 2028-01-02\n---\n", "2028-01-02"],
  ["Tea.md", "Plan for 2045-11-07\nExported 2028-01-02\n\n", "2028-01-02"],
  ["Plan for 2045-11-07 saved 2028-01-02.md", "", "2028-01-02"],
])("a chat in the file %j under %j is dated %s", async (name, properties, day) => {
  const chat = `${properties}User: Is oolong green?\nAssistant: Partly.\n`;
  const vault = await learningVault({ [`Notewell/Inbox/${name}`]: chat });

  const { conversations } = await vault.learn({});

  expect(conversations).toEqual([`Notewell/Conversations/${day.slice(0, 7)}/${day} 1200 Is oolong green.md`]);
});

test("a chat named for a day to come is dated by its file's time", async () => {
  const path = "Notewell/Inbox/Plan for 2045-11-07.md";
  const vault = await learningVault({ [path]: "User: Is oolong green?\nAssistant: Partly.\n" });
  const savedAt = new Date(2030, 1, 3, 8, 15);
  utimesSync(vault.file(path), savedAt, savedAt);

  const { conversations } = await vault.learn({});

  expect(conversations).toEqual(["Notewell/Conversations/2030-02/2030-02-03 0815 Is oolong green.md"]);
});
