import { Notice } from "obsidian";
import type { Rendered } from "../../daemon/core/i18n.js";
import type { ChangeReply } from "../../daemon/core/schemas.js";
import { Client } from "../client/client.js";
import { t } from "../words/index.js";
import { button } from "./controls.js";

export type NoticeAction = [label: string, run: () => unknown];

const ACTION_NOTICE_MS = 8000;

/** Every action on a notice must also be in a view or a command, because the keyboard cannot reach a notice. */
export function notify(text: string, ...offers: NoticeAction[]): Notice {
  return showNotice(text, offers, offers.length > 0 ? ACTION_NOTICE_MS : undefined);
}

export function notifyUntilSeen(text: string, offer: NoticeAction): void {
  showNotice(text, [offer], 0);
}

function showNotice(text: string, offers: NoticeAction[], ms: number | undefined): Notice {
  const message = createFragment();
  message.createDiv({ text });
  const row = offers.length > 0 ? message.createDiv("notewell-row notewell-offers") : message;
  for (const [label, run] of offers) {
    button(row, label, () => {
      notice.hide();
      return run();
    });
  }
  const notice = new Notice(message, ms);
  return notice;
}

export function undoAction(client: Client, change: string): NoticeAction {
  const undo = async () => {
    const { state, message } = await client.call("undo", { id: change });
    notify(state === "waiting" ? t.common.waiting(message) : t.common.undone);
  };
  return [t.common.undo, undo];
}

/**
 * Tells the user the result of a change: `done` with an Undo button if it was committed, or else the daemon's message.
 */
export function notifyOfChange(
  client: Client,
  reply: Rendered<ChangeReply>,
  done: string,
  ...offers: NoticeAction[]
): Notice {
  if (reply.state === "committed") return notify(done, ...offers, undoAction(client, reply.change));
  return notify(reply.state === "waiting" ? t.common.waiting(reply.message) : t.common.unchanged(reply.message));
}
