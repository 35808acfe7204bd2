import type { Vault } from "obsidian";
import { type InboxRequest, writeInboxRequest } from "../../daemon/core/capture/inbox-request.js";
import { thoughtMark } from "../../daemon/core/capture/thought-mark.js";
import { localDate, localDateTime } from "../../daemon/core/notes/dates.js";
import { plainText } from "../../daemon/core/notes/plain-text.js";
import { writeProperties } from "../../daemon/core/notes/properties.js";
import { excerpt } from "../../daemon/core/text/script.js";
import { safeFileName, type VaultPath } from "../../daemon/core/vault/paths.js";
import type { VaultRules } from "../platform/vault-rules.js";

export interface InboxReply {
  state: "inbox";
  path: VaultPath;
}

/** Keeps the user's words while no engine runs. It only adds new notes, so it cannot conflict with other work. */
export class Inbox {
  constructor(
    private readonly vault: Vault,
    private readonly rules: VaultRules,
  ) {}

  addThought(text: string): Promise<InboxReply> {
    const now = new Date();
    const properties = writeProperties({ date: localDateTime(now), ...thoughtMark(text) });
    return this.add(now, plainText(text), `${properties}${text}${text.endsWith("\n") ? "" : "\n"}`);
  }

  addRequest(request: InboxRequest): Promise<InboxReply> {
    const now = new Date();
    // The name starts with the time, because the daemon handles requests in the order of their names.
    const time = now.toTimeString().slice(0, 8).replaceAll(":", "");
    const about = request.kind === "feedback" ? request.skill : plainText(request.text);
    return this.add(now, `${time} ${request.kind} ${about}`, writeInboxRequest(request, now));
  }

  private async add(now: Date, title: string, content: string): Promise<InboxReply> {
    await this.rules.reread();
    const { inbox } = this.rules.layout;
    // Another call may be creating the folder at the same time. If it is still missing, `create` throws.
    if (!this.vault.getFolderByPath(inbox)) await this.vault.createFolder(inbox).catch(() => undefined);
    // The random suffix keeps the names apart when two devices save the same words on the same day.
    const unique = crypto.getRandomValues(new Uint32Array(1))[0]!.toString(36).padStart(5, "0").slice(-5);
    const name = [localDate(now), safeFileName(excerpt(title, 40)), unique].filter(Boolean).join(" ");
    const { path } = await this.vault.create(`${inbox}/${name}.md`, content);
    return { state: "inbox", path };
  }
}
