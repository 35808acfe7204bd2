import { type App, Modal, Notice, Platform } from "obsidian";
import { isComposingKey } from "../editor/input-method.js";
import { DeviceMap } from "../platform/device-map.js";
import { errorText } from "./ways.js";
import { t } from "../words/index.js";
import { button } from "./controls.js";

interface TextDialogOptions {
  /** Names the place where unsent text is kept. */
  key: string;
  title: string;
  hint: string;
  placeholder: string;
  submit: string;
  /** Text to add below whatever was left unsent. */
  text?: string;
  /** What the field starts with if nothing was left unsent. */
  initial?: string;
  /** Why that text could not be sent at once. */
  problem?: string | undefined;
  mayBeEmpty?: boolean;
  send(text: string): Promise<void>;
}

/** The keys of the dialogs whose text is being sent. */
const sending = new Set<string>();
/** Only one dialog is open for each key, because two would overwrite each other's text. */
const fields = new Map<string, HTMLTextAreaElement>();

/** Asks for some text. The text is kept on this device until it is sent, however the dialog is closed. */
export class TextDialog extends Modal {
  constructor(
    app: App,
    private readonly unsent: DeviceMap<string>,
    private readonly options: TextDialogOptions,
  ) {
    super(app);
  }

  override open(): void {
    const { key, text } = this.options;
    const { unsent } = this;
    if (text) unsent.set(key, [unsent.get(key), text].filter(Boolean).join("\n\n"));
    const field = fields.get(key);
    // Opening the dialog now would offer the text that is being sent a second time.
    if (sending.has(key)) new Notice(t.common.stillSending);
    else if (!field) super.open();
    else {
      field.value = unsent.get(key) ?? "";
      field.focus();
      if (this.options.problem) new Notice(this.options.problem);
    }
  }

  override onOpen(): void {
    const { key, title, hint, placeholder, submit, mayBeEmpty } = this.options;
    const { unsent } = this;
    this.setTitle(title);
    this.modalEl.addClass("notewell-dialog");
    const field = this.contentEl.createEl("textarea", { attr: { rows: 5, placeholder, "aria-description": hint } });
    fields.set(key, field);
    field.value = unsent.get(key) ?? this.options.initial ?? "";
    field.addEventListener("input", () => unsent.set(key, field.value || undefined));
    this.contentEl.createEl("p", { text: hint, cls: "notewell-muted" });
    const problem = this.contentEl.createEl("p", {
      text: this.options.problem ?? "",
      cls: "notewell-problem",
      attr: { role: "alert" },
    });

    const send = async () => {
      if (!mayBeEmpty && field.value.trim() === "") return problem.setText(t.common.typeFirst);
      const sent = field.value;
      field.readOnly = true;
      problem.empty();
      unsent.set(key, sent || undefined);
      sending.add(key);
      try {
        await this.options.send(sent);
        // A link may have added words meanwhile.
        unsent.set(key, unsent.get(key)?.slice(sent.length).trimStart() || undefined);
        this.close();
      } catch (error) {
        if (!field.isConnected) throw error;
        problem.setText(errorText(error));
        field.value = unsent.get(key) ?? sent;
        field.readOnly = false;
      } finally {
        sending.delete(key);
      }
    };
    const row = this.contentEl.createDiv("modal-button-container");
    if (!Platform.isMobile) row.createSpan({ text: Platform.isMacOS ? "⌘ ↵" : "Ctrl ↵", cls: "notewell-keys" });
    const sender = button(row, submit, send, "mod-cta");
    button(row, t.common.close, () => this.close());
    this.scope.register(["Mod"], "Enter", (event) => {
      if (isComposingKey(event)) return true;
      sender.click();
      return false;
    });
    field.focus();
  }

  override onClose(): void {
    if (this.contentEl.contains(fields.get(this.options.key) ?? null)) fields.delete(this.options.key);
    this.contentEl.empty();
  }
}
