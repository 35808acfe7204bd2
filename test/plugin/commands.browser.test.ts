// The command line and agents, while the plugin has the vault and no daemon runs.
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { hookEvent, mcpClient } from "../support/agents.js";
import { inBrowser } from "../support/browser.js";
import { claudeCodeLines, HAND_WRITTEN } from "../support/learning.js";
import { calls, connected, says } from "../support/model-server.js";
import { notewell, notewellJson } from "../support/program.js";
import { connectFiles, connectTools } from "../support/tools.js";
import { folderWith, vaultWith } from "../support/vault.js";

const SLOW = { timeout: 240_000 };
const SKILL = "---\nname: survey\ndescription: Looks around.\nmetadata:\n  tools: look read_text_file\n---\nLook.\n";

async function toolsOverHttp() {
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "web", version: "1" });
    server.registerTool("look", {}, () => ({ content: [{ type: "text", text: "A heron" }] }));
    return server;
  });
  const http = createServer(async (request, response) => {
    const [{ method, headers }, body] = [request, await text(request)];
    const reply = await handler.fetch(new Request(url, { method, headers, ...(body && { body }) }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  }).listen(0, "127.0.0.1");
  onTestFinished(() => http.close().closeAllConnections());
  await once(http, "listening");
  const url = `http://127.0.0.1:${http.address().port}/mcp`;
  return url;
}

inBrowser("commands beside the plugin", (start) => {
  async function running(vault, history = true) {
    const app = await start(vault, { pluginFolder: "dist/plugin", choices: { history, meaning: false } });
    const call = (name, input = {}) =>
      app.page.evaluate((given) => window.host.plugin.children__[0].engine.call(...given), [name, input]);
    await expect.poll(() => call("log")).toBeDefined();
    return { ...app, call };
  }

  test("an agent is connected from a project's folder, and the plugin does the daemon's part", SLOW, async () => {
    const vault = folderWith({ "Tea.md": "Oolong wants cooler water.\n" });
    await running(vault);
    const cwd = join(vault.base, "project");
    const said = async (...args) => (await notewell(vault, args, { cwd })).stdout;
    const claude = (...path) => join(vault.env.HOME, ".claude", ...path);
    for (const folder of [cwd, claude("projects", "shop")]) mkdirSync(folder, { recursive: true });

    await notewellJson(vault, ["connect", "claude-code", "--yes"], { cwd });
    vault.write("Notewell/Skills/brew/SKILL.md", HAND_WRITTEN);
    const agent = await mcpClient(vault, "claude-code");
    expect(await agent.call("remember", { text: "Deploys go out on Tuesdays" })).toContain("Committed as");
    const transcript = claude("projects", "shop", "talk.jsonl");
    const turns = ["Remember that the kiln must cool overnight.", { text: "Noted." }];
    writeFileSync(transcript, claudeCodeLines(turns, { cwd: "" }));
    await hookEvent(vault, { hook_event_name: "SessionEnd", transcript_path: transcript }, { cwd });

    await expect.poll(() => vault.git("ls-files", "Notewell/Conversations"), SLOW).not.toBe("");
    await expect.poll(() => readdirSync(claude("skills")), SLOW).toContain("brew");
    expect(await said("status")).toMatch(/Obsidian's plugin has the vault[^]*the plugin commits edits/);
    expect(await said("doctor")).toMatch(/ok +daemon +not running; Obsidian's plugin/);
    expect(await said("stop")).toContain("stops when you close Obsidian");
  });

  test("with history off, doctor points to the plugin's setting", SLOW, async () => {
    const vault = folderWith({ "Tea.md": "Oolong wants cooler water.\n" });
    const app = await running(vault, false);
    const { checks } = await notewellJson(vault, ["doctor"]);
    expect(checks.find(({ name }) => name === "history").detail).toContain("turn it on in the plugin's settings");
    await app.quit();
    expect(await notewellJson(vault, ["status"])).not.toHaveProperty("plugin");
  });

  test("a skill in the plugin uses outside tools, as a program and over HTTP", SLOW, async () => {
    const vault = await vaultWith({ "Notewell/Skills/survey/SKILL.md": SKILL });
    const folder = await connectFiles(vault, { "pond.txt": "Three frogs" });
    await connectTools(vault, "web", { url: await toolsOverHttp(), read: ["look"] });
    const model = await connected(vault);
    model.reply(calls(["look", {}], ["read_text_file", { path: join(folder, "pond.txt") }]), says("Done."));

    await (await running(vault)).call("skill/run", { name: "survey" });

    expect(JSON.stringify(model.requests.at(-1).messages)).toMatch(/A heron.*Three frogs/);
  });
});
