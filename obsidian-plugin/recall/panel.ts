import { type App, ItemView, Platform, type WorkspaceLeaf } from "obsidian";
import { DraftTracker } from "../editor/draft-tracker.js";
import { composesEveryWord, isComposingKey } from "../editor/input-method.js";
import { Preferences } from "../platform/preferences.js";
import { Debouncer } from "../platform/timing.js";
import { iconButton, setPressed } from "../ui/controls.js";
import { addStatusLine } from "../ui/status.js";
import { t } from "../words/index.js";
import { FilterBar } from "./filter-bar.js";
import { Following } from "./following.js";
import { ResultTools, type ResultToolsDeps } from "./result-tools.js";
import { Results, type CreateResults } from "./results.js";
import { subjectOf, type Subject } from "./subject.js";

interface PanelDeps extends ResultToolsDeps {
  preferences: Preferences;
  createResults: CreateResults;
}

export const RECALL_PANEL = "notewell-recall";

const TYPING_MS = 250;

/** Opens the panel, recalls material for a subject, and focuses the first result. */
export async function recallInPanel({ workspace }: App, subject: Subject | undefined): Promise<void> {
  const leaf = await workspace.ensureSideLeaf(RECALL_PANEL, "right", { active: true, reveal: true });
  await workspace.revealLeaf(leaf);
  if (subject && leaf.view instanceof RecallPanel) await leaf.view.recall(subject);
}

export function recallForPost(app: App, drafts: DraftTracker, draft = drafts.activeNote()): Promise<void> {
  if (draft) drafts.setDraft(draft);
  return recallInPanel(app, draft && subjectOf(draft));
}

export function panelWithResults({ workspace }: App): RecallPanel | undefined {
  const view = workspace.getLeavesOfType(RECALL_PANEL)[0]?.view;
  return view instanceof RecallPanel && view.hasResults ? view : undefined;
}

export class RecallPanel extends ItemView {
  override navigation = false;
  private results!: Results;
  private search!: HTMLInputElement;
  private tools!: ResultTools;
  private following: Following | undefined;
  private readonly typing = new Debouncer(TYPING_MS, () => this.searchTyped());

  constructor(
    leaf: WorkspaceLeaf,
    private readonly deps: PanelDeps,
  ) {
    super(leaf);
  }

  getViewType(): string {
    return RECALL_PANEL;
  }

  getDisplayText(): string {
    return t.recall.title;
  }

  override getIcon(): string {
    return "library";
  }

  override onResize(): void {
    // The panel may just have become visible.
    this.following?.catchUp();
    if (this.following) this.results.forgotten?.catchUp();
  }

  get hasResults(): boolean {
    return this.results.list.size > 0;
  }

  gather(): Promise<void> | undefined {
    return this.tools.gather();
  }

  recall(subject: Subject): Promise<void> {
    for (const waiting of [this.following, this.typing]) waiting?.cancel();
    this.search.value = "";
    if (!Platform.isMobile) this.contentEl.focus();
    return this.results.ask(subject);
  }

  protected override onOpen(): Promise<void> {
    const { app, contentEl } = this;
    const { client, drafts, preferences, createResults } = this.deps;
    contentEl.addClass("notewell-panel");
    contentEl.tabIndex = -1;
    const head = contentEl.createDiv("notewell-panel-head");
    this.addSearch(head);
    const start = () => {
      const draft = drafts.draft() ?? drafts.activeNote();
      if (!draft) throw new Error(t.recall.openNote);
      return recallForPost(app, drafts, draft);
    };
    iconButton(head, "refresh-cw", t.commands.recall, start);
    const follow = iconButton(head, "text-cursor", t.settings.follow.name, () =>
      preferences.set("follow", !preferences.values.follow),
    );
    const filter = iconButton(head, "list-filter", t.filters.title, () =>
      filter.setAttribute("aria-expanded", String(filters.toggle())),
    );
    const filters = new FilterBar(app, contentEl, () => {
      filter.toggleClass("is-active", filters.isNarrowing);
      void this.results.search.refresh();
    });
    this.results = this.addChild(createResults(contentEl.createDiv("notewell-results"), filters, start));
    const following = (this.following = this.addChild(new Following(this.deps, this.results, this.search)));
    this.tools = this.addChild(new ResultTools(this.deps, contentEl, this.results));
    addStatusLine(client, contentEl, this);

    const showPreferences = () => {
      const isTurnedOn = preferences.values.follow && !follow.hasClass("is-active");
      setPressed(follow, preferences.values.follow);
      following.followParagraph(isTurnedOn);
    };
    showPreferences();
    // The focus moves from the panel to the first result, unless the user has gone back to typing meanwhile.
    this.register(
      this.results.events.on("drawn", () => contentEl.doc.activeElement === contentEl && this.results.list.focus()),
    );
    this.register(preferences.events.on("changed", showPreferences));
    this.register(() => this.typing.cancel());
    this.registerDomEvent(contentEl, "keydown", (event) => {
      const draft = event.key === "Escape" && !isComposingKey(event) && drafts.draft();
      if (draft) drafts.returnTo(draft);
    });
    return Promise.resolve();
  }

  private addSearch(head: HTMLElement): void {
    const search = head
      .createDiv("search-input-container")
      .createEl("input", { type: "search", placeholder: t.search.placeholder });
    this.search = search;
    search.enterKeyHint = "search";
    search.addEventListener("input", (event) =>
      event.isComposing && !composesEveryWord() ? this.typing.cancel() : this.typing.schedule(),
    );
    search.addEventListener("compositionend", () => this.typing.schedule());
    search.addEventListener("keydown", (event) => {
      if (isComposingKey(event)) return;
      // The same words may find more by now, such as a PDF that was still being read.
      if (event.key === "Enter" && search.value.trim() !== "") this.typing.schedule();
      if (event.key === "Enter") this.typing.flush();
      if (event.key !== "ArrowDown") return;
      event.preventDefault();
      this.typing.flush();
      // While results load, the panel takes the focus, so that keys do not act on the cards of an earlier search.
      if (this.results.isLoading) this.contentEl.focus();
      else this.results.listInView.focus();
    });
  }

  private searchTyped(): void {
    const text = this.search.value.trim();
    if (text !== "") void this.results.ask({ type: "search", text, file: this.deps.drafts.draft()?.file });
  }
}
