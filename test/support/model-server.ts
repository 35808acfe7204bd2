import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { connectModel } from "../../daemon/node/llm/connect.js";
import { Device } from "../../daemon/node/disk/device.js";
import { DeviceModels } from "../../daemon/node/llm/device-models.js";
import { folderWith } from "./vault.js";

// Every reply that the tests give through this server is model-written. None came from a hosted model.

export const KEY = "test-key-of-the-stand-in";
export const WORTH_READING = { found: "a lesson", worthReading: true };
export const NOTHING = { found: "nothing", worthReading: false };
export const distilled = (parts) => ({ memories: [], observations: [], patches: [], skills: [], ...parts });
export const verdicts = (...given) => ({
  checks: given.map((verdict, at) => ({ item: at + 1, why: "as read", verdict })),
});

/** A reply that is more than JSON in a text block. */
export const raw = (reply) => ({ raw: reply });
export const says = (text, stop = "end_turn") => raw({ content: [{ type: "text", text }], stop_reason: stop });
export const calls = (...tools) =>
  raw({
    content: tools.map(([name, input], at) => ({ type: "tool_use", id: `call-${at}`, name, input })),
    stop_reason: "tool_use",
  });

// The replies that the model contract asks for, in each protocol.
export const ANTHROPIC_REPLIES = {
  text: (text, { input, output }) => raw({ ...says(text).raw, usage: { input_tokens: input, output_tokens: output } }),
  refusal: (status, error = "no") => raw({ status, headers: { "retry-after": "0" }, error }),
  never: raw({ hangs: true }),
  cutAfterHeaders: raw({ ...says("Oolong.").raw, cut: "body" }),
  cutBeforeHeaders: raw({ cut: "headers" }),
  otherFormat: raw({ choices: [] }),
  otherFormatMessage: /Messages format/,
};

export const OPENAI_REPLIES = {
  text: (text, { input, output }) =>
    raw({ ...says(text).raw, usage: { prompt_tokens: input, completion_tokens: output } }),
  refusal: (status, error = "no") => raw({ status, headers: { "retry-after": "0" }, error }),
  never: raw({ hangs: true }),
  cutAfterHeaders: raw({ ...says("Oolong.").raw, cut: "body" }),
  cutBeforeHeaders: raw({ cut: "headers" }),
  otherFormat: raw({ content: [] }),
  otherFormatMessage: /Chat Completions format/,
};

const FINISH_REASONS = { end_turn: "stop", tool_use: "tool_calls", max_tokens: "length" };

/** Words a reply from `says` or `calls` in OpenAI's protocol. Any other is sent as it is. */
function asCompletion({ content, stop_reason: reason, ...rest }) {
  if (!reason) return { content, ...rest };
  const message = {
    role: "assistant",
    content: content[0].text ?? null,
    tool_calls: content.flatMap(({ id, name, input }) =>
      id ? { id, type: "function", function: { name, arguments: JSON.stringify(input) } } : [],
    ),
  };
  const usage = { prompt_tokens: 1000, completion_tokens: 100 };
  return { choices: [{ message, finish_reason: FINISH_REASONS[reason] }], usage, ...rest };
}

/** A loopback server that speaks Anthropic's and OpenAI's protocols, and gives the replies it is handed, in order. */
export async function modelServer() {
  const [replies, requests] = [[], []];
  /** The second question about a reading's memories has a script of its own. Without one, the answer is yes to all. */
  const checks = { replies: [], requests: [] };
  /** What it answers to a GET, by path. */
  const lists = {};
  const server = createServer(async (request, response) => {
    if (request.method === "GET") {
      return void response.writeHead(lists[request.url] ? 200 : 404).end(JSON.stringify(lists[request.url]));
    }
    const body = await json(request);
    const isCheck = JSON.stringify(body.system ?? "").includes("You check statements");
    (isCheck ? checks.requests : requests).push({
      ...body,
      url: request.url,
      headers: request.headers,
      prompt: JSON.stringify(body.messages),
    });
    const next = isCheck
      ? (checks.replies.shift() ?? verdicts(...Array(10).fill("yes")))
      : (replies.shift() ?? raw({ status: 400, error: "the test gave no reply for this call" }));
    const reply = typeof next === "function" ? next(body) : next;
    const {
      status = 200,
      headers = {},
      error,
      hangs,
      cut,
      ...message
    } = (reply.raw ? reply : says(JSON.stringify(reply))).raw;
    if (hangs) return;
    if (cut === "headers") return void response.destroy();
    response.writeHead(status, { "content-type": "application/json", ...headers });
    if (cut === "body") return void response.write("{", () => response.destroy());
    const usage = { input_tokens: 1000, output_tokens: 100 };
    const answer = request.url.endsWith("/chat/completions")
      ? asCompletion(message)
      : { type: "message", role: "assistant", usage, ...message };
    response.end(JSON.stringify(status === 200 && !error ? answer : { type: "error", error: { message: error } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    checks,
    lists,
    replies,
    reply: (...more) => replies.push(...more),
  };
}

export async function connected(folder, options = {}) {
  const server = await modelServer();
  await connectModel(
    new Device({ ...folder.env, ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY }),
    { baseUrl: server.url, ...options },
    () => undefined,
  );
  return server;
}

/** A connected model with no vault, to be asked directly. */
export async function modelAt(options = {}, env = {}) {
  const server = await modelServer();
  const device = new Device({ ...folderWith().env, ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY, ...env });
  await connectModel(device, { baseUrl: server.url, ...options }, () => undefined);
  const clock = { now: new Date(2031, 4, 4, 9) };
  const models = new DeviceModels(device, () => clock.now);
  const { model } = await models.open();
  return { server, device, models, clock, ask: (request) => model.ask(request), spent: () => models.spentToday() };
}
