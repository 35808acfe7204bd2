import { createNanoEvents } from "nanoevents";
import { EditorView } from "@codemirror/view";
import {
  type App,
  Component,
  editorInfoField,
  Keymap,
  MarkdownView,
  Notice,
  Platform,
  type TFile,
  type WorkspaceLeaf,
} from "obsidian";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import { t } from "../words/index.js";
import { composesEveryWord } from "./input-method.js";
import { pause } from "../platform/timing.js";
import { TypedRange } from "./typed-range.js";

export type Draft = MarkdownView & { file: TFile };
export type Gesture = MouseEvent | KeyboardEvent;

/** Obsidian takes a moment to notice a file that the engine has just written. */
const NOTICE_TRIES = 20;
const NOTICE_MS = 100;

const isDraft = (view: unknown): view is Draft => view instanceof MarkdownView && view.file !== null;

/**
 * Tracks the draft, which is the note that the user is writing. A note opened from a result becomes the draft only when
 * the user types in it.
 */
export class DraftTracker extends Component {
  /** `moved`: the user has typed in the draft, or moved its cursor. */
  readonly events = createNanoEvents<Record<"moved" | "draftChanged", () => void>>();
  readonly typedRange = new TypedRange();
  /** True during a keyboard composition, which a change to the editor's view could break. */
  isComposing = false;
  private current: MarkdownView | undefined;
  /** The tabs that were opened to show a result. They stay in this set when the user follows links in them. */
  private readonly resultTabs = new WeakSet<WorkspaceLeaf>();

  readonly extension = [
    this.typedRange.extension,
    EditorView.domEventObservers({
      compositionstart: () => void (this.isComposing = true),
      compositionend: () => this.endComposition(),
      blur: () => void (this.isComposing = false),
    }),
    EditorView.updateListener.of(({ view, state, docChanged, selectionSet, transactions }) => {
      const info = view.hasFocus && (docChanged || selectionSet) && state.field(editorInfoField, false);
      if (!isDraft(info)) return;
      if (transactions.some((each) => each.isUserEvent("input") || each.isUserEvent("delete"))) this.setDraft(info);
      if (info === this.current) this.events.emit("moved");
    }),
  ];

  constructor(private readonly app: App) {
    super();
  }

  override onload(): void {
    const { workspace } = this.app;
    const update = () => {
      const view = workspace.getActiveViewOfType(MarkdownView);
      if (isDraft(view) && !this.isResultTab(view)) this.current = view;
      this.events.emit("draftChanged");
    };
    this.registerEvent(workspace.on("active-leaf-change", update));
    this.registerEvent(workspace.on("file-open", update));
    update();
  }

  /** True while an input method is composing a word, so the text holds letters that will be replaced. */
  get isConverting(): boolean {
    return this.isComposing && !composesEveryWord();
  }

  /** The draft, if the user is looking at it, or at a result that was opened over it. */
  draftInView(): Draft | undefined {
    const [draft, front] = [this.draft(), this.app.workspace.getMostRecentLeaf()];
    return draft?.containerEl.isShown() || (front && this.resultTabs.has(front)) ? draft : undefined;
  }

  draft(): Draft | undefined {
    const views = this.openNotes();
    const recent = this.app.workspace.getMostRecentLeaf()?.view;
    return (
      views.find((view) => view === this.current) ?? views.find((view) => view === recent && !this.isResultTab(view))
    );
  }

  /** The note that a command acts on: the one in front of the user, even if it was opened from a result. */
  activeNote(): Draft | undefined {
    const view = this.app.workspace.getActiveViewOfType(MarkdownView);
    return isDraft(view) ? view : this.draftInView();
  }

  setDraft(view: MarkdownView): void {
    if (!this.resultTabs.delete(view.leaf) && view === this.current) return;
    this.current = view;
    this.events.emit("draftChanged");
  }

  openNotes(): Draft[] {
    return this.app.workspace
      .getLeavesOfType("markdown")
      .map(({ view }) => view)
      .filter(isDraft);
  }

  returnTo(view: MarkdownView): void {
    this.app.workspace.setActiveLeaf(view.leaf, { focus: true });
    this.closeSidebarOnPhone();
    view.editor.focus();
  }

  /** Opens a note beside the draft, never in its place. Lines count from 0. */
  async openBeside(path: VaultPath, place: { line?: number; subpath?: string } = {}, gesture?: Gesture): Promise<void> {
    const { workspace } = this.app;
    const file = await this.fileAt(path);
    if (!file) return void new Notice(t.common.gone(path));
    const pane = Keymap.isModEvent(gesture);
    const views = pane ? [] : this.openNotes();
    const reused =
      views.find((view) => view.file === file) ??
      views.find((view) => this.isResultTab(view) && !view.leaf.getViewState().pinned);
    const leaf = reused?.leaf ?? workspace.getLeaf(pane || "tab");
    if (!reused || reused !== this.current) this.resultTabs.add(leaf);
    await leaf.openFile(file, { active: true, eState: place });
    this.closeSidebarOnPhone();
    if (place.line !== undefined && isDraft(leaf.view)) leaf.view.editor.setCursor({ line: place.line, ch: 0 });
  }

  private async fileAt(path: VaultPath): Promise<TFile | null> {
    for (let tries = 0; tries < NOTICE_TRIES && !this.app.vault.getFileByPath(path); tries++) await pause(NOTICE_MS);
    return this.app.vault.getFileByPath(path);
  }

  /** On a phone the side panel covers the note. */
  private closeSidebarOnPhone(): void {
    if (Platform.isPhone) this.app.workspace.rightSplit.collapse();
  }

  private isResultTab(view: Draft): boolean {
    return this.resultTabs.has(view.leaf);
  }

  private endComposition(): void {
    this.isComposing = false;
    this.events.emit("moved");
  }
}
