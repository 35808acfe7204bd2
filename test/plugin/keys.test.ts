import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Device } from "../../daemon/node/disk/device.js";
import { VaultFolder } from "../../daemon/node/disk/vault-folder.js";
import { Repository } from "../../daemon/node/git/repository.js";
import { overNetwork } from "../../daemon/node/git/sync/network.js";
import { connectModel, savedConnection } from "../../daemon/node/llm/connect.js";
import { DeviceModels } from "../../daemon/node/llm/device-models.js";
import { computerKeys } from "../../obsidian-plugin/engine/computer/keys.js";
import { pluginKeys } from "../../obsidian-plugin/engine/keys/index.js";
import { modelContract } from "../kernel/ports/model.contract.js";
import { bareRemote } from "../support/devices.js";
import { gitOverHttp, sendByFetch } from "../support/git-servers.js";
import { ANTHROPIC_REPLIES, KEY, modelServer, OPENAI_REPLIES, says } from "../support/model-server.js";
import { folderWith } from "../support/vault.js";

/** The app's secret storage and its way to send. */
function app() {
  const secrets = new Map();
  return {
    secrets,
    send: sendByFetch,
    readSecret: async (name) => secrets.get(name),
    writeSecret: async (name, value) => void (value === undefined ? secrets.delete(name) : secrets.set(name, value)),
  };
}

function phone(host = app(), now = undefined) {
  const open = (_, schema) => {
    const data = schema.parse({});
    return { read: () => data, update: (change) => change(data) };
  };
  return pluginKeys({ host }, { deviceState: { open }, now });
}

async function computer(folder = folderWith(), host = app()) {
  const device = new Device({ ...folder.env });
  const keys = await computerKeys({ host, options: { root: folder.root } }, device);
  return { ...keys, folder, host, device };
}

const textUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join();

describe.each([
  ["anthropic", ANTHROPIC_REPLIES],
  ["openai", OPENAI_REPLIES],
])("calls in %s's protocol through the app", (api, replies) => {
  async function modelAt(options = {}) {
    const server = await modelServer();
    const clock = { now: new Date(2031, 4, 4, 9) };
    const keys = await phone(app(), () => clock.now);
    await keys.api.connectModel({ api, baseUrl: server.url, key: KEY, model: "small", ...options });
    await keys.models.setPrice("small", { input: 2, output: 10 });
    const { model } = await keys.models.open();
    return { server, clock, ask: (request) => model.ask(request), spent: () => keys.models.spentToday() };
  }
  modelContract({ modelAt, replies, key: KEY, proxyAdvice: "system's settings" });
});

test("calls that are made offline cost nothing", async () => {
  const { api, models } = await phone({
    ...app(),
    send: () => Promise.reject(new Error("似乎已断开与互联网的连接。")),
  });
  await api.connectModel({ preset: "deepseek", key: KEY });
  await expect(api.testModel()).rejects.toThrow("cannot be reached");
  expect(models.spentToday()).toBe(0);
});

