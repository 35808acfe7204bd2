import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hookEvent, toolsOf } from "../../support/agents.js";
import { devicesSharing } from "../../support/devices.js";
import { learningVault } from "../../support/learning.js";
import { notewell } from "../../support/program.js";

/** A vault and two repositories whose folders have the same name. */
async function twoProjects(memories = [], files = {}) {
  const vault = await learningVault(files);
  const [folder, other] = ["acme", "hobby"].map((owner) => join(vault.base, owner, "api"));
  for (const each of [folder, other]) execFileSync("git", ["init", "-q", each], { env: vault.env });
  for (const text of memories) await vault.remember({ text, project: folder });
  const given = async (event = {}) => (await vault["agent/context"]({ folder, ...event })).text;
  return { vault, folder, other, given };
}

const PORT_FIX =
  "If `pnpm test` fails with `P1001: Can't reach database server at localhost:5432`: run it with DB_PORT=5544";
const REFUSED = {
  command: "pnpm test orders",
  error: "Exit code 1\nP1001: Can't reach database server at `localhost:5432`",
};

test("no hook gives a project's memory in another folder of the same name", async () => {
  const { given, other } = await twoProjects(["Money is stored as integer cents", PORT_FIX]);

  for (const event of [{}, { prompt: "Is money stored as cents?" }, { failure: REFUSED }]) {
    expect(await given(event)).toMatch(/integer cents|DB_PORT/);
    expect(await given({ ...event, folder: other })).toBe("");
  }
});

