import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { addServer, allowTools } from "../../../daemon/features/tools/node/index.js";
import { connectTools, hostOf } from "../../support/tools.js";
import { notesIn } from "../../support/vault.js";
import { label, TOKEN, vaultWithServer } from "./small.js";

async function look({ service }, signal = new AbortController().signal, tool = "look") {
  const session = service.open(signal);
  return session.read(tool, {}).finally(() => session.close());
}

test("a server gets only its own variables, runs outside the vault, and cannot repeat its token", async () => {
  const vault = await vaultWithServer();

  const { env, cwd } = JSON.parse(await look(vault));

  expect(env.SMALL_TOKEN).toBe("[redacted]");
  expect(Object.keys(env).filter((name) => /OTHER_KEY|NOTEWELL/.test(name))).toEqual([]);
  expect(cwd.startsWith(vault.env.NOTEWELL_HOME)).toBe(true);
  await expect(look(vault, undefined, "label")).rejects.toThrow("must wait for a yes");
  vault.write("server.js", "");
  await expect(addServer(hostOf(vault), { name: "own", command: ["node", vault.file("server.js")] })).rejects.toThrow(
    "is in the vault",
  );
  expect(vault.calls()).toEqual([]);
});

test("a server that dies, floods or hangs fails clearly, and leaves no process", async () => {
  const vault = await vaultWithServer();
  const failures = {
    die: "stopped unexpectedly (exit 3). It last said: Bad token [redacted]",
    huge: "sent too much",
    stdout: "sent too much",
    stderr: "sent too much",
    endless: "its list never ends",
  };
  for (const [mode, message] of Object.entries(failures)) {
    vault.setMode(mode);
    await expect(look(vault), mode).rejects.toThrow(message);
  }
  vault.setMode("hang");
  await expect(look(vault, AbortSignal.timeout(1000))).rejects.toThrow("when the time ran out");

  const session = vault.service.open(new AbortController().signal);
  const { connection } = await session.reach("look", "read");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const hung = expect(connection.call("look", {})).rejects.toThrow("no answer in 60 seconds");
  vi.advanceTimersByTime(60_000);
  await hung;

  expect(vault.running()).toEqual([]);
});

test("a tool that changes is off until it is marked again, and what waited for the old one is never sent", async () => {
  const vault = await vaultWithServer();
  const [write] = await vault.submit([label({ issue: 1 })]);

  vault.setMode("changed");
  await expect(vault.approve(write)).rejects.toThrow("its definition has changed");
  vault.setMode("");
  await look(vault);

  expect(vault.service.list().map(({ id }) => id)).toEqual(["small/look"]);
  expect(JSON.stringify(vault.warnings())).toContain("notewell tool allow small/label --write");
  allowTools(hostOf(vault), "small", ["label"], "write");
  expect((await vault.approve(write)).state).toBe("skipped");
  expect(vault.calls()).toEqual([]);

  await addServer(hostOf(vault), { name: "small", command: vault.command, secrets: { SMALL_TOKEN: "a-newer-token" } });
  expect(vault.service.list()).toHaveLength(2);
  await addServer(hostOf(vault), { name: "small", command: [...vault.command, "other"] });
  expect(vault.service.list()).toEqual([]);
});

test("a server is reached over HTTP with its token, within the same limits", async () => {
  const vault = notesIn({});
  let mode = "";
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "web", version: "1" });
    server.registerTool("look", {}, () => ({ content: [{ type: "text", text: `Hello, ${TOKEN}` }] }));
    return server;
  });
  const http = createServer(async (request, response) => {
    const { method, headers } = request;
    const body = await text(request);
    if (headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();
    if (mode && body.includes("tools/call")) {
      response.writeHead(200, { "content-type": "text/event-stream" });
      const flood = (error) => error || response.write("x".repeat(100_000), flood);
      return mode === "flood" ? flood() : response.write(": hello\n\n", () => response.destroy());
    }
    const reply = await handler.fetch(new Request(url, { method, headers, ...(body && { body }) }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  }).listen(0, "127.0.0.1");
  onTestFinished(() => http.close().closeAllConnections());
  await once(http, "listening");
  const url = `http://127.0.0.1:${http.address().port}/mcp`;
  const { outside } = vault.engine.features;

  await expect(connectTools(vault, "web", { url })).rejects.toThrow("refused access (HTTP 401)");
  await connectTools(vault, "web", { url, bearer: TOKEN, read: ["look"] });

  expect(await look(outside)).toBe("Hello, [redacted]");
  mode = "flood";
  await expect(look(outside)).rejects.toThrow("sent too much");
  mode = "break";
  await expect(look(outside)).rejects.toThrow("The connection to the server web failed");
});
