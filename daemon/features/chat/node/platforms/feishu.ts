import { createHash } from "node:crypto";
import { ChatFailure, type ChatAdapter, type Outgoing } from "../../adapter.js";
import { FeishuApi, FILE_BYTES, type FeishuCredentials } from "./feishu-api.js";

/** A card holds 30 KB, and a character may take seven bytes once it has been escaped twice. */
const LIMITS = { textLength: 4000, fileBytes: FILE_BYTES, gapMs: 250 };

/** What a `text` message could turn into a style, an emoji, a hidden link or a preview. */
const MARKUP = /[<[*~]|:\/\/|www\./;

function ignoreRefusal(error: unknown): undefined {
  if (!(error instanceof ChatFailure) || error.kind !== "permanent") throw error;
}

export function feishuAdapter(credentials: FeishuCredentials, env: NodeJS.ProcessEnv): ChatAdapter {
  const api = new FeishuApi(credentials, env);
  return {
    limits: LIMITS,

    async identify(signal) {
      // An app has no bot until it is published, and its events cannot be set up until it has connected.
      const info = await api.call<{ bot?: { app_name?: string } }>("bot/v3/info", { signal }).catch(ignoreRefusal);
      return { id: credentials.appId, name: info?.bot?.app_name ?? credentials.appId };
    },

    // Only listening needs the SDK.
    listen: async (listener, signal) => (await import("./feishu-listen.js")).listen(api, listener, signal),

    async send(message, signal) {
      const { id, chat, replyTo } = message;
      const { type, content } = contentOf(message);
      // Feishu drops a repeat of a `uuid` for an hour. It may have 50 characters.
      const uuid = createHash("sha256").update(`${chat}\n${id}`).digest("hex").slice(0, 40);
      const post = (path: string, fields?: object) =>
        api.call<{ data?: { message_id?: string } }>(`im/v1/messages${path}`, {
          body: JSON.stringify({ ...fields, msg_type: type, content: JSON.stringify(content), uuid }),
          signal,
          isSend: true,
        });
      // A message that was recalled cannot be replied to.
      const reply = replyTo ? await post(`/${encodeURIComponent(replyTo)}/reply`).catch(ignoreRefusal) : undefined;
      const sent = reply ?? (await post("?receive_id_type=chat_id", { receive_id: chat }));
      return sent.data?.message_id ?? "";
    },

    download: ({ ref }, signal) => api.download(`im/v1/messages/${ref}`, signal),
  };
}

function contentOf({ text: given, buttons = [] }: Outgoing): { type: string; content: object } {
  const text = given.replace(/<(?=\/?at\b)/gi, "‹");
  if (buttons.length > 0) {
    const plain = (content: string) => ({ tag: "plain_text", content });
    const actions = buttons.map(({ label, data }) => ({ tag: "button", text: plain(label), value: { data } }));
    const elements = [
      { tag: "div", text: plain(text) },
      { tag: "action", actions },
    ];
    return { type: "interactive", content: { config: { enable_forward: false }, elements } };
  }
  if (!MARKUP.test(text)) return { type: "text", content: { text } };
  return { type: "post", content: { zh_cn: { content: [[{ tag: "text", text }]] } } };
}
