import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openAdapter } from "../../../daemon/features/chat/node/platforms/index.js";
import { until } from "../../support/chat-platform.js";
import { feishuServer } from "../../support/feishu.js";
import { proxyTo } from "../../support/proxy.js";
import { telegramServer } from "../../support/telegram.js";

const { signal } = new AbortController();
const failureOf = (work) => work.then(() => expect.unreachable()).catch((error) => error);

/** A paired owner's inbox, which drops repeats and moves `since` on as the chat feature does. */
async function botOn(start, { credentials, env = {} } = {}) {
  const server = await start();
  const adapter = await openAdapter({ ...server.credentials, ...credentials }, env);
  const paired = Date.now();
  const stored = [];
  const warnings = [];
  const bot = { server, adapter, stored, warnings, beforeStore: () => {}, texts: () => stored.map(({ text }) => text) };
  bot.send = (fields) => adapter.send({ id: crypto.randomUUID(), chat: server.chats.owner, ...fields }, signal);
  bot.listen = async () => {
    const stopping = new AbortController();
    onTestFinished(() => stopping.abort());
    let isReady = false;
    const listener = {
      async store(incoming) {
        await bot.beforeStore(incoming);
        if (!stored.some(({ id }) => id === incoming.id)) stored.push(incoming);
      },
      chats: () => [
        { chat: server.chats.owner, since: Math.max(paired, ...stored.map(({ date }) => date)) },
        { chat: server.chats.group, since: paired, isGroup: true },
      ],
      connected: () => (isReady = true),
      warn: (detail) => warnings.push(detail.en),
    };
    let hasEnded = false;
    const ended = adapter.listen(listener, stopping.signal).catch((error) => error);
    void ended.then(() => (hasEnded = true));
    await until(() => hasEnded || (isReady && server.isListening()));
    return { ended, stop: () => (stopping.abort(), ended) };
  };
  return bot;
}

