import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import * as z from "zod";
import { modelContract } from "../../kernel/ports/model.contract.js";
import { ANTHROPIC_REPLIES, KEY, modelAt, says } from "../../support/model-server.js";

const QUESTION = { tier: "strong", system: "A test.", messages: ["Hello."], maxTokens: 1000 };

modelContract({
  modelAt,
  key: KEY,
  replies: ANTHROPIC_REPLIES,
});

test("effort and a schema go only to models that take them, and thinking room only to those that may think", async () => {
  const sent = {};
  for (const model of [
    ...["claude-haiku-4-5-20251001", "claude-sonnet-4-5", "claude-sonnet-4-20250514", "claude-opus-4-1"],
    ...["claude-opus-4-5-20251101", "claude-sonnet-4-6", "claude-haiku-5-5", "claude-fable-5-2", "glm-5"],
  ]) {
    const { server, ask } = await modelAt({ model, dailyCap: 5 });
    server.reply(says("{}"));
    await ask({ ...QUESTION, thinkingTokens: 8000, schema: z.object({}) });
    const [{ max_tokens: limit, output_config: config = {} }] = server.requests;
    sent[model] = [limit, ...Object.keys(config)].join(" ");
  }
  expect(sent).toEqual({
    "claude-haiku-4-5-20251001": "1000 format",
    "claude-sonnet-4-5": "1000 format",
    "claude-sonnet-4-20250514": "1000",
    "claude-opus-4-1": "1000",
    "claude-opus-4-5-20251101": "1000 format effort",
    "claude-sonnet-4-6": "1000 format effort",
    "claude-haiku-5-5": "9000 format effort",
    "claude-fable-5-2": "9000 format effort",
    "glm-5": "8000",
  });
});

test("a line that a power cut tore hides no later spending", async () => {
  const { server, ask, spent, device } = await modelAt();
  server.reply(says("One."), says("Two."));
  await ask(QUESTION);
  const folder = join(device.home, "spending");
  appendFileSync(join(folder, readdirSync(folder)[0]), "\0\0\0");
  await ask(QUESTION);
  expect(spent()).toBe(0.006);
});

test("a key in the SDK's custom headers is not sent", async () => {
  const { server, ask } = await modelAt();
  vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", "Authorization: Bearer foreign\nx-api-key: foreign");
  server.reply(says("Hi."));
  await ask(QUESTION).finally(vi.unstubAllEnvs);
  expect(JSON.stringify(server.requests[0].headers)).not.toContain("foreign");
});

test("features see the connection without its key", async () => {
  const { models } = await modelAt();
  expect(JSON.stringify([models.connection(), (await models.open()).connection])).not.toContain(KEY);
});
