import { symlinkSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { claudeCodeLines, HAND_WRITTEN, learningVault, outside } from "../../support/learning.js";

const topic = (name, type, body) => `---\nname: ${name}\ndescription: About it\n${type}\n---\n\n${body}\n`;
const textsIn = (note) => note.match(/(?<=^- )[^]*?(?= \(2031)/gm);

test("Claude Code's memory goes to the project that its transcripts name, without the index's links", async () => {
  const vault = await learningVault();
  const files = {
    "s.jsonl": claudeCodeLines(["Hello"], { cwd: "/srv/我的/web-shop" }),
    "memory/MEMORY.md": "# Memory\n\n- [Tests](tests.md) — how\n- [Gone](gone.md) — port 8443\n- Builds use pnpm\n",
    "memory/tests.md": topic("Tests", "type: feedback", "Never mock git.\n\n**Why:** It hid a bug."),
    "memory/people/me.md": topic("Background", "metadata:\n  type: user", "曾是精算师。"),
    "memory/brew/SKILL.md": HAND_WRITTEN,
  };
  for (const [name, text] of Object.entries(files)) outside(vault, `projects/-srv----web-shop/${name}`, text);
  const path = vault.file("../agent/projects/-srv----web-shop/memory");

  expect((await vault.import({ path })).skipped).toMatchObject([{ reason: expect.stringContaining("a skill") }]);

  expect(textsIn(vault.memory("web-shop"))).toEqual([
    "Gone — port 8443",
    "Builds use pnpm",
    "Never mock git.\n  **Why:** It hid a bug.",
  ]);
  expect(textsIn(vault.memory("USER"))).toEqual(["曾是精算师。"]);
  for (const again of [`${path}/MEMORY.md`, `${path}/..`, vault.file("../agent")]) {
    expect((await vault.import({ path: again })).state).toBe("unchanged");
  }
});

test.skipIf(process.platform === "win32")("includes are followed within the folder, and no further", async () => {
  const vault = await learningVault();
  const files = {
    "shop/CLAUDE.md":
      "@docs/a\\ b.md\n@../secret.md\n@link.md\n@package.json\n@brew/SKILL.md\n@lost.md\n\n- Ask @ana, not `@code.md`\n",
    "shop/docs/a b.md": "- First\n\n@../CLAUDE.md\n@c.md\n",
    "shop/docs/c.md": "- Second\n\n@a\\ b.md\n",
    "shop/code.md": "- Only mentioned\n",
    "shop/package.json": "{}",
    "shop/brew/SKILL.md": HAND_WRITTEN,
  };
  for (const [name, text] of Object.entries(files)) outside(vault, name, text);
  symlinkSync(outside(vault, "secret.md", "- Outside\n"), vault.file("../agent/shop/link.md"));

  const { skipped } = await vault.import({ path: vault.file("../agent/shop") });

  expect(textsIn(vault.memory("shop"))).toEqual(["Ask @ana, not `@code.md`", "First", "Second"]);
  expect(skipped.map(({ path }) => basename(path))).toEqual([
    "secret.md",
    "link.md",
    "package.json",
    "lost.md",
    "SKILL.md",
  ]);
});

test("a note, a skill under another name and a private include never become memories", async () => {
  const vault = await learningVault({ "CLAUDE.md": "- Be brief\n\n@Diary/today.md\n", "Diary/today.md": "- Unwell\n" });
  vault.configure("privateFolders: [Diary]");
  for (const name of ["README.md", "Working memory.md", "AGENTS.md"]) {
    await expect(vault.import({ path: outside(vault, name, HAND_WRITTEN) })).rejects.toThrow(
      /not (an|the) agent's memory/,
    );
  }
  expect(await vault.import({ path: vault.file("CLAUDE.md") })).toMatchObject({
    memories: 1,
    skipped: [{ reason: "it is private" }],
  });
});

test("no file in a skill's folder becomes memories, and a topic file needs no type", async () => {
  const vault = await learningVault();
  const files = {
    "shop/CLAUDE.md": "- Be brief\r\r@brew/docs/more.md\r\r```\r@code.md\r```\r",
    "shop/code.md": "- Only mentioned\n",
    "shop/brew/SKILL.md": HAND_WRITTEN,
    "shop/brew/docs/more.md": "- Of the skill\n",
    "shop/brew/AGENTS.md": "- Of the skill\n",
    "shop/brew/rules/async.md": "- Of the skill\n",
    "projects/-tea/memory/MEMORY.md": "",
    "projects/-tea/memory/team/t.md": topic("Team", "", "Reviews are on Mondays."),
  };
  for (const [name, text] of Object.entries(files)) outside(vault, name, text);
  const take = (name) => vault.import({ path: vault.file(`../agent/${name}`) });

  await expect(take("shop/brew/rules/async.md")).rejects.toThrow("part of a skill");
  expect(await take("shop/brew")).toMatchObject({ memories: 0, skills: ["brew"] });
  expect((await take("shop")).skipped.map(({ path }) => basename(path))).toEqual(["more.md"]);
  expect(vault.memory("shop")).not.toMatch(/Of the skill|Only mentioned/);
  expect((await take("projects/-tea/memory/team/t.md")).memories).toBe(1);
});
