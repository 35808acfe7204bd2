import type { Notice } from "obsidian";
import type { Rendered } from "../../daemon/core/i18n.js";
import type { ChangeReply } from "../../daemon/core/schemas.js";
import { Client } from "../client/client.js";
import { t } from "../words/index.js";
import { type NoticeAction, showNotice } from "./controls.js";
import { inPluginWords, wayAction, wayIn } from "./ways.js";

const ACTION_NOTICE_MS = 8000;

/** Every action on a notice must also be in a view or a command, because the keyboard cannot reach a notice. */
export function notify(text: string, ...offers: NoticeAction[]): Notice {
  return showNotice(text, offers, offers.length > 0 ? ACTION_NOTICE_MS : undefined);
}

export function notifyUntilSeen(text: string, offer: NoticeAction): void {
  showNotice(text, [offer], 0);
}

/** Shows one of the engine's messages, with a button for what it advises. */
export function notifyOfMessage(message: string): Notice {
  const way = wayIn(message);
  return notify(inPluginWords(message), ...(way ? [wayAction(way)] : []));
}

export const copy = (text: string) => navigator.clipboard.writeText(text).then(() => notify(t.common.copied));

export function undoAction(client: Client, change: string): NoticeAction {
  const undo = async () => {
    const { state, message } = await client.call("undo", { id: change });
    notify(state === "waiting" ? t.common.waiting(message) : t.common.undone);
  };
  return [t.common.undo, undo];
}

/**
 * Tells the user the result of a change: `done` with an Undo button if it was committed, or else the engine's message.
 */
export function notifyOfChange(
  client: Client,
  reply: Rendered<ChangeReply>,
  done: string,
  ...offers: NoticeAction[]
): Notice {
  if (reply.state === "committed") return notify(done, ...offers, undoAction(client, reply.change));
  return notifyOfMessage(t.common[reply.state](reply.message));
}
