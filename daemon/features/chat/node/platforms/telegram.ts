// The web build takes any `fetch` and the built-in AbortSignal. The Node build's polyfills break in a bundle.
import { Api, GrammyError, HttpError } from "grammy/web";
import { ChatFailure, type ChatAdapter, type Credentials, type Listener } from "../../adapter.js";
import { platformMessages } from "./messages.js";
import { incomingOf } from "./telegram-updates.js";
import { DOWNLOAD_MS, MEGABYTE, millisecondsIn, objectIn, Transport } from "./transport.js";

const LIMITS = { textLength: 4096, fileBytes: 20 * MEGABYTE, gapMs: 1000 };
const POLL_SECONDS = 30;
const UPDATES = ["message", "edited_message", "callback_query"] as const;
const platform = "Telegram";

export function telegramAdapter(
  { token, baseUrl = "https://api.telegram.org" }: Extract<Credentials, { platform: "telegram" }>,
  env: NodeJS.ProcessEnv,
): ChatAdapter {
  const apiRoot = baseUrl.replace(/\/+$/, "");
  const transport = new Transport({ platform, secret: token, maxBytes: LIMITS.fileBytes, env });

  function failureOf(error: unknown, isSend: boolean): ChatFailure {
    if (!(error instanceof GrammyError)) return transport.failureOf(error instanceof HttpError ? error.error : error);
    const { error_code: code, description: reason, parameters } = error;
    if (code === 401 || code === 404) return new ChatFailure("unauthorised", platformMessages.badToken());
    if (code === 409) {
      const detail = /webhook/i.test(reason) ? platformMessages.hasWebhook() : platformMessages.otherPoller();
      return new ChatFailure("taken", detail);
    }
    if (/file is too big/i.test(reason)) return transport.tooLarge();
    const detail = platformMessages.refused({ platform, code, reason });
    if (code === 429) return transport.failure("temporary", detail, millisecondsIn(parameters.retry_after));
    return transport.failure(code < 500 ? "permanent" : isSend ? "unknown" : "temporary", detail);
  }

  async function withApi<T>(signal: AbortSignal, work: (api: Api) => Promise<T>, isSend = false): Promise<T> {
    // The token becomes part of an address.
    if (!/^[\w:-]+$/.test(token)) throw new ChatFailure("unauthorised", platformMessages.badToken());
    const fetch = async (url: string, { body }: { body: string }) => {
      const reply = await transport.fetch(url, { body, signal, isSend, timeoutMs: (POLL_SECONDS + 15) * 1000 });
      const answer = objectIn<{ ok: boolean }>(reply.bytes);
      if (answer?.ok === undefined) throw transport.unreadable(reply, isSend);
      return Response.json(answer);
    };
    try {
      return await work(new Api(token, { apiRoot, fetch }));
    } catch (error) {
      throw failureOf(error, isSend);
    }
  }

  /** grammY's own loop would acknowledge an update whose handler failed. */
  async function poll(api: Api, listener: Listener, signal: AbortSignal): Promise<void> {
    let offset: number | undefined;
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      const updates = await api.getUpdates({ offset, timeout: isFirst ? 0 : POLL_SECONDS, allowed_updates: UPDATES });
      if (isFirst) listener.connected();
      for (const update of updates) {
        const incoming = incomingOf(update);
        if (incoming) await listener.store(incoming);
        // This only stops the button's spinner, and fails for an old press.
        if (update.callback_query) await api.answerCallbackQuery(update.callback_query.id).catch(() => undefined);
      }
      // An offset is used once. After an idle week the numbers restart at random, and an old one would skip them.
      const last = updates.at(-1);
      offset = last && last.update_id + 1;
    }
  }

  return {
    limits: LIMITS,

    identify: (signal) =>
      withApi(signal, async (api) => {
        const { id, username } = await api.getMe();
        return { id: String(id), name: username };
      }),

    listen: (listener, signal) =>
      withApi(signal, (api) => poll(api, listener, signal)).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      }),

    async send({ chat, text, buttons = [], replyTo }, signal) {
      const keys = buttons.map(({ label, data }) => ({ text: label, callback_data: data }));
      const options = {
        entities: mentionsAsCode(text),
        link_preview_options: { is_disabled: true },
        ...(keys.length > 0 && {
          reply_markup: { inline_keyboard: keys.length > 3 ? keys.map((key) => [key]) : [keys] },
        }),
        ...(replyTo && { reply_parameters: { message_id: Number(replyTo), allow_sending_without_reply: true } }),
      };
      return withApi(signal, async (api) => String((await api.sendMessage(chat, text, options)).message_id), true);
    },

    async download({ ref, size = 0 }, signal) {
      if (size > LIMITS.fileBytes) throw transport.tooLarge();
      const { file_path: path = "" } = await withApi(signal, (api) => api.getFile(ref));
      const reply = await transport.fetch(`${apiRoot}/file/bot${token}/${path}`, { signal, timeoutMs: DOWNLOAD_MS });
      if (reply.status !== 200) throw transport.unreadable(reply);
      return reply.bytes;
    },
  };
}

/** Telegram finds mentions even in plain text, but not in code. Marking them so changes no character. */
const mentionsAsCode = (text: string) =>
  [...text.matchAll(/(?<![\w/])@\w{3,}/g)].map((found) => ({
    type: "code" as const,
    offset: found.index,
    length: found[0].length,
  }));
