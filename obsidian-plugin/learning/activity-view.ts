import { type App, type Component, ItemView, type ViewStateResult, type WorkspaceLeaf } from "obsidian";
import * as z from "zod/mini";
import { Client } from "../client/client.js";
import { button } from "../ui/controls.js";
import { PageLoader, type Page } from "../ui/page-loader.js";
import { openPage } from "../ui/pages.js";
import { t } from "../words/index.js";

export const ACTIVITY_VIEW = "notewell-activity";

const TABS = ["review", "memories", "changes", "journey", "feeds", "sync"] as const;
export type Tab = (typeof TABS)[number];

export const openActivity = (app: App, tab: Tab) => openPage(app, ACTIVITY_VIEW, { tab });

/** The view with tabs for reviews, memories, recent changes, the learning journey, feeds and sync. */
export class ActivityView extends ItemView {
  private tab: Tab = "review";
  private page: Component | undefined;

  constructor(
    leaf: WorkspaceLeaf,
    private readonly client: Client,
    private readonly pages: Record<Tab, () => Page<unknown>>,
  ) {
    super(leaf);
  }

  getViewType(): string {
    return ACTIVITY_VIEW;
  }

  getDisplayText(): string {
    return t.activity.title;
  }

  override getIcon(): string {
    return "list-checks";
  }

  override getState(): Record<string, unknown> {
    return { tab: this.tab };
  }

  override setState(state: unknown, result: ViewStateResult): Promise<void> {
    this.show(z.object({ tab: z.enum(TABS) }).safeParse(state).data?.tab ?? this.tab);
    return super.setState(state, result);
  }

  protected override onOpen(): Promise<void> {
    // The keys work again as soon as the user comes back from a note.
    const takeFocus = (leaf: WorkspaceLeaf | null) => {
      const { contentEl } = this;
      if (leaf !== this.leaf || contentEl.contains(contentEl.doc.activeElement)) return;
      contentEl.querySelector<HTMLElement>("[role=tabpanel]")?.focus({ preventScroll: true });
    };
    this.registerEvent(this.app.workspace.on("active-leaf-change", takeFocus));
    return Promise.resolve();
  }

  private show(shown: Tab): void {
    const { contentEl, app } = this;
    this.tab = shown;
    if (this.page) this.removeChild(this.page);
    contentEl.empty();
    const el = contentEl.createDiv("notewell-page");
    const tabs = el.createDiv({ cls: "notewell-tabs", attr: { role: "tablist" } });
    const choose = (tab: Tab) => {
      this.show(tab);
      app.workspace.requestSaveLayout();
    };
    for (const tab of TABS) {
      const control = button(tabs, t.activity.tabs[tab], () => choose(tab), "notewell-link");
      control.setAttrs({ role: "tab", "aria-selected": String(tab === shown), tabindex: tab === shown ? 0 : -1 });
      if (tab === shown && app.workspace.getActiveViewOfType(ActivityView) === this) control.focus();
    }
    tabs.addEventListener("keydown", ({ key }) => {
      const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
      if (step) choose(TABS.at((TABS.indexOf(shown) + step) % TABS.length)!);
    });
    const panel = el.createDiv({ attr: { role: "tabpanel" } });
    this.page = this.addChild(new PageLoader(this.client, panel, this.pages[shown]()));
  }
}
