import type { App, ObsidianProtocolData } from "obsidian";
import { excerpt } from "../../daemon/core/text/script.js";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import { Client } from "../client/client.js";
import { DraftTracker } from "../editor/draft-tracker.js";
import { UnsavedNotes } from "../editor/unsaved-notes.js";
import { DeviceMap } from "../platform/device-map.js";
import { notifyOfChange, notify, type NoticeAction } from "../ui/notices.js";
import { TextDialog } from "../ui/text-dialog.js";
import { errorText, t } from "../words/index.js";

interface CaptureDeps {
  app: App;
  client: Client;
  drafts: DraftTracker;
  unsaved: UnsavedNotes;
  unsent: DeviceMap<string>;
}

/** Saves the user's thoughts and memories, and tells the user where they went. */
export class CaptureActions {
  constructor(private readonly deps: CaptureDeps) {}

  openDialog(text?: string, problem?: string): void {
    new TextDialog(this.deps.app, this.deps.unsent, {
      key: "thought",
      title: t.commands.capture,
      ...t.capture.dialog,
      text,
      problem,
      send: (thought) => this.capture(thought),
    }).open();
  }

  /** Handles `obsidian://notewell?text=…`. Text that cannot be saved at once is put in the dialog. */
  async fromLink({ text }: ObsidianProtocolData): Promise<void> {
    // Any web page can open such a link, so the user must confirm text that does more than save a thought:
    // `#remember` writes to the memory that agents load, and an address makes the daemon fetch it.
    if (!text?.trim() || /#remember|https?:/i.test(text)) return this.openDialog(text);
    await this.capture(text).catch((error: unknown) => this.openDialog(text, errorText(error)));
  }

  async remember(text: string, source: VaultPath | undefined): Promise<void> {
    const { client, unsaved } = this.deps;
    // The daemon links a memory to its note only if it finds the words in the saved file.
    if (source !== undefined) await unsaved.save([source]);
    const reply = await client.call("remember", { text, source });
    if (reply.state === "inbox") notify(t.capture.memoryInInbox, ...this.openAction(reply.path));
    else notifyOfChange(client, reply, t.capture.remembered(excerpt(text, 40)));
  }

  private async capture(text: string): Promise<void> {
    const { client } = this.deps;
    const reply = await client.call("capture", { text });
    if (reply.state === "inbox") {
      return void notify(t.capture.inInbox(excerpt(text, 40)), ...this.openAction(reply.path));
    }
    if (reply.pageNotKept) notify(reply.message);
    const path = reply.paths.find((each) => client.layout.kindOf(each) === "thought");
    const topic = client.layout.topicOf(path ?? "");
    notifyOfChange(client, reply, t.capture.captured(excerpt(text, 40), topic), ...this.openAction(path));
  }

  private openAction(path: VaultPath | undefined): NoticeAction[] {
    return path === undefined ? [] : [[t.common.open, () => this.deps.drafts.openBeside(path)]];
  }
}
