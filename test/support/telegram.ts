import { buttonData, chatPlatform } from "./chat-platform.js";

const TOKEN = "7000001:stand-in-token-for-the-tests-000000";
const USERS = { owner: 1001, stranger: 2002 };
const GROUP = -3003;

/** A loopback Bot API. `chat-platform.ts` describes its shape; `say` also takes `edits`, `forwarded` and `language`. */
export async function telegramServer() {
  let waiting = [];
  let poll;
  let lastUpdate = 500;
  let lastMessage = 0;
  const files = new Map();
  const answeredPresses = [];
  const refuse = (json, code, description, parameters) =>
    json({ ok: false, error_code: code, description, parameters }, code);

  function endPoll(code, description) {
    if (!poll) return;
    if (code) refuse(poll.json, code, description);
    else poll.json({ ok: true, result: waiting.slice(0, 100).map(({ update }) => update) });
    poll = undefined;
  }
  const secondPoller = () => endPoll(409, "Conflict: terminated by other getUpdates request");

  const methods = {
    getMe: ({ ok }) => ok({ id: 7000001, is_bot: true, first_name: "Notes", username: "notes_bot" }),
    answerCallbackQuery: ({ body, ok }) => ok(answeredPresses.push(body.callback_query_id) > 0),
    getFile: ({ body, ok, json }) =>
      files.has(body.file_id) ? ok({ file_path: `files/${body.file_id}` }) : refuse(json, 400, "Bad Request: no file"),
    getUpdates({ body: { offset = 0, timeout = 0 }, json, response }) {
      secondPoller();
      for (const delivery of waiting) delivery.isAcknowledged = delivery.update.update_id < offset;
      waiting = waiting.filter(({ isAcknowledged }) => !isAcknowledged);
      const own = (poll = { json });
      response.on("close", () => poll === own && (poll = undefined));
      if (waiting.length > 0 || timeout === 0) endPoll();
    },
    sendMessage({ body, ok, json, response }) {
      const fault = nextFault();
      if (fault === "rate-limit") return refuse(json, 429, "Too Many Requests: retry after 1", { retry_after: 1 });
      if (fault === "refuse") return refuse(json, 403, "Forbidden: bot was blocked by the user");
      const keys = body.reply_markup?.inline_keyboard.flat() ?? [];
      if (!body.text.trim() || body.text.length > 4096) return refuse(json, 400, "Bad Request: bad text length");
      if (keys.some((key) => Buffer.byteLength(key.callback_data) > 64)) {
        return refuse(json, 400, "BUTTON_DATA_INVALID");
      }
      shared.sent.push({
        message: String(++lastMessage),
        chat: String(body.chat_id),
        text: body.text,
        buttons: keys.map((key) => ({ label: key.text, data: key.callback_data })),
        replyTo: body.reply_parameters?.message_id.toString(),
        body,
      });
      if (fault === "lose-reply") response.destroy();
      else ok({ message_id: lastMessage });
    },
  };

  const { shared, setDown, nextFault } = await chatPlatform((call) => {
    const [, token, name] = /^(?:\/file)?\/bot([^/]*)\/(?:files\/)?(.*)$/.exec(call.url.pathname) ?? [];
    if (token !== TOKEN) return refuse(call.json, 401, "Unauthorized");
    if (files.has(name)) return call.response.end(files.get(name));
    if (!methods[name]) return refuse(call.json, 404, "Not Found");
    methods[name]({ ...call, ok: (result) => call.json({ ok: true, result }) });
  });

  function redeliver(delivery) {
    delivery.isAcknowledged = false;
    if (!waiting.includes(delivery)) waiting.push(delivery);
    waiting.sort((a, b) => a.update.update_id - b.update.update_id);
    endPoll();
    return delivery;
  }
  const deliver = (fields, message) => redeliver({ update: { update_id: ++lastUpdate, ...fields }, message });
  const chatOf = (id) => ({ id, type: id < 0 ? "supergroup" : "private" });
  function upload(bytes) {
    const id = `file${files.size}`;
    files.set(id, Buffer.from(bytes));
    return { file_id: id, file_size: files.get(id).length };
  }

  return {
    ...shared,
    platform: "telegram",
    secret: TOKEN,
    credentials: { platform: "telegram", token: TOKEN, baseUrl: shared.url },
    env: { TELEGRAM_BOT_TOKEN: TOKEN },
    chats: { owner: String(USERS.owner), stranger: String(USERS.stranger), group: String(GROUP) },
    answeredPresses,
    redeliver,
    secondPoller,
    outage: (isDown = true) => setDown(isDown),
    isListening: () => Boolean(poll),
    /** Ends the open poll with nothing, and numbers later updates from the start, as after an idle week. */
    idleWeek() {
      endPoll();
      lastUpdate = 0;
    },
    say(text, { from = "owner", group, replyTo, file, picture, edits, forwarded, language = "en", raw } = {}) {
      const now = Math.floor(Date.now() / 1000);
      const message = {
        message_id: edits ? Number(edits.message) : ++lastMessage,
        date: edits?.update.message.date ?? now,
        chat: chatOf(group ? GROUP : USERS[from]),
        from: { id: USERS[from], is_bot: false, first_name: from, language_code: language },
        ...(text && { [file || picture ? "caption" : "text"]: text }),
        ...(file && { document: { ...upload(file.bytes), file_name: file.name } }),
        ...(picture && { photo: [upload("thumbnail"), upload(picture)] }),
        ...(replyTo && { reply_to_message: { message_id: Number(replyTo) } }),
        ...(forwarded && { forward_origin: { type: "hidden_user", sender_user_name: "someone", date: now } }),
        ...(edits && { edit_date: now }),
        ...raw,
      };
      return deliver({ [edits ? "edited_message" : "message"]: message }, String(message.message_id));
    },
    press(sent, button, { from = "owner" } = {}) {
      const message = { message_id: Number(sent.message), chat: chatOf(Number(sent.chat)), date: 1 };
      const user = { id: USERS[from], is_bot: false, first_name: from };
      return deliver({ callback_query: { id: `q${lastUpdate}`, from: user, message, data: buttonData(sent, button) } });
    },
  };
}
