import { expect, test, vi } from "vitest";
import * as z from "zod";
import { modelContract } from "../../kernel/ports/model.contract.js";
import { HAND_WRITTEN, learningVault } from "../../support/learning.js";
import {
  calls,
  connected,
  KEY,
  modelAt,
  modelServer,
  NOTHING,
  OPENAI_REPLIES,
  raw,
  says,
} from "../../support/model-server.js";
import { proxyTo } from "../../support/proxy.js";

const QUESTION = { tier: "strong", system: "A test.", messages: ["Hello."], maxTokens: 1000 };
const FOR_JSON = { ...QUESTION, schema: z.object({ tea: z.string() }) };
const OPENAI = { api: "openai", model: "small", price: { input: 2, output: 10 } };

const openAiAt = (options = {}, env = {}) => modelAt({ ...OPENAI, ...options }, env);
const counted = (text, input, output = 10, more = {}) =>
  raw({ ...says(text).raw, usage: { prompt_tokens: input, completion_tokens: output, ...more } });
const answers = (message, reason = "stop") => raw({ choices: [{ message, finish_reason: reason }] });

modelContract({
  modelAt: openAiAt,
  key: KEY,
  replies: OPENAI_REPLIES,
});

test("the SDK's variables change neither the address nor the key, and no redirect is followed", async () => {
  const [{ server, ask }, other] = [await openAiAt(), await modelServer()];
  vi.stubEnv("OPENAI_BASE_URL", other.url);
  vi.stubEnv("OPENAI_ORG_ID", "foreign");
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer foreign\nx-key: foreign");
  server.reply(raw({ status: 307, headers: { location: `${other.url}/v1/chat/completions` } }));

  await expect(ask(QUESTION).finally(vi.unstubAllEnvs)).rejects.toThrow("307");
  expect(server.requests).toMatchObject([{ url: "/v1/chat/completions", headers: { authorization: `Bearer ${KEY}` } }]);
  expect([JSON.stringify(server.requests).includes("foreign"), other.requests]).toEqual([false, []]);
});

test("a call goes through the proxy, and asks for its schema", async () => {
  const server = await modelServer();
  const proxy = await proxyTo(server.url);
  const { ask } = await openAiAt({ baseUrl: "http://service.test" }, { HTTP_PROXY: proxy.url });
  server.reply(says("{}"));
  await ask(FOR_JSON);
  expect(proxy.tunnels).toMatchObject([{ to: "service.test:80" }]);
  expect(server.requests[0]).toMatchObject({
    max_tokens: 1000,
    response_format: { json_schema: { schema: { required: ["tea"] } } },
  });
});

test("a server that refuses a schema is asked for plain JSON, then by the prompt alone, and is not asked again", async () => {
  const { server, ask, spent } = await openAiAt();
  const refusal = raw({ status: 400, error: "This response_format type is unavailable" });
  server.reply(refusal, refusal, says("{}"), says("{}"));
  await ask(FOR_JSON);
  await ask(FOR_JSON);
  const formats = server.requests.map((request) => request.response_format?.type);
  expect([formats, spent()]).toEqual([["json_schema", "json_object", undefined, undefined], 0.006]);
});

test("a server that wants the newer name for the output limit gets it", async () => {
  const { server, ask } = await openAiAt();
  server.reply(raw({ status: 400, error: "Use 'max_completion_tokens' instead." }), says("Hi."));
  await ask(QUESTION);
  expect([server.requests[1].max_tokens, server.requests[1].max_completion_tokens]).toEqual([undefined, 1000]);
});

test.each([
  [answers({ content: "<think>Hm.</think>\nOolong." }), { text: "Oolong.", stop: "done" }],
  [answers({ content: "", reasoning_content: '{"tea":"green"}' }), { text: '{"tea":"green"}' }],
  [answers({ content: null, reasoning_content: "Let me see" }, "length"), { text: "", stop: "cut-off" }],
  [answers({ content: [{ type: "thinking" }, { type: "text", text: "Oolong." }] }), { text: "Oolong." }],
  [answers({ content: null, refusal: "No." }), { stop: "refused" }],
  [answers({ content: "Ool" }, "content_filter"), { stop: "refused" }],
  [
    answers({ tool_calls: [{ function: { name: "a", arguments: "" } }, { function: { name: "b", arguments: "{x" } }] }),
    { stop: "tools", calls: [{ id: "call_0", input: {} }, { input: "{x" }] },
  ],
])("the reply %j is read as %j", async (reply, read) => {
  const { server, ask } = await openAiAt();
  server.reply(reply);
  expect(await ask(QUESTION)).toMatchObject(read);
});

