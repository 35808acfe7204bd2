import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { vi } from "vitest";
import { listening } from "./proxy.js";

/**
 * What `telegramServer()` and `feishuServer()` share. Both give:
 *
 * - `platform`, `url`, `credentials` (for `openAdapter`), `env` (for `connect`) and `secret`.
 * - `chats`: the ids of the chats `owner`, `stranger` and `group`.
 * - `say(text, { from, group, replyTo, file: { name, bytes }, picture: bytes, raw })`, which gives a delivery,
 *   `{ message, isAcknowledged }`. `from` is "owner" or "stranger", and `raw` adds the platform's own fields.
 * - `press(sentMessage, labelOrData, { from })` and `redeliver(delivery)`.
 * - `sent`: each `{ message, chat, text, buttons: [{ label, data }], replyTo, body }`, and `nextSent()`, which waits
 *   for the first that it has not yet given.
 * - `failSends(...faults)`, one for each coming send: "rate-limit", "refuse", or "lose-reply" (it arrives unconfirmed).
 * - `outage(isDown)`, `secondPoller()`, `isListening()` and `requests`, the paths that were asked for.
 */
export async function chatPlatform(answer) {
  const sent = [];
  const faults = [];
  const requests = [];
  let isDown = false;
  let given = 0;
  const server = createServer(async (request, response) => {
    const bytes = await buffer(request).catch(() => "");
    const url = new URL(request.url, `http://${request.headers.host}`);
    requests.push(url.pathname);
    if (isDown) return void response.writeHead(502).end("<h1>Bad gateway</h1>");
    const json = (body, status = 200, headers = {}) =>
      void response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
    answer({ url, body: bytes.length > 0 ? JSON.parse(bytes) : {}, request, response, json });
  });
  const shared = {
    url: await listening(server),
    sent,
    requests,
    failSends: (...more) => void faults.push(...more),
    async nextSent() {
      await until(() => sent.length > given);
      return sent[given++];
    },
  };
  function setDown(down) {
    isDown = down;
    if (down) server.closeAllConnections();
  }
  return { server, shared, setDown, nextFault: () => faults.shift() };
}

export const until = (isDone) => vi.waitUntil(isDone, { timeout: 20_000, interval: 10 });

export function buttonData({ buttons }, wanted) {
  return buttons.find(({ label }) => label === wanted)?.data ?? wanted;
}
