import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { placesOf } from "../../../daemon/features/agents/node/connect/agents.js";
import { planConnect, planDisconnect } from "../../../daemon/features/agents/node/connect/connect.js";
import { mcpClient } from "../../support/agents.js";
import { HAND_WRITTEN, learningVault } from "../../support/learning.js";
import { notewellJson } from "../../support/program.js";
import { folderWith } from "../../support/vault.js";

test.each(["claude-desktop", "cursor"] as const)(
  "%s gets a server that starts, and its settings come back to the byte",
  async (agent) => {
    const vault = await learningVault({ "Notewell/Skills/brew/SKILL.md": HAND_WRITTEN });
    const { file } = placesOf(agent, vault.env).mcp;
    const own = '\uFEFF{\r\n  "mcpServers": {\r\n    "other": { "command": "x" } // mine\r\n  }\r\n}';
    vault.write(relative(vault.root, file), own);

    expect((await notewellJson(vault, ["connect", agent])).changes).toMatchObject([{ path: file }]);
    const { other, notewell } = placesOf(agent, vault.env).mcp.format.read(
      readFileSync(file, "utf8").slice(1),
    ).mcpServers;
    const { call } = await mcpClient(vault, "any", notewell);
    expect([other, await call("list_skills")]).toEqual([{ command: "x" }, expect.stringContaining("brew")]);
    expect(planConnect(agent, vault.vaultFolder, vault.device).changes).toEqual([]);
    expect((await vault["skill/export"]({})).connected).toEqual([]);

    planDisconnect(agent, vault.device).apply();
    expect(readFileSync(file, "utf8")).toBe(own);
  },
);

test("disconnecting removes the file and the folder that connecting made", async () => {
  const vault = await learningVault();
  planConnect("cursor", vault.vaultFolder, vault.device).apply();
  planDisconnect("cursor", vault.device).apply();
  expect(existsSync(join(vault.env.HOME, ".cursor"))).toBe(false);
});

test("Claude Desktop's settings are found on each system, and in a Windows package", () => {
  const { HOME } = folderWith().env;
  const folderOn = (platform, env = {}) => {
    const { file } = placesOf("claude-desktop", { HOME, USERPROFILE: HOME, ...env }, platform).mcp;
    return relative(HOME, dirname(file)).replaceAll("\\", "/");
  };
  expect(folderOn("darwin")).toBe("Library/Application Support/Claude");
  expect(folderOn("linux")).toBe(".config/Claude");
  expect(folderOn("linux", { XDG_CONFIG_HOME: join(HOME, "settings") })).toBe("settings/Claude");
  expect(folderOn("win32")).toBe("AppData/Roaming/Claude");

  const packaged = "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude";
  mkdirSync(join(HOME, packaged), { recursive: true });
  expect(folderOn("win32")).toBe(packaged);
});

test("connecting Claude Code again adds the hooks that it lacks, once, beside the user's own", async () => {
  const vault = await learningVault();
  const connect = () => planConnect("claude-code", vault.vaultFolder, vault.device).apply();
  const hooks = () => JSON.parse(vault.read("../home/.claude/settings.json")).hooks;
  connect();
  const { SessionStart, UserPromptSubmit, SessionEnd } = hooks();
  const Stop = [{ hooks: [{ type: "command", command: "say done" }] }];
  const earlier = { SessionStart, UserPromptSubmit, SessionEnd, Stop };
  vault.write("../home/.claude/settings.json", JSON.stringify({ hooks: earlier }));

  connect();
  connect();
  expect(hooks()).toEqual({
    ...earlier,
    Stop: [...Stop, ...SessionStart],
    PostToolUseFailure: [{ matcher: "Bash|PowerShell", ...SessionStart[0] }],
  });
  planDisconnect("claude-code", vault.device).apply();
  expect(hooks()).toEqual({ Stop });
});