test("an error in a successful reply is reported, and thinking that only the total shows is paid for", async () => {
  const { server, ask, spent } = await openAiAt();
  server.reply(counted("Hi.", 1000, 100, { total_tokens: 2000, cost: 0 }), raw({ error: "The provider is down" }));
  await ask(QUESTION);
  expect(spent()).toBe(0.012);
  await expect(ask(QUESTION)).rejects.toThrow("answered The provider is down");
});

test("a skill run calls tools, and the model's thinking goes back with their results", async () => {
  const vault = await learningVault({ "Notewell/Skills/brew/SKILL.md": HAND_WRITTEN, "Tea.md": "Use 80 degrees.\n" });
  const server = await connected(vault, OPENAI);
  const call = { id: "c", type: "function", function: { name: "read_note", arguments: '{"path":"Tea.md"}' } };
  server.reply(answers({ reasoning_content: "Look.", tool_calls: [call] }), calls(["bash", {}]), says("80 degrees."));

  expect((await vault["skill/run"]({ name: "brew" })).text).toBe("80 degrees.");
  expect(server.requests[0].tools.map((tool) => tool.function.name)).toContain("read_note");
  expect(server.requests[2].messages.slice(2)).toMatchObject([
    { role: "assistant", reasoning_content: "Look.", tool_calls: [call] },
    { role: "tool", tool_call_id: "c", content: expect.stringContaining("Use 80 degrees.") },
    { role: "assistant" },
    { role: "tool", content: expect.stringMatching(/^Error: There is no such tool/) },
  ]);
});

test.each([
  ["English", "The heron stood in the shallow water all morning. ", 11],
  ["Chinese", "苍鹭整个上午都站在浅水里一动不动。", 11],
])("a prompt in %s that the server cut is not trusted, and is paid for", async (_, line, tokens) => {
  const { server, ask, spent } = await openAiAt();
  const long = { ...QUESTION, messages: [line.repeat(1000)] };
  server.reply(counted("Whole.", tokens * 1000, 100), counted("Half.", 4000, 100));

  expect((await ask(long)).text).toBe("Whole.");
  await expect(ask(long)).rejects.toThrow("cut the prompt to 4000 tokens");
  expect(spent()).toBe(0.032);
});

test("a slight cut is noticed by the window that the server reports once it has loaded the model", async () => {
  const { server, ask } = await openAiAt();
  server.lists["/api/ps"] = { models: [{ name: "small", context_length: 4096 }] };
  server.reply(counted("Most.", 4096));
  await expect(ask({ ...QUESTION, messages: ["tea ".repeat(4200)] })).rejects.toThrow("cut the prompt to 4096");
});

test("a prompt that cannot fit is not sent, and the output limit leaves room for one that can", async () => {
  const { server, ask } = await openAiAt({ window: 4096 });
  server.reply(says("Hi."));
  await expect(ask({ ...QUESTION, messages: ["tea ".repeat(5000)] })).rejects.toThrow(/4096-token window.*--window/);
  await ask({ ...QUESTION, messages: ["tea ".repeat(1000)], maxTokens: 6000 });
  expect(server.requests).toHaveLength(1);
  expect(server.requests[0].max_tokens).toBeLessThan(4096 - 1000);
});

test.each([
  ["cuts it", () => counted("{}", 4096)],
  [
    "refuses it",
    () => raw({ status: 400, error: "request (6000 tokens) exceeds the available context size (4096 tokens)" }),
  ],
  ["names its limit", () => raw({ status: 400, error: "This model's maximum context length is 4096 tokens." })],
])("a long conversation is read whole, in shorter pieces, after a server %s", async (_, overflow) => {
  const vault = await learningVault();
  const server = await connected(vault, OPENAI);
  const turns = Array.from({ length: 24 }, (_, at) => `Turn${at}x ${"a b c d ".repeat(110)}`);
  server.reply(overflow(), ...Array(24).fill(NOTHING));

  expect((await vault.talk(turns)).learning.queued).toBe(1);
  expect((await vault.learn({})).learning.queued).toBe(0);
  const prompts = server.requests.slice(1).map(({ prompt }) => prompt);
  expect(turns.filter((turn) => !prompts.some((prompt) => prompt.includes(turn.trim())))).toEqual([]);
  expect(Math.max(...prompts.map(({ length }) => length))).toBeLessThan(4096 * 2.5);
});