describe.each([
  ["Telegram", telegramServer],
  ["Feishu", feishuServer],
])("%s", (_, start) => {
  test("words, files and presses arrive as they were sent, with who sent them and where", async () => {
    const { server, adapter, stored, listen, send } = await botOn(start);
    expect(await adapter.identify(signal)).toMatchObject({ name: "notes_bot" });
    const { stop } = await listen();
    const words = "  乌龙 🍵 *wants* <b>cooler</b>\n\nwater @_user_9 ";
    const bytes = Buffer.from([0, 255, 13, 10]);

    const first = server.say(words);
    server.say("hello", { from: "stranger" });
    server.say("in a group", { group: true });
    server.say("", { file: { name: "茶.pdf", bytes } });
    server.say("a caption", { picture: bytes, replyTo: first.message });
    const message = await send({ text: "Kept.", replyTo: first.message, buttons: [{ label: "撤销", data: "undo:1" }] });
    const press = server.press(await server.nextSent(), "撤销");
    await until(() => press.isAcknowledged);

    const own = { chat: server.chats.owner, isGroup: false, sender: stored[0].sender };
    expect(stored).toMatchObject([
      { ...own, text: words, files: [], message: first.message },
      { chat: server.chats.stranger, text: "hello" },
      { ...own, chat: server.chats.group, isGroup: true, text: "in a group" },
      { ...own, text: "", files: [{ name: "茶.pdf" }] },
      { ...own, text: "a caption", replyTo: first.message },
      { ...own, button: "undo:1", replyTo: message },
    ]);
    expect(stored[1].sender).not.toBe(own.sender);
    expect(Math.abs(stored[0].date - Date.now())).toBeLessThan(60_000);
    expect(server.sent).toMatchObject([{ message, text: "Kept.", replyTo: first.message }]);
    const restarted = await openAdapter(server.credentials, {});
    for (const { files } of stored.slice(3, 5)) expect(await restarted.download(files[0], signal)).toEqual(bytes);
    expect(await failureOf(adapter.download({ ref: "gone", name: "x" }, signal))).toMatchObject({ kind: "permanent" });

    for (const delivery of [first, press]) server.redeliver(delivery);
    await until(() => first.isAcknowledged && press.isAcknowledged);
    expect(stored).toHaveLength(6);
    expect(await stop()).toBeUndefined();
    await until(() => !server.isListening());
  });

  test("a message that could not be stored is not acknowledged, and comes again before later ones", async () => {
    const bot = await botOn(start);
    const { ended } = await bot.listen();
    bot.beforeStore = ({ text }) => text === "one" && Promise.reject(new Error("The disk is full"));

    const deliveries = [bot.server.say("one"), bot.server.say("two")];

    expect(await ended).toMatchObject({ kind: "temporary", message: expect.stringContaining("The disk is full") });
    expect(deliveries.map(({ isAcknowledged }) => isAcknowledged)).toEqual([false, false]);
    bot.beforeStore = () => {};
    await bot.listen();
    expect(bot.texts()).toEqual(["one", "two"]);
  });

  test("an outage ends the connection, and all that was sent during it arrives afterwards in order", async () => {
    const { server, listen, texts } = await botOn(start);
    const { ended } = await listen();
    server.outage();
    expect(await ended).toMatchObject({ kind: "temporary" });
    expect(await (await listen()).ended).toMatchObject({ kind: "temporary", message: expect.stringContaining("502") });
    const missed = Array.from({ length: 120 }, (_, at) => `thought ${at}`);
    for (const text of missed) server.say(text);

    server.outage(false);
    await listen();

    expect(texts()).toEqual(missed);
  });

  test("a bot that something else holds is reported as taken", async () => {
    const { server, listen } = await botOn(start);
    const { ended } = await listen();
    server.secondPoller();
    const failure = await ended;
    expect(failure.kind === "taken" ? failure : await (await listen()).ended).toMatchObject({ kind: "taken" });
  });

  test("a failed send says whether to wait, to give up, or that it may have arrived", async () => {
    const { server, adapter, send } = await botOn(start);
    server.failSends("rate-limit", "refuse", "lose-reply");

    expect(await failureOf(send({ text: "a" }))).toMatchObject({ kind: "temporary", retryAfterMs: 1000 });
    expect(await failureOf(send({ text: "b" }))).toMatchObject({ kind: "permanent" });
    expect(await failureOf(send({ text: "c" }))).toMatchObject({ kind: "unknown" });
    const longest = "\u0001".repeat(adapter.limits.textLength - 1) + "茶";
    await send({ text: longest, buttons: [{ label: "Yes", data: "y".repeat(64) }], replyTo: "999" });

    expect(server.sent.map(({ text }) => text)).toEqual(["c", longest]);
  });

  test("the built adapter receives and sends, prints nothing, and lets the process end", async () => {
    const server = await start();
    const { platform, credentials } = server;
    const chunk = readdirSync("dist").find((name) => new RegExp(`^${platform}-\\w+\\.js$`).test(name));
    const program = `
      const { ${platform}Adapter: open } = await import(${JSON.stringify(pathToFileURL(`dist/${chunk}`))});
      const [adapter, stop] = [open(${JSON.stringify(credentials)}, {}), new AbortController()];
      const store = async ({ id, chat, text }) => void (await adapter.send({ id, chat, text }, stop.signal));
      process.stdin.resume().on("end", () => stop.abort());
      await adapter.listen({ store, chats: () => [], connected() {} }, stop.signal);
      const timers = process.getActiveResourcesInfo().filter((kind) => kind === "Timeout");
      if (timers.length > 0) console.log(timers);`;
    const running = promisify(execFile)(process.execPath, ["--input-type=module", "-e", program]);
    onTestFinished(() => void running.child.kill());
    await until(server.isListening);

    const delivery = server.say("回声");
    await until(() => delivery.isAcknowledged);
    running.child.stdin.end();

    expect(await running).toEqual({ stdout: "", stderr: "" });
    expect(server.sent).toMatchObject([{ text: "回声" }]);
  });

  test("wrong credentials are named as the cause, and never repeated", async () => {
    const { adapter, listen } = await botOn(start, { credentials: { token: "1:mistyped", appSecret: "mistyped" } });
    for (const failure of [await failureOf(adapter.identify(signal)), await (await listen()).ended]) {
      expect(failure.kind).toBe("unauthorised");
      expect(JSON.stringify([failure, failure.stack])).not.toContain("mistyped");
    }
  });

  test("everything goes through the user's proxy, and a send that it refuses can safely be tried again", async () => {
    const server = await start();
    const [proxy, refusing] = [await proxyTo(server.url), await proxyTo(server.url, { status: 407 })];
    const through = ({ url }) =>
      botOn(() => server, { credentials: { baseUrl: "http://chat.test/" }, env: { HTTP_PROXY: url } });
    const bot = await through(proxy);

    await bot.listen();
    const delivery = server.say("through the proxy");
    await until(() => delivery.isAcknowledged);

    expect(bot.texts()).toEqual(["through the proxy"]);
    const failure = await failureOf((await through(refusing)).send({ text: "a" }));
    expect(failure).toMatchObject({ kind: "temporary", message: expect.stringContaining("proxy") });
  });
});

