import { type App, Component, type Editor, type MarkdownFileInfo, MarkdownView } from "obsidian";
import { cleanText } from "../../daemon/core/text/lines.js";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import { Client } from "../client/client.js";

/** The engine forgets a report after fifteen seconds. */
const RENEW_MS = 4000;
/**
 * A preview or a canvas card may hold only part of its note, so its text cannot be compared with the file. It counts as
 * saved after this long.
 */
const ASSUME_SAVED_MS = 5000;

/** Tells the engine which notes have text that is not on disk yet, so that it does not write to them meanwhile. */
export class UnsavedNotes extends Component {
  private readonly editors = new Map<VaultPath, { editor: Editor; info: MarkdownFileInfo; at: number }>();
  private readonly id = Math.random().toString(36).slice(2);
  private reporting = Promise.resolve();

  constructor(
    private readonly app: App,
    private readonly client: Client,
  ) {
    super();
  }

  override onload(): void {
    this.registerEvent(this.app.workspace.on("editor-change", (editor, info) => this.edited(editor, info)));
    this.registerEvent(this.app.vault.on("modify", ({ path }) => this.editors.has(path) && this.recheck()));
    this.registerInterval(window.setInterval(() => void this.recheck(), RENEW_MS));
  }

  /** Saves these notes if they have unsaved text. Call it before asking the engine to read or change them. */
  async save(paths: VaultPath[]): Promise<void> {
    const edited = paths.filter((path) => this.editors.has(path));
    for (const { view } of this.app.workspace.getLeavesOfType("markdown")) {
      if (view instanceof MarkdownView && view.file && edited.includes(view.file.path)) await view.save();
    }
    await this.recheck();
  }

  private edited(editor: Editor, info: MarkdownFileInfo): void {
    if (!info.file) return;
    const isNew = !this.editors.has(info.file.path);
    this.editors.set(info.file.path, { editor, info, at: Date.now() });
    if (isNew) void this.report();
  }

  private async recheck(): Promise<void> {
    if (this.editors.size === 0) return this.reporting;
    for (const [path, { editor, info, at }] of this.editors) {
      const isOpen = info.file?.path === path && (info instanceof MarkdownView || Date.now() - at < ASSUME_SAVED_MS);
      const saved = isOpen && info.file ? await this.app.vault.read(info.file).catch(() => undefined) : undefined;
      // An editor saves its note before it shows another.
      if (saved === undefined || cleanText(saved) === cleanText(editor.getValue())) this.editors.delete(path);
    }
    return this.report();
  }

  /** Reports are sent one at a time, so that an older one never overtakes a newer one. */
  private report(): Promise<void> {
    return (this.reporting = this.reporting.then(async () => {
      if (!this.client.status) return;
      await this.client.call("unsaved", { editor: this.id, paths: [...this.editors.keys()] }).catch(() => undefined);
    }));
  }
}
