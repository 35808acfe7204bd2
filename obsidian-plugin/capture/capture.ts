import type { App, ObsidianProtocolData } from "obsidian";
import { excerpt } from "../../daemon/core/text/script.js";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import { Client } from "../client/client.js";
import { DraftTracker } from "../editor/draft-tracker.js";
import { UnsavedNotes } from "../editor/unsaved-notes.js";
import { DeviceMap } from "../platform/device-map.js";
import type { NoticeAction } from "../ui/controls.js";
import { notifyOfChange, notify, notifyOfMessage } from "../ui/notices.js";
import { TextDialog } from "../ui/text-dialog.js";
import { errorText, wayAction } from "../ui/ways.js";
import { t } from "../words/index.js";

interface CaptureDeps {
  app: App;
  client: Client;
  drafts: DraftTracker;
  unsaved: UnsavedNotes;
  unsent: DeviceMap<string>;
  linked: DeviceMap<string>;
}

/** Saves the user's thoughts and memories, and tells the user where they went. */
export class CaptureActions {
  private readonly leftOver: [id: string, text: string][];

  constructor(private readonly deps: CaptureDeps) {
    this.leftOver = deps.linked.all();
  }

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
    // `#remember` writes to the memory that agents load, and an address makes Notewell fetch it.
    if (!text?.trim() || /#remember|https?:/i.test(text)) return this.openDialog(text);
    // On a cold start the engine takes a while, and the user goes back to the other app. A phone may then end this one.
    const id = `${Date.now()} ${Math.random()}`;
    this.deps.linked.set(id, text);
    await this.saveLinked(id, text);
  }

  /** Saves what links brought while the app last ran, if it was ended too soon. */
  async finishLinked(): Promise<void> {
    for (const [id, text] of this.leftOver) await this.saveLinked(id, text);
  }

  private async saveLinked(id: string, text: string): Promise<void> {
    await this.capture(text).catch((error: unknown) => this.openDialog(text, errorText(error)));
    this.deps.linked.set(id, undefined);
  }

  async remember(text: string, source: VaultPath | undefined): Promise<void> {
    const { client, unsaved } = this.deps;
    // The engine links a memory to its note only if it finds the words in the saved file.
    if (source !== undefined) await unsaved.save([source]);
    const reply = await client.call("remember", { text, source });
    if (reply.state === "inbox") notify(t.capture.memoryInInbox, ...this.inboxActions(reply.path));
    else notifyOfChange(client, reply, t.capture.remembered(excerpt(text, 40)));
  }

  private async capture(text: string): Promise<void> {
    const { client } = this.deps;
    const reply = await client.call("capture", { text });
    if (reply.state === "inbox") {
      return void notify(t.capture.inInbox(excerpt(text, 40)), ...this.inboxActions(reply.path));
    }
    if (reply.pageNotKept) notifyOfMessage(reply.message);
    const path = reply.paths.find((each) => client.layout.kindOf(each) === "thought");
    const topic = client.layout.topicOf(path ?? "");
    notifyOfChange(client, reply, t.capture.captured(excerpt(text, 40), topic), ...this.openAction(path));
  }

  private inboxActions(path: VaultPath): NoticeAction[] {
    const isSetUp = this.deps.client.engine.state.mode !== "search-only";
    return [...this.openAction(path), ...(isSetUp ? [] : [wayAction("setUp")])];
  }

  private openAction(path: VaultPath | undefined): NoticeAction[] {
    return path === undefined ? [] : [[t.common.open, () => this.deps.drafts.openBeside(path)]];
  }
}
