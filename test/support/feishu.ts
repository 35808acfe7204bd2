import protobuf from "protobufjs";
import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { buttonData, chatPlatform } from "./chat-platform.js";

const APP = { appId: "cli_0123456789abcdef", appSecret: "stand-in-secret-for-the-tests" };
const CHATS = { owner: "oc_owner", stranger: "oc_stranger", group: "oc_group" };
const CONFIG = { PingInterval: 120, ReconnectCount: -1, ReconnectInterval: 120, ReconnectNonce: 30 };

const Frame = protobuf
  .parse(
    `syntax = "proto2";
    message Header { required string key = 1; required string value = 2; }
    message Frame {
      required uint32 SeqID = 1; required uint32 LogID = 2; required int32 service = 3; required int32 method = 4;
      repeated Header headers = 5; optional bytes payload = 8;
    }`,
  )
  .root.lookupType("Frame");

function frame(method, headers, payload) {
  const list = Object.entries(headers).map(([key, value]) => ({ key, value }));
  const fields = { SeqID: 1, LogID: 1, service: 1, method, headers: list };
  return Frame.encode({ ...fields, payload: Buffer.from(JSON.stringify(payload)) }).finish();
}

function shownIn(type, content) {
  if (type === "text") return { text: content.text, buttons: [] };
  if (type === "post") return { text: content.zh_cn.content[0][0].text, buttons: [] };
  const [{ text }, { actions }] = content.elements;
  return { text: text.content, buttons: actions.map(({ text, value }) => ({ label: text.content, data: value.data })) };
}

/**
 * A loopback Feishu. `chat-platform.ts` describes its shape. An event that finds no connection is never sent again, so
 * a message is then only in the history.
 */