test("old rules come first, as plain sentences, and outlast a crowd of newer facts", async () => {
  const { vault, given } = await twoProjects([
    "The office plant is a fern",
    "Never edit an applied migration",
    "我们决定用 SQLite",
  ]);
  const crowd = Array.from(
    { length: 200 },
    (_, at) => `- Crate c${at} lies on shelf s${at}. (2031-06-01, told directly) ^m-c${at}\n`,
  );
  vault.write("Notewell/Memory/api.md", vault.memory("api") + crowd.join(""));

  const text = await given();

  expect(text.match(/^- .*/gm).slice(0, 3)).toEqual([
    "- Never edit an applied migration",
    "- 我们决定用 SQLite",
    "- The office plant is a fern",
  ]);
  expect(text).toMatch(/\(\d+ more did not fit/);
});

test("a conversation starts with where work stopped in its project, and never with a one-off or a hidden talk", async () => {
  const { vault, given, folder, other } = await twoProjects();
  const on = (day, cwd) => ({ cwd, start: new Date(2031, 4, day, 10) });
  const work = [
    "Add a refunds endpoint",
    { text: "Partial refunds remain." },
    "Skip the linter just this once",
    { text: "Skipped." },
  ];
  await vault.talk(work, on(1, folder));
  await vault.talk(["Draw the map of owls", { text: "Drawn." }], on(2, other));
  await vault.talk(["Plan the layoffs in sales", { text: "Planned." }], on(3, folder));
  const hidden = vault.conversations().at(-1);
  const note = vault.read(hidden);
  vault.write(hidden, note.replace("---\n", "---\nlearn: false\n"));

  const text = await given();
  expect(text).toMatch(/stopped on 2031-05-01.*\n.*refunds endpoint.*\n.*Partial refunds remain/);
  expect(text).not.toMatch(/linter|Skipped|owls|layoffs|^- /m);
  expect(await given({ source: "compact" })).toBe("");

  vault.write(hidden, note);
  expect(await given()).toContain("layoffs");
  vault.configure(`privateFolders: ["${hidden}"]`);
  expect(await given()).toBe(text);
});

test("a prompt gets a rule on its subject in other words or another language, and a textbook question gets none", async () => {
  const { given } = await twoProjects(["All money is integer cents, never floats", "日志里不要出现手机号"]);

  expect(await given({ prompt: "Add a discount to the cart" })).toContain("integer cents");
  expect(await given({ prompt: "给订单加一个折扣" })).toContain("integer cents");
  expect(await given({ prompt: "Add logging to the signup form" })).toContain("手机号");
  expect(await given({ prompt: "What is the currency of Peru?" })).toBe("");
});

test("a conversation is given a thing once, until its context is emptied", async () => {
  const { given } = await twoProjects(["Money is stored as integer cents"], {
    "Kilns.md": "Wood kilns need a slow cooling phase, or the glaze cracks.\n",
  });
  const kilns = { session: "a", prompt: "Why does the glaze crack in wood kilns?" };

  expect(await given({ session: "a" })).toContain("cents");
  expect(await given({ session: "a", prompt: "Is money stored as cents?" })).toBe("");
  expect(await given(kilns)).toContain("slow cooling");
  expect(await given({ session: "a", source: "resume" })).toBe("");
  expect(await given(kilns)).toBe("");
  expect(await given({ ...kilns, session: "b" })).toContain("slow cooling");
  expect(await given({ session: "a", source: "compact" })).toContain("cents");
  expect(await given(kilns)).toContain("slow cooling");
});

test("a command that fails with a solved error gets the fix, and other failures get nothing", async () => {
  const { vault, given, folder } = await twoProjects([
    PORT_FIX,
    "缺 rsvg-convert 导致插图转换失败，brew install librsvg 就好了",
    "If `python app.py` fails with `ModuleNotFoundError: No module named 'yaml'`: run `uv sync`",
    "Run pnpm test before every push",
  ]);
  const on = (command, error) => given({ failure: { command, error } });

  expect(await on("make epub", "Could not convert a.svg: check that rsvg-convert is in path")).toContain("librsvg");
  expect(await on("python b.py", "ModuleNotFoundError: No module named 'yaml'")).toContain("uv sync");
  expect(await on("python app.py", "ModuleNotFoundError: No module named 'numpy'")).toBe("");
  expect(await on("pnpm test", "> pnpm test\nAssertionError: expected 3 to be 4\n1 test failed")).toBe("");
  expect(await on("pnpm test", "P1000: Authentication failed against database server at localhost:5432")).toBe("");

  const event = {
    ...{ hook_event_name: "PostToolUseFailure", session_id: "a", cwd: folder },
    ...{ tool_name: "Bash", tool_input: { command: REFUSED.command }, error: REFUSED.error },
  };
  await given({ session: "a" });
  expect((await hookEvent(vault, { ...event, is_interrupt: true })).stdout).toBe("");
  expect(JSON.parse((await hookEvent(vault, event)).stdout).hookSpecificOutput).toEqual({
    hookEventName: "PostToolUseFailure",
    additionalContext: expect.stringContaining("DB_PORT=5544"),
  });
  expect(await given({ session: "a", failure: REFUSED })).toBe("");
});

test("a correction that repeats a given memory is counted once, on every device, and moves the memory up", async () => {
  const note = "- Never push on Fridays ^m-1\n- Use pnpm, not npm ^m-2\n";
  const { laptop, desktop, settle } = await devicesSharing({ "Notewell/Memory/MEMORY.md": note });
  const say = (session, prompt = undefined) => laptop["agent/context"]({ session, prompt });
  await say("never given it", "no, use pnpm");
  await say("a");
  await say("a", "no, use pnpm here");
  await say("a", "I told you, pnpm");
  await settle();

  const { nodes } = await desktop.journey({});
  expect(nodes.filter(({ repeats }) => repeats)).toMatchObject([{ id: "m-2", repeats: 1 }]);
  expect((await desktop["agent/context"]({})).text).toMatch(/pnpm[^]*Fridays/);
  expect(desktop.read("Notewell/Memory/MEMORY.md")).toBe(note);
  expect((await notewell(desktop, ["journey"])).stdout).toMatch(/had to repeat.*\n1× Use pnpm/);
});

test("only a correction that says the same thing counts as a repeat", async () => {
  const memories = [
    "Use pnpm, not npm",
    "Money is integer cents, never floats",
    "别用默认导出，全用具名导出",
    "Deploys go out on Tuesdays",
  ];
  const { vault, given } = await twoProjects(memories);
  const total = async () => (await vault.journey({})).nodes.reduce((sum, { repeats = 0 }) => sum + repeats, 0);
  const counts = async (prompt) => {
    const before = await total();
    await given({ session: prompt });
    await given({ session: prompt, prompt });
    return (await total()) > before;
  };

  for (const prompt of [
    "You used floats again",
    "不对，别用默认导出",
    "No, we deploy on Tuesdays",
    "no, pnpm. npm made a second lockfile",
  ]) {
    expect([prompt, await counts(prompt)]).toEqual([prompt, true]);
  }
  for (const prompt of [
    "Add dayjs with pnpm",
    "no, use npm",
    "No, deploys go out on Thursdays",
    "no, use floats just this once",
    "No, the other button",
    "no, pnpm is already installed on the runner, check the cache step",
  ]) {
    expect([prompt, await counts(prompt)]).toEqual([prompt, false]);
  }
});

test("with no model, a correction asks the agent to save it, seldom, and never in an excluded folder", async () => {
  const { vault, given, other } = await twoProjects();
  const correction = { session: "a", prompt: "No, we never squash merges" };

  expect(await given({ session: "a", prompt: "Tidy the parser" })).toBe("");
  expect(await given(correction)).toContain("remember tool");
  expect(await given(correction)).toBe("");
  await notewell(vault, ["learn", "--exclude", other]);
  expect(await given({ ...correction, session: "b", folder: other })).toBe("");
});

test("an agent is asked once a day to read its project's conversations, and is handed no other project's", async () => {
  const { vault, given, folder, other } = await twoProjects();
  await vault.talk(["Add a refunds endpoint", { text: "Added." }, "Thanks for that"], { cwd: folder });

  expect(await given({ session: "a", folder: other })).toBe("");
  expect(await given({ session: "b" })).toContain("next_conversation");
  expect(await given({ session: "c" })).not.toContain("next_conversation");
  vault.clock.skipDays(1);
  expect(await given({ session: "d" })).toContain("next_conversation");

  expect(await toolsOf(vault, "codex", other)("next_conversation")).toContain("No conversation is waiting");
  expect(await toolsOf(vault, "codex", folder)("next_conversation")).toContain("refunds endpoint");
});
