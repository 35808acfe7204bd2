import { type App, Component, Modal } from "obsidian";
import type { Output } from "../../daemon/features/api.js";
import { Client } from "../client/client.js";
import { DraftTracker } from "../editor/draft-tracker.js";
import { UnsavedNotes } from "../editor/unsaved-notes.js";
import { WriteCards } from "../outward/write-cards.js";
import { button, explain, showFailure, showState } from "../ui/controls.js";
import { copy, notifyUntilSeen } from "../ui/notices.js";
import { errorText, ways } from "../ui/ways.js";
import { t } from "../words/index.js";
import { ProposedChange } from "./proposed-change.js";

export interface ModelDialogDeps {
  client: Client;
  drafts: DraftTracker;
  unsaved: UnsavedNotes;
}

export type ModelReply = Output<"skill/run">;

/** Waits for a model and shows its answer. The answer was paid for, so closing the dialog early does not lose it. */
export abstract class ModelDialog extends Modal {
  /** The dialog that finished last, which a command can show again. */
  static last: ModelDialog | undefined;
  protected owner = new Component();
  protected changes: ProposedChange[] = [];
  private buttons: HTMLElement | undefined;
  private drawState: (() => void) | undefined;
  private isShown = false;

  constructor(
    app: App,
    protected readonly deps: ModelDialogDeps,
    private readonly heading: string,
  ) {
    super(app);
  }

  protected abstract begin(): void;
  protected abstract drawAnswer(el: HTMLElement, reply: ModelReply): void;
  protected abstract addButtons(row: HTMLElement, reply: ModelReply): void;

  override open(): void {
    if (!this.isShown) super.open();
  }

  override onOpen(): void {
    this.isShown = true;
    this.setTitle(this.heading);
    this.modalEl.addClass("notewell-dialog");
    this.owner = new Component();
    this.owner.load();
    this.owner.register(ways.on("chosen", () => this.close()));
    if (this.drawState) this.drawState();
    else this.begin();
  }

  override onClose(): void {
    this.isShown = false;
    this.owner.unload();
    this.contentEl.empty();
  }

  protected async waitFor(work: () => Promise<ModelReply>): Promise<void> {
    showState(this.contentEl, { icon: "loader", text: t.run.working });
    // If the dialog is reopened during the run, it must not offer a second run.
    this.drawState = () => showState(this.contentEl, { icon: "loader", text: t.run.working });
    let notice: string;
    try {
      const reply = await work();
      this.changes = reply.learned.map(
        (verdict) => new ProposedChange(this.deps, verdict, () => this.drawButtons(reply)),
      );
      const writes = new WriteCards(this.deps);
      writes.update(reply.writes ?? []);
      this.drawState = () => this.drawReply(reply, writes);
      notice = t.run.finished(this.heading);
    } catch (error) {
      const text = errorText(error);
      this.drawState = () => showFailure(this.contentEl, error, () => this.begin());
      notice = t.run.failed(this.heading, text);
    }
    ModelDialog.last = this;
    if (this.isShown) this.drawState();
    else notifyUntilSeen(notice, [t.common.open, () => this.open()]);
  }

  private drawReply(reply: ModelReply, writes: WriteCards): void {
    const { contentEl } = this;
    contentEl.empty();
    // With no model, the last notice gives advice for the terminal, so the plugin's own wording replaces it.
    const notices = reply.state === "done" ? reply.notices : reply.notices.slice(0, -1);
    if (reply.state !== "done") explain(contentEl.createEl("p", "notewell-caveat"), t.run.noModel, "model");
    // Notices come first, so that the user knows what the model did not see before reading its answer.
    for (const text of notices) explain(contentEl.createEl("p", "notewell-caveat"), text);
    const answer = contentEl.createDiv({ cls: "notewell-answer", attr: { tabindex: 0 } });
    if (reply.state === "done") this.drawAnswer(answer, reply);
    else answer.createDiv({ text: reply.text, cls: "notewell-code-block" });
    if (!answer.hasChildNodes()) answer.remove();
    if (writes.all.some((write) => writes.isOpen(write))) {
      contentEl.createEl("p", { text: t.run.toSend, cls: "notewell-muted" });
    }
    for (const write of writes.all) {
      writes.draw(
        contentEl.createDiv("notewell-outcome").createDiv({ cls: "notewell-box", attr: { tabindex: -1 } }),
        write,
      );
    }
    if (this.changes.some(({ state }) => state === "review")) {
      contentEl.createEl("p", { text: t.run.toApprove, cls: "notewell-muted" });
    }
    for (const change of this.changes) void change.draw(contentEl.createDiv("notewell-outcome"));
    this.buttons = contentEl.createDiv("modal-button-container");
    this.drawButtons(reply);
    // The focus avoids the buttons, because an Enter meant for the form would press one.
    answer.focus();
  }

  protected drawButtons(reply: ModelReply): void {
    const row = this.buttons;
    if (!row) return;
    row.empty();
    if (reply.state === "done") this.addButtons(row, reply);
    if (reply.text) button(row, t.common.copy, () => copy(reply.text), reply.state === "done" ? "" : "mod-cta");
    button(row, t.common.close, () => this.close());
  }
}