describe("only on Telegram", () => {
  test("hidden links, edits, forwards and polls are told apart, and Telegram's own notices are skipped", async () => {
    const { server, stored, listen } = await botOn(telegramServer);
    const link = (offset, length, url) => ({ type: "text_link", offset, length, url });
    const entities = [link(3, 4, "https://a.test/x_(y)"), link(12, 2, "https://b.test/")];
    const first = server.say("🍵 this and 那个", { raw: { entities }, language: "zh-hans" });
    server.say("changed", { edits: first });
    server.say("", { raw: { pinned_message: {} } });
    server.say("theirs", { forwarded: true });
    server.say("", { raw: { poll: {} } });
    await listen();

    expect(stored).toMatchObject([
      { text: "🍵 [this](<https://a.test/x_(y)>) and [那个](https://b.test/)", language: "zh-hans" },
      { text: "changed", isEdit: true, message: first.message },
      { isForwarded: true },
      { unsupported: "poll" },
    ]);
  });

  test("a message after an idle week arrives, although its number is lower", async () => {
    const { server, texts, listen } = await botOn(telegramServer);
    server.say("before");
    await listen();
    server.idleWeek();
    const delivery = server.say("after");
    await until(() => delivery.isAcknowledged);
    expect(texts()).toEqual(["before", "after"]);
  });

  test("sent text has no markup, mention or preview, a press is answered, and a huge file is refused", async () => {
    const { server, adapter, send, listen } = await botOn(telegramServer);
    await send({ text: "🍵 @someone *a* me@example.test" });
    server.press(server.sent[0], "x");
    await listen();

    expect(server.sent[0].body).toEqual({
      chat_id: server.chats.owner,
      text: "🍵 @someone *a* me@example.test",
      entities: [{ type: "code", offset: 3, length: 8 }],
      link_preview_options: { is_disabled: true },
    });
    expect(server.answeredPresses).toHaveLength(1);
    const failure = await failureOf(adapter.download({ ref: "x", name: "x", size: 21 * 2 ** 20 }, signal));
    expect(failure).toMatchObject({ kind: "permanent", message: expect.stringContaining("20 MB") });
  });
});

describe("only on Feishu", () => {
  test("a rich-text post keeps its title, links, mentions, code and pictures", async () => {
    const { server, stored, listen } = await botOn(feishuServer);
    const content = [
      [
        { tag: "text", text: "见 " },
        { tag: "a", text: "这里", href: "https://a.test/" },
        { tag: "at", user_id: "@_user_1" },
      ],
      [{ tag: "code_block", language: "GO", text: "x := `y`\n" }],
      [{ tag: "img", image_key: "k" }],
    ];
    const mentions = [{ key: "@_user_1", name: "同事" }];
    server.say("", { raw: { message_type: "post", content: JSON.stringify({ title: "标题", content }), mentions } });
    server.say("", { raw: { message_type: "merge_forward", content: "Merged and Forwarded Message" } });
    server.say("", { raw: { deleted: true } });
    await listen();

    expect(stored).toMatchObject([
      { text: "标题\n见 [这里](https://a.test/)@同事\n```go\nx := `y`\n```\n", files: [{ name: "image.jpg" }] },
      { unsupported: "merge_forward" },
    ]);
  });

  test("a live message never overtakes a missed one, even if the history then fails", async () => {
    const { server, texts, listen } = await botOn(feishuServer);
    server.say("not for the bot", { group: true });
    const steps = [
      () => server.say("while connecting"),
      async () => {
        server.say("live");
        await new Promise((resolve) => setTimeout(resolve, 100));
        server.outage();
      },
    ];
    server.state.onHistory = () => steps.shift()?.();
    expect(await (await listen()).ended).toMatchObject({ kind: "temporary" });

    server.outage(false);
    await listen();

    expect(texts()).toEqual(["while connecting", "live"]);
  });

  test("what another device has answered is not fetched as missed", async () => {
    const { server, texts, send, listen } = await botOn(feishuServer);
    await send({ text: "Running brew…", replyTo: server.say("/run brew").message });
    server.say("unanswered");
    await listen();
    expect(texts()).toEqual(["unanswered"]);
  });

  test("without the permission to read history, it warns and still receives", async () => {
    const { server, texts, warnings, listen } = await botOn(feishuServer);
    server.state.hasHistory = false;
    await listen();
    const delivery = server.say("live");
    await until(() => delivery.isAcknowledged);
    expect([texts(), warnings]).toEqual([["live"], [expect.stringContaining("im:message")]]);
  });

  test.each([
    ["a socket that has gone silent", { answersPings: false }, () => vi.advanceTimersByTime(20_000)],
    ["a sleep", {}, () => (vi.setSystemTime(Date.now() + 3_600_000), vi.advanceTimersByTime(5000))],
  ])("%s ends the connection", async (_, state, pass) => {
    const { server, listen } = await botOn(feishuServer);
    Object.assign(server.state, state);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { ended } = await listen();
    pass();
    expect(await ended).toMatchObject({ kind: "temporary", message: "The connection to Feishu was lost." });
  });

  test("a repeated send shows once, markup stays text, and a revoked token is renewed", async () => {
    const { server, send } = await botOn(feishuServer);
    const message = { id: "x".repeat(80), text: '<at user_id="all"></at> [a](https://a.test/)' };
    server.failSends("lose-reply");
    await failureOf(send(message));
    server.state.token = "t-second";
    expect(await failureOf(send(message))).toMatchObject({ kind: "temporary" });
    await send(message);

    expect(server.sent).toMatchObject([
      { text: '‹at user_id="all">‹/at> [a](https://a.test/)', body: { msg_type: "post" } },
    ]);
  });

  test("a malformed App ID fails at once", async () => {
    const { listen } = await botOn(feishuServer, { credentials: { appId: "my-app" } });
    expect(await (await listen()).ended).toMatchObject({ kind: "unauthorised" });
  });
});
