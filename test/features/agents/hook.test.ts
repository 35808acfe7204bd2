import { expect, test } from "vitest";
import { hookEvent } from "../../support/agents.js";
import { claudeCodeLines, HAND_WRITTEN, learningVault, outside } from "../../support/learning.js";
import { daemonOn, notewell } from "../../support/program.js";

const FILES = {
  "Notewell/Memory/MEMORY.md": "- Deploys go out on Tuesdays ^m-1\n",
  "Notewell/Memory/USER.md": "Never:\n\n- Emoji in commits\n",
  "Notewell/Memory/shop.md": "- The shop builds with pnpm workspaces ^m-2\n- 支付回调必须验证签名 ^m-3\n",
  "Notewell/Skills/brew/SKILL.md": HAND_WRITTEN,
  "Kilns.md": `Wood kilns need a slow cooling phase, or the glaze cracks. ${"More of the same. ".repeat(60)}\n`,
};

test("the hook gives memory at the start, queues the transcript at the end, and what it gave is not learned again", async () => {
  const vault = await learningVault(FILES);
  await daemonOn(vault);

  const { stdout } = await hookEvent(vault, { hook_event_name: "SessionStart", cwd: "/work/shop/src" });
  const { hookEventName, additionalContext: given } = JSON.parse(stdout).hookSpecificOutput;
  expect([hookEventName, given]).toEqual(["SessionStart", expect.stringMatching(/- Never: Emoji[^]*Tuesdays[^]*pnpm/)]);

  const transcript = outside(
    vault,
    "talk.jsonl",
    claudeCodeLines([`${given}\nRemember that the kiln is fired on Sundays.`], { cwd: "" }),
  );
  expect(await hookEvent(vault, { hook_event_name: "SessionEnd", transcript_path: transcript })).toEqual({
    code: 0,
    stdout: "",
    stderr: "",
  });
  vault.write("Wake.md", "");
  // The commit, not the memory file: the same change rewrites the conversation, which is absent for an instant.
  await expect.poll(() => vault.git("show", "HEAD:Notewell/Memory/MEMORY.md")).toContain("Sundays");
  expect(vault.read(vault.conversations()[0])).not.toContain("Tuesdays");
});

test("a prompt gets what clearly bears on it, and otherwise nothing", async () => {
  const vault = await learningVault(FILES);
  const on = async (prompt) => (await vault["agent/context"]({ prompt, folder: "/work/shop" })).text;

  expect(await on("Does the shop use pnpm?")).toContain("Memory in shop: The shop builds with pnpm workspaces (m-2)");
  expect(await on("帮我写支付回调的处理函数")).toContain("验证签名");
  expect(await on("Please brew some green tea")).toContain("Skill brew");
  expect(await on("Why does the glaze crack in wood kilns?")).toMatch(
    /Kilns\.md, line 1 .{100,500}\n<\/notewell-context>$/,
  );
  for (const prompt of [
    "yes",
    "Run the tests and fix what fails",
    "Why is this build so slow?",
    "把这个函数重构一下",
  ]) {
    expect(await on(prompt)).toBe("");
  }
});

test("the hook exits 0 whatever it is given, and answers with no daemon", async () => {
  const vault = await learningVault(FILES);
  const event = { hook_event_name: "UserPromptSubmit", prompt: "Does the shop use pnpm?", cwd: "/work/shop" };

  const runs = await Promise.all([
    hookEvent(vault, event),
    hookEvent(vault, event, { cwd: vault.base }),
    notewell(vault, ["hook", "--no-such-flag"], { input: "{" }),
    hookEvent(vault, { hook_event_name: "Stop", transcript_path: 7 }),
  ]);

  expect(runs.map(({ code, stdout }) => [code, stdout.includes("workspaces") || stdout])).toEqual([
    [0, true],
    [0, ""],
    [0, ""],
    [0, ""],
  ]);
});
