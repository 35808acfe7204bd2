import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { english } from "../../../daemon/core/i18n.js";
import { Device } from "../../../daemon/node/disk/device.js";
import { connectModel, savedConnection } from "../../../daemon/node/llm/connect.js";
import { destinationOf } from "../../../daemon/portable/llm/destination.js";
import { DeviceModels } from "../../../daemon/node/llm/device-models.js";
import { dialectAt } from "../../../daemon/portable/llm/presets.js";
import { KEY, modelServer, says } from "../../support/model-server.js";
import { folderWith } from "../../support/vault.js";

const KEYS = { ANTHROPIC_API_KEY: "anthropic-key", OPENAI_API_KEY: "openai-key", DEEPSEEK_API_KEY: "deepseek-key" };

async function setUp() {
  const server = await modelServer();
  const device = new Device({ ...folderWith().env, ...KEYS });
  const connect = (options) => connectModel(device, { baseUrl: server.url, ...options }, () => undefined);
  return { server, device, connect, saved: () => savedConnection(device) };
}

test("a connection that was saved with no protocol still speaks Anthropic's", async () => {
  const { server, device } = await setUp();
  mkdirSync(device.home, { recursive: true });
  const old = { key: KEY, baseUrl: server.url, cheap: "a", strong: "b", dailyCap: 1, local: ["a"] };
  writeFileSync(join(device.home, "model.json"), JSON.stringify(old));
  server.reply(says("Hi."));

  const { model } = await new DeviceModels(device).open();
  await model.ask({ tier: "strong", system: "", messages: ["Hello."], maxTokens: 10 });
  expect(server.requests).toMatchObject([{ url: "/v1/messages", model: "b" }]);
});

test("each protocol and preset takes only its own key, and a setting changes none", async () => {
  const { connect, saved } = await setUp();
  const keyAfter = async (options) => (await connect({ model: "small", ...options }), saved().key);
  expect(await keyAfter({})).toBe("anthropic-key");
  expect(await keyAfter({ api: "openai" })).toBe("openai-key");
  expect(await keyAfter({ preset: "ollama" })).toBe("none");
  expect(await keyAfter({ preset: "kimi" })).toBe("none");
  expect(await keyAfter({ preset: "deepseek" })).toBe("deepseek-key");
  expect(await keyAfter({ baseUrl: undefined, dailyCap: 2 })).toBe("deepseek-key");
});

test("if a key could belong to either of two servers, the user is asked which", () => {
  const saved = { api: "openai", baseUrl: "https://gateway.test/v1" };
  expect(() => destinationOf({ api: "openai" }, saved, {})).toThrow("--base-url");
  expect(() => destinationOf({ api: "openai" }, undefined, { OPENAI_BASE_URL: saved.baseUrl })).toThrow("--base-url");
  expect(() => destinationOf({ baseUrl: "https://other.test" }, saved, {})).toThrow("--api openai");
  expect(destinationOf({ api: "openai" }, undefined, {}).baseUrl).toBe("https://api.openai.com/v1");
});

test.each([
  ["https://a.test", "https://a.test/v1"],
  ["https://a.test/v1/", "https://a.test/v1"],
  ["https://a.test/api/paas/v4/chat/completions", "https://a.test/api/paas/v4"],
])("the address %s is read as %s", (given, baseUrl) => {
  expect(destinationOf({ api: "openai", baseUrl: given }, undefined, {}).baseUrl).toBe(baseUrl);
});

test("a service is known by its address, in any region", () => {
  expect(dialectAt("https://dashscope-intl.aliyuncs.com/compatible-mode/v1").json).toBe("json_object");
  expect(dialectAt("https://api.moonshot.cn/v1").limit).toBe("max_completion_tokens");
  expect(dialectAt("https://openrouter.ai.example.test/v1").reportsCost).toBeUndefined();
});

test("a server's only chat model is chosen, and among several the user chooses", async () => {
  const { server, connect, saved } = await setUp();
  await expect(connect({ preset: "ollama" })).rejects.toThrow("did not list any model");
  server.lists["/v1/models"] = { data: [{ id: "small" }, { id: "large" }] };
  await expect(connect({ preset: "ollama" })).rejects.toThrow(/--model, from small.*large/);
  expect(saved()).toBeUndefined();

  server.lists["/v1/models"] = { data: [{ id: "small" }, { id: "nomic-embed-text" }] };
  expect(await connect({ preset: "ollama" })).toMatchObject({ cheap: "small", strong: "small" });
});

test.each([
  ["/props", (size) => ({ default_generation_settings: { n_ctx: size } })],
  ["/api/ps", (size) => ({ models: [{ name: "small:latest", context_length: size }] })],
  ["/api/v0/models", (size) => ({ data: [{ id: "small", max_context_length: 99_999, loaded_context_length: size }] })],
  ["/v1/models", (size) => ({ data: [{ id: "small", max_model_len: size }] })],
])("the window is read from %s, and followed when the server's changes", async (path, listing) => {
  const { server, device, connect, saved } = await setUp();
  server.lists[path] = listing(4096);
  const { notices } = await connect({ api: "openai", model: "small" });
  expect(notices.map(english).join()).toContain("window of only 4096 tokens");

  server.lists[path] = listing(32_768);
  await new DeviceModels(device).recheckLocalModels();
  expect(saved().windows).toEqual({ small: 32_768 });
});
