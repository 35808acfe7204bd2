import { type App, Modal, Platform, type TFile } from "obsidian";
import { MODEL_DOWNLOAD_MEGABYTES } from "../../daemon/core/limits.js";
import type { Client } from "../client/client.js";
import { NoEngineError } from "../client/router.js";
import type { DraftTracker } from "../editor/draft-tracker.js";
import { recallForPost } from "../recall/panel.js";
import { connectRemote, remoteFields } from "../sync/remote-form.js";
import { checkbox, Form } from "../ui/form.js";
import { closeSettings } from "../ui/pages.js";
import { summarizeStatus } from "../ui/status-summary.js";
import { goTo } from "../ui/ways.js";
import { t } from "../words/index.js";
import { choicesOf, choose } from "./choices.js";
import { addressIn } from "./device.js";

const SHOWN_KEY = "notewell-first-run-shown";
/** A shorter note says too little to find material for. */
const MIN_NOTE_BYTES = 80;

/** The one screen that comes before Notewell writes to a vault. */
export class FirstRun extends Modal {
  private isShown = false;

  constructor(
    app: App,
    private readonly client: Client,
    private readonly drafts: DraftTracker,
  ) {
    super(app);
  }

  /** Opens by itself only once on a device, and never over another dialog of ours, such as a capture. */
  offerOnce(): void {
    const { app, client } = this;
    if (client.engine.state.mode !== "search-only" || app.loadLocalStorage(SHOWN_KEY)) return;
    if (!activeDocument.querySelector(".notewell-dialog")) this.open();
  }

  override open(): void {
    if (!this.isShown) super.open();
  }

  override onOpen(): void {
    const { client, contentEl } = this;
    const words = t.firstRun;
    const { carrier } = client.engine.state;
    const before = choicesOf(client);
    this.isShown = true;
    this.app.saveLocalStorage(SHOWN_KEY, true);
    this.setTitle(t.ways.setUp);
    this.modalEl.addClass("notewell-dialog");
    contentEl.createEl("p", { text: words.intro });
    contentEl.createEl("p", { text: words.adds(client.layout.folder), cls: "notewell-muted" });

    const form = new Form(contentEl, "modal-button-container");
    const history = checkbox(form.el, "history", t.history.keep, before?.history ?? true);
    const meaningWords = t.meaning.choice(MODEL_DOWNLOAD_MEGABYTES, Platform.isMobile);
    const meaning = checkbox(form.el, "meaning", meaningWords, before?.meaning ?? !Platform.isMobile);
    const mirror = this.addMirror(form, meaning, before?.modelSource);
    if (carrier) form.el.createEl("p", { text: t.sync.carried(t.sync.carriers[carrier]), cls: "notewell-caveat" });
    const remote = Platform.isMobile && !carrier ? this.addJoining(form) : undefined;
    const progress = form.el.createDiv({ cls: "notewell-accent", attr: { role: "status" } });

    const setUp = async () => {
      const joined = remote?.();
      // Sync carries commits, so a device that joins must keep history.
      const started = choose(client, {
        history: history.checked || Boolean(joined?.address),
        meaning: meaning.checked,
        ...(meaning.checked && mirror.value !== mirror.defaultValue && { modelSource: addressIn(mirror) }),
      });
      if (!joined?.address) {
        this.close();
        return Promise.all([started.then(() => this.requireStarted()), this.showFirstResult()]);
      }
      // The download is shown here, since the dialog covers the status line.
      const showProgress = () => progress.setText(summarizeStatus(client).task ?? t.sync.working);
      const stop = client.events.on("statusChanged", showProgress);
      showProgress();
      try {
        await started;
        this.requireStarted();
        await connectRemote(client, joined);
      } finally {
        stop();
        progress.empty();
      }
      this.close();
      goTo("sync");
    };
    form.button(words.submit, setUp, "mod-cta");
    form.button(words.later, () => this.close());
    // The dialog can open while the user types, so no key that was meant for a note may answer it.
    contentEl.tabIndex = -1;
    contentEl.focus();
  }

  override onClose(): void {
    this.isShown = false;
    this.contentEl.empty();
  }

  /** huggingface.co is blocked in some countries, where the first download should not have to fail. */
  private addMirror(form: Form, meaning: HTMLInputElement, value: string | undefined): HTMLInputElement {
    const details = form.el.createEl("details");
    details.createEl("summary", { text: t.firstRun.mirror });
    const follow = () => details.toggle(meaning.checked);
    meaning.addEventListener("change", follow);
    follow();
    const options = { type: "url", value, placeholder: "https://", hint: t.firstRun.mirrorHint } as const;
    return form.field("modelSource", t.settings.mirror, options, details);
  }

  private addJoining(form: Form) {
    const details = form.el.createEl("details");
    details.createEl("summary", { text: t.firstRun.join });
    details.createEl("p", { text: t.firstRun.joinHint, cls: "notewell-facts" });
    return remoteFields(form, details);
  }

  private requireStarted(): void {
    if (this.client.engine.state.mode === "failed") throw new NoEngineError("not-running");
  }

  /** Recalls for the open note, or else for the one that the user wrote last. */
  private async showFirstResult(): Promise<void> {
    const { app, client, drafts } = this;
    const isOwn = ({ path, stat }: TFile) => stat.size >= MIN_NOTE_BYTES && !client.layout.owns(path);
    closeSettings(app);
    if (!drafts.activeNote()) {
      const [latest] = app.vault
        .getMarkdownFiles()
        .filter(isOwn)
        .sort((a, b) => b.stat.mtime - a.stat.mtime);
      if (latest) await drafts.openBeside(latest.path);
    }
    await recallForPost(app, drafts);
  }
}
