import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { hookCommand } from "../../../daemon/features/agents/node/connect/hook-command.js";
import { learningVault, outside } from "../../support/learning.js";
import { notewell, notewellJson } from "../../support/program.js";
import { folderWith } from "../../support/vault.js";

test("full Chinese memory is cut to Codex's bytes by whole entries, and Claude Code gets more of it", async () => {
  const note = (words, entries) =>
    Array.from(
      { length: entries },
      (_, at) => `- 第${at}号${words.repeat(12)}。 (2031-05-01, told directly) ^m-a${at}\n`,
    ).join("");
  const vault = await learningVault({
    "Notewell/Memory/MEMORY.md": `Never:\n\n${note("货架盘点", 40)}`,
    "Notewell/Memory/USER.md": note("先写结论", 25),
    "Notewell/Memory/shop.md": note("对账测试", 45),
  });
  const input = JSON.stringify({ hook_event_name: "SessionStart", cwd: "/work/shop" });
  const contextFor = async (...args) =>
    JSON.parse((await notewell(vault, ["hook", ...args], { input })).stdout).hookSpecificOutput.additionalContext;
  const [codex, claude] = [await contextFor(), await contextFor("--agent", "claude-code")];

  expect(Buffer.byteLength(codex)).toBeLessThanOrEqual(10_000);
  expect(Buffer.byteLength(codex)).toBeGreaterThan(9500);
  expect(codex).toMatch(/\n- Never: 第0号货架[^]*more did not fit.*\n<\/notewell-context>$/);
  expect(codex.match(/^- .*[^。\n]$/m)).toBeNull();
  expect(claude.match(/^- .*。$/gm).length).toBeGreaterThan(100);
});

const env = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
const SHELLS = [
  ["sh", "-c"],
  ["pwsh", "-NoProfile", "-Command"],
];

test.for(SHELLS)("%s passes every word of a hook's command on as it is", ([shell, ...options], { skip }) => {
  skip(process.platform === "win32");
  const folder = folderWith();
  const script = outside(
    folder,
    "Program Files/it's $HOME/echo.js",
    "console.log(JSON.stringify(process.argv.slice(2)))",
  );
  const node = script.replace("echo.js", "node");
  symlinkSync(process.execPath, node);
  const words = ["--vault", "/a b/Ana’s 笔记 (1)", "/x/it's $5 `a` “b” & c; d!", "/a,b@c#d"];

  const { stdout, error } = spawnSync(shell, [...options, hookCommand([node, script, ...words])], {
    env,
    encoding: "utf8",
  });

  skip(error !== undefined, `${shell} is not installed`);
  expect(JSON.parse(stdout)).toEqual(words);
});

test("on Windows the command does not open with a quote, which PowerShell would take for a string", () => {
  expect(hookCommand(["C:\\Program Files\\nodejs\\node.exe", "C:\\n\\notewell.js", "D:\\My Vault"], "win32")).toBe(
    'C:/"Program Files/nodejs/node.exe" C:/n/notewell.js "D:/My Vault"',
  );
});

test("hooks as version 0.1.0 wrote them are replaced by connect, and removed by disconnect", async () => {
  const vault = await learningVault();
  const old = [
    "NOTEWELL_HOME=/h /bin/node /n/notewell.js hook --vault /v",
    '"C:/node.exe" "C:/n/notewell.js" hook --vault "C:/v"',
  ];
  const file = "../home/.codex/hooks.json";
  const groups = [...old, "say hello"].map((command) => ({ hooks: [{ type: "command", command }] }));
  const commandsAfter = async (verb) => {
    vault.write(file, JSON.stringify({ hooks: { Stop: groups } }));
    await notewellJson(vault, [verb, "codex"]);
    return JSON.parse(vault.read(file)).hooks.Stop.map(({ hooks }) => hooks[0].command);
  };

  expect(await commandsAfter("disconnect")).toEqual(["say hello"]);
  expect(await commandsAfter("connect")).toEqual([
    "say hello",
    expect.stringMatching(/^[^=]+ hook --vault .* --home /),
  ]);
});
