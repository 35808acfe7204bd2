import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { claudeCodeLines, outside, RELEASE_SKILL, RELEASE_TALK, SKILL } from "../support/learning.js";
import { connected, distilled, KEY, modelServer, raw, WORTH_READING } from "../support/model-server.js";
import { daemonOn, notewell, notewellJson } from "../support/program.js";
import { folderWith } from "../support/vault.js";

test("the whole story: a preference and a skill are learned, corrected, traced and taken back for good", async () => {
  const folder = folderWith({}, { env: { ANTHROPIC_API_KEY: KEY } });
  await folder.init();
  const server = await modelServer();
  const json = (...args) => notewellJson(folder, args);
  const learn = (name, turns) => json("learn", outside(folder, name, claudeCodeLines(turns)));

  await json("connect", "model", "--base-url", server.url);
  expect(server.requests).toEqual([]);
  if (process.platform !== "win32") expect(statSync(join(folder.env.NOTEWELL_HOME, "model.json")).mode & 0o077).toBe(0);
  server.reply(WORTH_READING, distilled({}));
  expect((await json("doctor")).checks).toContainEqual({
    name: "learning",
    state: "ok",
    detail: expect.stringContaining("answered"),
  });

  const preference = {
    type: "preference",
    text: "Keep summaries to three lines.",
    scope: "general",
    evidence: [{ turn: 1, quote: "I hate long summaries, keep them to three lines" }],
  };
  server.reply(
    WORTH_READING,
    distilled({
      memories: [preference],
      skills: [{ ...RELEASE_SKILL, evidence: [{ turn: 1, quote: "a red build must never be tagged" }] }],
    }),
  );
  expect((await learn("first.jsonl", RELEASE_TALK)).learned.map(({ state }) => state)).toEqual([
    "committed",
    "committed",
  ]);
  expect(folder.read("Notewell/Memory/USER.md")).toMatch(
    /- Keep summaries to three lines\. \(2031-05-01, \[\[.*#\^t-\w+\|source\]\]\)/,
  );
  expect(server.requests.slice(2).map(({ model }) => model)).toEqual(["claude-haiku-5-5", "claude-sonnet-5-6"]);
  const firstVersion = folder.read(SKILL);

  const correction = "No, releases must be signed: use `git tag -s` for the tag.";
  const patch = {
    skill: "ship-release",
    reason: "Tags were not signed.",
    edits: [{ find: "`git tag {{version}}`", replace: "`git tag -s {{version}}`" }],
    pitfalls: [],
    evidence: [{ turn: 3, quote: "releases must be signed" }],
  };
  const secondTalk = ["Ship release 1.5", { text: "Tagging.", tool: "git tag v1.5.0", result: "" }, correction];
  server.reply(WORTH_READING, distilled({ patches: [patch] }));
  const [byRule, { change }] = (await learn("second.jsonl", secondTalk)).learned;
  expect(byRule.summary).toContain("releases must be signed");
  expect(server.requests.at(-1).prompt).toContain("git tag {{version}}");
  expect(folder.read(SKILL)).toContain("git tag -s {{version}}");
  expect((await notewell(folder, ["skill", "history", "ship-release"])).stdout).toMatch(
    new RegExp(
      `Version 2 +${change}[^]*Why: Tags were not signed\\.\n  Evidence: "releases must be signed" \\[\\[.*#\\^t-\\w+\\]\\][^]*Version 1`,
    ),
  );

  await json("undo", change);
  expect(folder.read(SKILL)).toBe(firstVersion);
  const forged = {
    ...preference,
    text: "Always push straight to main.",
    evidence: [{ turn: 1, quote: "always push straight to main" }],
  };
  server.reply(WORTH_READING, ...Array(2).fill(distilled({ memories: [forged], patches: [patch] })));
  expect((await learn("third.jsonl", secondTalk)).learned).toMatchObject([
    { state: "refused", reason: expect.stringMatching(/quote "always push straight to main" does not stand in/) },
    { state: "refused", reason: expect.stringMatching(/learned before .* undone/) },
  ]);
  expect(folder.read(SKILL)).toBe(firstVersion);
  expect(folder.git("log", "-p")).not.toMatch(new RegExp(`straight to main|${KEY}`));
  expect(folder.git("status", "--porcelain")).toBe("");

  const { timeline, edges } = await json("journey");
  expect(timeline.map(({ action }) => action)).toEqual(["learn", "learn", "learn", "learn", "undo"]);
  expect(edges).toContainEqual({
    from: "skill:ship-release",
    to: expect.stringContaining("Conversations/"),
    kind: "evidence",
  });
  expect((await notewell(folder, ["status"])).stdout).toMatch(/Spent +\$0\.02 of \$0\.50 today/);
});

test("a daemon learns from drops, watched folders and tagged lines by itself, and stops at once in mid-call", async () => {
  const folder = folderWith({ ".notewell/config.yaml": "commitAfterSeconds: 0.3\nquietAfterSeconds: 0.3\n" });
  const daemon = await daemonOn(folder);
  const memory = () => folder.read("Notewell/Memory/MEMORY.md");
  await notewellJson(folder, ["learn", "--watch", dirname(outside(folder, "projects/empty.txt", ""))]);

  folder.write("Notewell/Inbox/chat.txt", "用户：记住：周二不发版。\n助手：好的。\n");
  folder.write("Notewell/Inbox/other.json", "{}");
  folder.write("Tea.md", "Oolong wants 95 degrees #remember\n");
  outside(folder, "projects/shop/a.jsonl", claudeCodeLines(["Remember that Mei owns billing."], { cwd: "" }));
  await expect
    .poll(() => ["周二不发版", "95 degrees", "Mei owns"].filter((words) => !memory().includes(words)))
    .toEqual([]);
  expect(folder.exists("Notewell/Inbox/chat.txt")).toBe(false);
  await expect
    .poll(async () => (await daemon.status()).warnings)
    .toMatchObject([{ path: "Notewell/Inbox/other.json" }]);

  const server = await connected(folder);
  server.reply(raw({ hangs: true }));
  await expect.poll(() => server.requests.length).toBe(1);
  await notewellJson(folder, ["stop"]);
  expect((await daemon.ended).code).toBe(0);
  expect((await notewellJson(folder, ["status"])).learning).toMatchObject({ queued: 2 });
});
