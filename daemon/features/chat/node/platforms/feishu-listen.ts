import { ChatFailure, type Incoming, type Listener } from "../../adapter.js";
import type { FeishuApi } from "./feishu-api.js";
import {
  incomingOf,
  missedOf,
  pressOf,
  type HistoryItem,
  type MessageEvent,
  type PressEvent,
} from "./feishu-events.js";
import { openSocket } from "./feishu-socket.js";
import { platformMessages } from "./messages.js";

interface HistoryPage {
  data?: { items?: HistoryItem[]; has_more?: boolean; page_token?: string };
}

/**
 * Stores what was missed, and then what arrives, strictly in that order. A live message that was stored first would
 * move its chat's `since` past the missed ones, and a crash at that moment would lose them.
 */
export async function listen(api: FeishuApi, listener: Listener, signal: AbortSignal): Promise<void> {
  const ending = new AbortController();
  const end = (error?: unknown) => ending.abort(error);
  const ended = new Promise((resolve) => ending.signal.addEventListener("abort", resolve));
  signal.addEventListener("abort", end);

  let queue: Promise<unknown> = Promise.resolve();
  /** After one failure, nothing more is stored. */
  function inTurn(work: () => Promise<void>): Promise<unknown> {
    queue = queue.then(() => ending.signal.throwIfAborted()).then(work);
    // The delay lets the SDK tell Feishu of the failure before the socket closes.
    queue.catch((error: unknown) => setImmediate(end, error));
    return queue;
  }
  const store = async (incoming: Incoming | undefined) =>
    void (incoming && (await inTurn(() => listener.store(incoming))));
  const handlers = {
    "im.message.receive_v1": (event: MessageEvent) => store(incomingOf(event)),
    "card.action.trigger": async (event: PressEvent) => {
      const isPrivate = privateChats(listener).some(({ chat }) => chat === event.context.open_chat_id);
      await store(pressOf(event, !isPrivate));
      // Without an answer, Feishu shows the press as failed.
      return {};
    },
  };

  try {
    signal.throwIfAborted();
    api.checkAppId();
    // A live message must be acknowledged within three seconds, so the bulk is fetched before any can arrive.
    const hasHistory = await backfill(api, listener, ending.signal);
    const catchUp = async () => {
      if (hasHistory) await backfill(api, listener, ending.signal);
      listener.connected();
    };
    openSocket(api, { handlers, onOpen: () => void inTurn(catchUp), onFailure: end }, ending.signal);
    await ended;
    throw ending.signal.reason;
  } catch (error) {
    if (!signal.aborted) throw api.transport.failureOf(error);
  } finally {
    end();
    signal.removeEventListener("abort", end);
    await queue.catch(() => undefined);
  }
}

const privateChats = (listener: Listener) => listener.chats().filter(({ isGroup }) => !isGroup);

/** Gives false if Feishu refuses to show the history, which is no reason to refuse new messages too. */
async function backfill(api: FeishuApi, listener: Listener, signal: AbortSignal): Promise<boolean> {
  let isAllowed = true;
  for (const { chat, since } of privateChats(listener)) {
    try {
      const items: HistoryItem[] = [];
      for await (const item of historyOf(api, chat, since, signal)) items.push(item);
      // What the bot has answered was stored, perhaps by another device that was the runner then.
      const answered = new Set(
        items.filter(({ sender }) => sender.sender_type === "app").map((each) => each.parent_id),
      );
      for (const item of items) {
        const incoming = missedOf(item);
        if (incoming && incoming.date >= since && !answered.has(incoming.id)) await listener.store(incoming);
      }
    } catch (error) {
      if (!(error instanceof ChatFailure) || error.kind !== "permanent") throw error;
      listener.warn(platformMessages.noHistory({ cause: error.detail }));
      isAllowed = false;
    }
  }
  return isAllowed;
}

async function* historyOf(api: FeishuApi, chat: string, since: number, signal: AbortSignal) {
  const query = new URLSearchParams({
    container_id_type: "chat",
    container_id: chat,
    start_time: String(Math.floor(since / 1000)),
    sort_type: "ByCreateTimeAsc",
    page_size: "50",
  });
  for (;;) {
    const { data } = await api.call<HistoryPage>(`im/v1/messages?${query.toString()}`, { signal });
    yield* data?.items ?? [];
    if (!data?.has_more || !data.page_token) return;
    query.set("page_token", data.page_token);
  }
}