test("the key outlasts a restart and a change of cap, and never follows to another address", async () => {
  const [server, host] = [await modelServer(), app()];
  await (await phone(host)).api.connectModel({ preset: "anthropic", baseUrl: server.url, key: ` ${KEY}\n` });
  const { api } = await phone(host);
  await api.connectModel({ dailyCap: 2 });
  await api.connectModel({ preset: "anthropic", baseUrl: server.url, key: "" });
  server.reply(says("OK"));
  await api.testModel();

  expect(server.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(await api.connectedModel()).toMatchObject({ baseUrl: server.url, dailyCap: 2, keptBy: "plugin" });
  expect(await api.connectedModel()).not.toHaveProperty("key");
  await expect(api.connectModel({ preset: "deepseek" })).rejects.toThrow("needs a key");
  await api.disconnectModel();
  expect([await api.connectedModel(), host.secrets.size]).toEqual([undefined, 0]);
});

test("no error or notice sends the user to a terminal", async () => {
  const server = await modelServer();
  const { api, models } = await phone();
  const said = [];
  const attempt = (work) => work.then((notices = []) => said.push(...notices)).catch(({ detail }) => said.push(detail));
  await attempt(api.testModel());
  for (const choice of [
    { preset: "openai" },
    { preset: "other" },
    { api: "openai", baseUrl: "nowhere" },
    { preset: "ollama", baseUrl: server.url },
    { api: "openai", baseUrl: server.url, key: KEY, model: "small" },
    { dailyCap: -1 },
  ]) {
    await attempt(api.connectModel(choice));
  }
  server.reply(OPENAI_REPLIES.refusal(401), OPENAI_REPLIES.refusal(403));
  for (const dailyCap of [1, 1, 0]) await attempt(api.connectModel({ dailyCap }).then(() => api.testModel()));
  said.push(...models.unknownPriceNotices());

  expect(new Set(said.map(({ id }) => id)).size).toBe(10);
  for (const { en, zh } of said) expect(en + zh).not.toMatch(/`|--\w|[A-Z]+_[A-Z]+|terminal/);
});

test("a computer uses the device's own connection until the plugin has one, and both count against one cap", async () => {
  const [devices, plugins] = [await modelServer(), await modelServer()];
  const { api, models, device, host, folder } = await computer();
  await connectModel(device, { baseUrl: devices.url }, () => "the-devices-key");
  await api.connectModel({ dailyCap: 3 });
  expect([(await api.connectedModel()).keptBy, savedConnection(device).dailyCap]).toEqual(["device", 3]);
  expect(host.secrets.size).toBe(0);

  await api.connectModel({ api: "anthropic", baseUrl: plugins.url, key: KEY });
  plugins.reply(says("OK"));
  await api.testModel();

  expect([(await api.connectedModel()).keptBy, savedConnection(device).baseUrl]).toEqual(["plugin", devices.url]);
  expect(models.spentToday()).toBeGreaterThan(0);
  expect(new DeviceModels(device).spentToday()).toBe(models.spentToday());
  expect(textUnder(folder.base)).not.toContain(KEY);
});

test("a key that is shared with the daemon stays in step, in both directions", async () => {
  const server = await modelServer();
  const first = await computer();
  await first.api.connectModel({ api: "anthropic", baseUrl: server.url, key: KEY });
  await first.api.shareKeysWithDaemon();
  const { api, device } = await computer(first.folder, first.host);
  expect(savedConnection(device).key).toBe(KEY);

  await api.connectModel({ key: "a-newer-key" });
  expect(savedConnection(device)).toMatchObject({ key: "a-newer-key", baseUrl: server.url });
  await connectModel(device, { dailyCap: 4 }, () => undefined);
  expect(await api.connectedModel()).toMatchObject({ dailyCap: 4, keptBy: "device" });
  await api.disconnectModel();
  expect([savedConnection(device), [...first.host.secrets.values()].join()]).toEqual([undefined, "yes"]);
});

test("the git program signs in with the token at its own server alone, and a daemon does once it is shared", async () => {
  const token = "a-$ync'token";
  const bare = bareRemote();
  const [own, other] = [await gitOverHttp(bare), await gitOverHttp(bare)];
  own.door.login = other.door.login = `oauth2:${token}`;
  const { api, device, folder, tokenFor } = await computer();
  folder.git("init");
  folder.git("config", "--global", "credential.helper", "store");
  const repository = await Repository.find(new VaultFolder(folder.root), folder.env);
  const signsIn = async (env, address) =>
    (await overNetwork(repository, env, ["ls-remote", address], new AbortController().signal)).exitCode === 0;

  await api.setSyncToken(own.address, token);
  expect([await signsIn(device.env, own.address), await signsIn(device.env, other.address)]).toEqual([true, false]);
  expect([tokenFor(own.address), await api.hasSyncToken(other.address)]).toEqual([token, false]);
  expect(await signsIn(folder.env, own.address)).toBe(false);
  expect(textUnder(folder.base) + JSON.stringify(device.env)).not.toMatch(/a-(?:\$|%24)ync/);

  await api.shareKeysWithDaemon();
  own.door.login = `li:${token}`;
  expect(await signsIn(folder.env, own.address.replace("//", "//li@"))).toBe(true);
  if (process.platform !== "win32") expect(statSync(join(device.home, "sync-tokens.json")).mode & 0o777).toBe(0o600);
  await api.setSyncToken(own.address, undefined);
  expect(textUnder(folder.base)).not.toContain(token);
});

test("a token is not saved for an address that is not encrypted, or for SSH", async () => {
  const { api } = await phone();
  await expect(api.setSyncToken("http://git.test/notes.git", "token")).rejects.toThrow("Use https://");
  await expect(api.setSyncToken("git@git.test:notes.git", "token")).rejects.toThrow("SSH address");
});
