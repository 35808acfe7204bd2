import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch, notewell, notewellJson } from "../../support/program.js";
import { FILESYSTEM_SERVER } from "../../support/tools.js";
import { vaultWith } from "../../support/vault.js";
import { label, NOTE, SKILL, SKILL_PATH, TOKEN, vaultWithServer } from "./small.js";

const marks = ({ servers }) =>
  Object.fromEntries(
    servers[0].tools.filter(({ access }) => access !== "off").map(({ name, access }) => [name, access]),
  );

test("the owner connects the filesystem server, marks its tools, and approves a write", async () => {
  const vault = await vaultWith({ [SKILL_PATH]: SKILL });
  vault.clock.now = new Date();
  const folder = join(vault.base, "outside");
  mkdirSync(folder);
  const tool = (...args) => notewellJson(vault, ["tool", ...args]);
  const printed = async (...args) => (await notewell(vault, args)).stdout;

  const add = [
    "tool",
    "add",
    "files",
    "--json",
    "--env",
    "TOKEN",
    "--",
    process.execPath,
    FILESYSTEM_SERVER,
    "../outside",
  ];
  const added = await notewell(vault, add, { env: { TOKEN } });
  expect(marks(JSON.parse(added.stdout))).toEqual({});
  expect(added.stdout).not.toContain(TOKEN);
  await tool("allow", "files", "read_text_file", "list_directory", "--read");
  await tool("allow", "files/write_file", "--write");
  expect(marks(await tool("list"))).toEqual({ read_text_file: "read", list_directory: "read", write_file: "write" });

  const { service } = vault.engine.features.outside;
  const path = join(folder, "out.txt");
  const submit = (content) =>
    service.submit([{ tool: "write_file", arguments: { path, content } }], { skill: "triage", note: NOTE });
  const content = "你好\u200b\u001b[2J";
  const [{ id }] = await submit(content);
  expect(await printed("tool", "waiting")).toContain('"content": "你好\\u200b\\u001b[2J"');
  expect(await printed("review")).toContain("1 outward write is waiting");
  expect(await printed("status")).toContain("notewell tool waiting");
  expect(await tool("approve", id)).toMatchObject({ writes: [{ state: "done" }] });
  expect(readFileSync(path, "utf8")).toBe(content);

  await tool("permit", "triage", "write_file", "--only", `path=${path}`, "--any", "content");
  await submit("Again");
  expect(readFileSync(path, "utf8")).toBe("Again");
  expect(await tool("remove", "files")).toEqual({ servers: [] });
  expect(readFileSync(join(vault.env.NOTEWELL_HOME, "tools.json"), "utf8")).not.toMatch(/small-token|write_file/);
});

test.skipIf(process.platform === "win32")("a kill after sending leaves no process, and no second send", async () => {
  const vault = await vaultWithServer();
  vault.clock.now = new Date();
  const [write] = await vault.submit([label({ issue: 1 })]);
  vault.setMode("hang");
  const { child, ended } = launch(vault, ["tool", "approve", write.id]);
  await expect.poll(vault.calls).toHaveLength(1);

  child.kill("SIGKILL");
  await ended;

  await expect.poll(vault.running).toEqual([]);
  expect((await vault.approve(write)).state).toBe("unknown");
  expect(vault.calls()).toHaveLength(1);
  expect(vault.read(NOTE)).toContain("check whether it took effect");
});
