import { expect, test } from "vitest";

const QUESTION = { tier: "strong", system: "A test.", messages: ["Hello."], maxTokens: 4000 };

/**
 * What every provider must do behind `budgetedModel`. `modelAt` connects it, with `key`, to a loopback server, at $2 in
 * and $10 out for a million tokens. `replies` builds that server's answers in the provider's protocol.
 */
export function modelContract({ modelAt, replies, key, proxyAdvice = "HTTPS_PROXY" }) {
  test("a reply gives its text, and costs what its usage says", async () => {
    const { server, ask, spent } = await modelAt();
    server.reply(replies.text("Oolong.", { input: 1000, output: 100 }));
    expect(await ask(QUESTION)).toMatchObject({ text: "Oolong.", calls: [], stop: "done", tokens: 1100 });
    expect(spent()).toBe(0.003);
  });

  test("secrets and the key are redacted from messages and tool results, and the key from failures", async () => {
    const { server, ask } = await modelAt();
    server.reply(replies.refusal(400, `Bad request with ${key}`));
    const messages = ["My password is hunter22", [{ id: "1", text: `It says ${key}`, isError: false }]];

    await expect(ask({ ...QUESTION, messages })).rejects.toThrow("Bad request with [redacted]");
    expect(server.requests[0].prompt).toMatch(/My password is \[redacted\].*It says \[redacted\]/);
  });

  test("a call that is stopped ends at once, and counts in full if it was sent", async () => {
    const { server, ask, spent } = await modelAt();
    const stop = new AbortController();
    server.reply(() => (stop.abort(), replies.never));

    await expect(ask({ ...QUESTION, signal: stop.signal })).rejects.toThrow("stopping");
    await expect(ask({ ...QUESTION, signal: stop.signal })).rejects.toThrow("stopping");
    expect([server.requests.length, spent()]).toEqual([1, expect.closeTo(0.04, 2)]);
  });

  test("calls made at once cannot pass the cap together", async () => {
    const { server, ask } = await modelAt({ dailyCap: 0.05 });
    server.reply(...Array(3).fill(replies.text("Oolong.", { input: 10, output: 10 })));
    const outcomes = await Promise.allSettled([ask(QUESTION), ask(QUESTION), ask(QUESTION)]);
    expect([outcomes.map(({ reason }) => reason?.kind), server.requests.length]).toEqual([
      [undefined, "cap", "cap"],
      1,
    ]);
  });

  test.each([
    ["cut after its headers", replies.cutAfterHeaders, /lost on the way/],
    ["cut before its headers", replies.cutBeforeHeaders, /lost on the way/],
    ["given up on by a gateway", replies.refusal(504), /answered 504/],
    ["lost by a gateway", replies.refusal(502), /answered 502/],
    ["in another format", replies.otherFormat, replies.otherFormatMessage],
  ])("a reply that is %s counts in full, and the cap stops the calls", async (_, reply, message) => {
    const { server, ask, spent, clock } = await modelAt({ dailyCap: 0.1 });
    server.reply(...Array(9).fill(() => ((clock.now = new Date(clock.now.getTime() + 30_000)), reply)));

    await expect(ask(QUESTION)).rejects.toThrow(message);
    await ask(QUESTION).catch(() => undefined);
    await expect(ask(QUESTION)).rejects.toThrow("daily cap");
    expect([server.requests.length, spent()]).toEqual([2, expect.closeTo(0.08, 2)]);
  });

  test("a call that the server turned down costs nothing", async () => {
    const { server, ask, spent } = await modelAt();
    server.reply(replies.refusal(429), replies.refusal(529), replies.refusal(400));
    await expect(ask(QUESTION)).rejects.toThrow("400");
    expect(spent()).toBe(0);
  });

  test("a gateway's error costs nothing if it comes too soon for a reply to have been written", async () => {
    const { server, ask, spent } = await modelAt();
    server.reply(replies.refusal(502), replies.refusal(504), replies.refusal(502));
    await expect(ask(QUESTION)).rejects.toThrow("502");
    expect([server.requests.length, spent()]).toEqual([3, 0]);
  });

  test("a reply that reports zeros for its usage counts in full", async () => {
    const { server, ask, spent } = await modelAt();
    server.reply(replies.text("Oolong.", { input: 0, output: 0 }));
    await ask(QUESTION);
    expect(spent()).toBeCloseTo(0.04, 2);
  });

  test("a 403 gives the server's reason, and does not blame the key", async () => {
    const { server, ask } = await modelAt();
    server.reply(replies.refusal(403, "Request not allowed"));

    const { message } = await ask(QUESTION).catch((error) => error);
    expect(message).toMatch(new RegExp(`Request not allowed.*region.*${proxyAdvice}`));
    expect(message).not.toContain("key");
  });
}