export async function feishuServer() {
  const history = [];
  const deliveries = new Map();
  const files = new Map();
  const sockets = new WebSocketServer({ noServer: true });
  /** A test may change these. `onHistory` runs after a page has been read, and before it is sent. */
  const state = { token: "t-first", hasHistory: true, answersPings: true, isFull: false, onHistory: () => {} };
  let count = 0;
  let lastDate = 0;
  const nextDate = () => String((lastDate = Math.max(lastDate + 1, Date.now())));

  async function list({ url: { searchParams: query }, json }) {
    if (!state.hasHistory) return json({ code: 230027, msg: "Lack of necessary permissions." }, 400);
    const since = Number(query.get("start_time")) * 1000;
    const all = history.filter((item) => item.chat_id === query.get("container_id") && item.create_time >= since);
    const start = Number(query.get("page_token"));
    const end = start + Number(query.get("page_size"));
    await state.onHistory();
    json({ code: 0, data: { items: all.slice(start, end), has_more: end < all.length, page_token: String(end) } });
  }

  function send({ body, json, response }, replyTo) {
    const chat = replyTo ? history.find((item) => item.message_id === replyTo)?.chat_id : body.receive_id;
    if (!chat) return json({ code: 230011, msg: "The message was withdrawn." }, 400);
    const fault = nextFault();
    if (fault === "rate-limit") return json({ code: 99991400, msg: "limited" }, 429, { "x-ogw-ratelimit-reset": "1" });
    if (fault === "refuse") return json({ code: 230013, msg: "Bot has NO availability to this user." });
    if (body.uuid.length > 50 || Buffer.byteLength(JSON.stringify(body)) > 30 * 1024) {
      return json({ code: 230025, msg: "The message is too long." }, 400);
    }
    let message = shared.sent.find((each) => each.body.uuid === body.uuid)?.message;
    if (!message) {
      message = `om_${++count}`;
      shared.sent.push({ message, chat, ...shownIn(body.msg_type, JSON.parse(body.content)), replyTo, body });
      const sender = { id: APP.appId, sender_type: "app" };
      history.push({
        message_id: message,
        chat_id: chat,
        create_time: nextDate(),
        parent_id: replyTo,
        msg_type: body.msg_type,
        sender,
        body,
      });
    }
    if (fault === "lose-reply") response.destroy();
    else json({ code: 0, data: { message_id: message } });
  }

  const { server, shared, setDown, nextFault } = await chatPlatform((call) => {
    const { url, body, json, request, response } = call;
    const path = url.pathname.replace("/open-apis", "");
    if (path === "/callback/ws/endpoint") {
      if (body.AppSecret !== APP.appSecret) return json({ code: 514, msg: "auth failed" });
      if (state.isFull) return json({ code: 1000040350, msg: "too many connections" });
      return json({ code: 0, data: { URL: `ws://${url.host}/ws?device_id=1&service_id=1`, ClientConfig: CONFIG } });
    }
    if (path === "/auth/v3/tenant_access_token/internal") {
      if (body.app_secret !== APP.appSecret) return json({ code: 10014, msg: `invalid secret ${body.app_secret}` });
      return json({ code: 0, tenant_access_token: state.token, expire: 7200 });
    }
    if (request.headers.authorization !== `Bearer ${state.token}`) {
      return json({ code: 99991663, msg: "bad token" }, 400);
    }
    if (path === "/bot/v3/info") return json({ code: 0, bot: { app_name: "notes_bot", open_id: "ou_bot" } });
    if (path === "/im/v1/messages") return request.method === "GET" ? list(call) : send(call);
    const [, message, action, key] = /^\/im\/v1\/messages\/([^/]+)\/(\w+)\/?(.*)/.exec(path) ?? [];
    if (action === "reply") return send(call, message);
    const bytes = files.get(`${key}?${url.searchParams.get("type")}`);
    if (bytes) response.writeHead(200, { "content-disposition": "attachment" }).end(bytes);
    else json({ code: 234003, msg: "File not in message." }, 400);
  });

  server.on("upgrade", (request, socket, head) =>
    sockets.handleUpgrade(request, socket, head, (client) => {
      client.on("error", () => undefined);
      client.on("message", (bytes) => {
        const { method, headers, payload } = Frame.decode(bytes);
        if (method === 0) return void (state.answersPings && client.send(frame(0, { type: "pong" }, CONFIG)));
        const delivery = deliveries.get(headers.find(({ key }) => key === "message_id").value);
        delivery.isAcknowledged = JSON.parse(payload).code === 200;
      });
    }),
  );
  const disconnect = () => sockets.clients.forEach((client) => client.terminate());
  onTestFinished(disconnect);

  function redeliver(delivery) {
    const id = delivery.payload.header.event_id;
    deliveries.set(id, Object.assign(delivery, { isAcknowledged: false }));
    const headers = { type: "event", message_id: id, sum: "1", seq: "0" };
    [...sockets.clients].at(-1)?.send(frame(1, headers, delivery.payload));
    return delivery;
  }
  const deliver = (event_type, event, message) =>
    redeliver({ message, payload: { schema: "2.0", header: { event_id: `ev_${++count}`, event_type }, event } });
  function upload(bytes, type) {
    const key = `key_${files.size}`;
    files.set(`${key}?${type}`, Buffer.from(bytes));
    return key;
  }
  /** Feishu has no captions: words beside an attachment make a rich-text post. */
  function contentOf(text, { file, picture, group }) {
    const attached = picture
      ? { image_key: upload(picture, "image") }
      : file && { file_key: upload(file.bytes, "file"), file_name: file.name };
    if (!attached) return ["text", { text: group ? `@_user_1 ${text}` : text }];
    if (!text) return [picture ? "image" : "file", attached];
    const line = [
      { tag: "text", text },
      { tag: picture ? "img" : "media", ...attached },
    ];
    return ["post", { title: "", content: [line] }];
  }

  return {
    ...shared,
    platform: "feishu",
    secret: APP.appSecret,
    credentials: { platform: "feishu", ...APP, baseUrl: shared.url },
    env: { FEISHU_APP_ID: APP.appId, FEISHU_APP_SECRET: APP.appSecret },
    chats: CHATS,
    state,
    redeliver,
    isListening: () => sockets.clients.size > 0,
    outage(isDown = true) {
      setDown(isDown);
      if (isDown) disconnect();
    },
    /** Feishu objects to other clients only once they have used up the app's connections. */
    secondPoller() {
      state.isFull = true;
      disconnect();
    },
    say(text, { from = "owner", group, replyTo, file, picture, raw } = {}) {
      const [type, content] = contentOf(text, { file, picture, group });
      const message = {
        message_id: `om_${++count}`,
        chat_id: group ? CHATS.group : CHATS[from],
        chat_type: group ? "group" : "p2p",
        create_time: nextDate(),
        parent_id: replyTo,
        message_type: type,
        content: JSON.stringify(content),
        ...(group && { mentions: [{ key: "@_user_1", name: "notes_bot" }] }),
        ...raw,
      };
      const { message_type, content: json, ...listed } = { ...message, chat_type: undefined };
      const id = `ou_${from}`;
      history.push({ ...listed, msg_type: message_type, body: { content: json }, sender: { id, sender_type: "user" } });
      const sender = { sender_type: "user", sender_id: { open_id: id } };
      return deliver("im.message.receive_v1", { sender, message }, message.message_id);
    },
    press: (sent, button, { from = "owner" } = {}) =>
      deliver("card.action.trigger", {
        operator: { open_id: `ou_${from}` },
        action: { tag: "button", value: { data: buttonData(sent, button) } },
        context: { open_chat_id: sent.chat, open_message_id: sent.message },
      }),
  };
}
