import { Events, Platform } from "obsidian-test-mocks/obsidian";
import { MarkdownView } from "./views.js";

class Leaf {
  view = null;

  constructor(app, area) {
    Object.assign(this, {
      app,
      area,
      el: area.createDiv("workspace-leaf"),
      tab: area.firstChild.createDiv("workspace-tab"),
    });
    this.tab.addEventListener("click", () => app.workspace.setActiveLeaf(this));
    for (const type of ["mousedown", "focusin"]) {
      this.el.addEventListener(type, () => app.workspace.setActiveLeaf(this));
    }
  }

  getViewState = () => ({ type: this.view?.getViewType() });

  async setViewState({ type, state, active }) {
    if (active) this.app.workspace.setActiveLeaf(this);
    if (type === "markdown" || type !== this.getViewState().type) {
      await this.empty();
      const view = type === "markdown" ? new MarkdownView(this) : window.host.plugin.views__.get(type)(this);
      this.el.append(view.containerEl);
      view.load();
      await view.onOpen();
      if (type === "markdown") await view.setState(state);
      this.view = view;
    }
    if (type !== "markdown") await this.view.setState(state, {});
    this.tab.setText(this.view.getDisplayText());
    this.app.workspace.trigger("layout-change");
  }

  async openFile(file, { state, eState = {} } = {}) {
    // There is no PDF viewer here, so the request is only recorded.
    if (file.extension === "pdf") return void window.host.viewed.push(file.path + (eState.subpath ?? ""));
    if (!(this.view instanceof MarkdownView) || this.view.file !== file || state) {
      await this.setViewState({ type: "markdown", state: { ...state, file } });
    }
    this.app.workspace.setActiveLeaf(this);
    const { editor } = this.view;
    const anchor = eState.subpath?.replace(/^#/, "");
    const line = anchor
      ? editor
          .getValue()
          .split("\n")
          .findIndex((each) => each.endsWith(anchor))
      : eState.line;
    if (line >= 0) {
      editor.setCursor({ line, ch: 0 });
      editor.scrollIntoView({ from: { line, ch: 0 } });
    }
    editor.focus();
    this.app.workspace.trigger("file-open", file);
  }

  async empty() {
    const { view } = this;
    this.view = null;
    if (view instanceof MarkdownView) await view.save();
    view?.unload();
    this.el.empty();
  }

  async detach() {
    const { workspace } = this.app;
    workspace.leaves.remove(this);
    await this.empty();
    for (const el of [this.el, this.tab]) el.remove();
    if (workspace.getMostRecentLeaf()) workspace.setActiveLeaf(workspace.getMostRecentLeaf());
    workspace.trigger("layout-change");
  }
}

/** Tabs in a main area and a right sidebar, which on a phone covers it. */
export class Workspace extends Events {
  /** The one used last comes last. */
  leaves = [];
  main = document.body.createDiv("workspace-split mod-root");
  side = document.body.createDiv("workspace-split mod-right-split is-collapsed");
  rightSplit = { collapse: () => this.side.addClass("is-collapsed") };

  constructor(app) {
    super();
    this.app = app;
    for (const area of [this.main, this.side]) area.createDiv("workspace-tabs");
  }

  isLayoutReady = true;
  onLayoutReady = (callback) => this.isLayoutReady && callback();
  requestSaveLayout = () => undefined;
  getLastOpenFiles = () => [];
  getLeavesOfType = (type) => this.leaves.filter((leaf) => leaf.getViewState().type === type);
  getMostRecentLeaf = () => this.leaves.findLast(({ area }) => area === this.main) ?? null;
  getActiveViewOfType = (type) => (this.leaves.at(-1)?.view instanceof type ? this.leaves.at(-1).view : null);
  revealLeaf = async (leaf) => this.setActiveLeaf(leaf);

  getLeaf(pane, area = this.main) {
    const leaf = (!pane && this.getMostRecentLeaf()) || new Leaf(this.app, area);
    if (!this.leaves.includes(leaf)) this.leaves.unshift(leaf);
    return leaf;
  }

  async ensureSideLeaf(type) {
    const [known] = this.getLeavesOfType(type);
    const leaf = known ?? this.getLeaf("tab", this.side);
    if (!known) await leaf.setViewState({ type, active: true });
    return leaf;
  }

  setActiveLeaf(leaf) {
    leaf.area.removeClass("is-collapsed");
    if (Platform.isPhone && leaf.area === this.main) this.rightSplit.collapse();
    if (this.leaves.at(-1) === leaf && leaf.el.hasClass("is-shown")) return;
    this.leaves.remove(leaf);
    this.leaves.push(leaf);
    for (const { el, tab, area } of this.leaves.filter((each) => each.area === leaf.area)) {
      for (const part of [el, tab]) part.toggleClass("is-shown", area === leaf.area && el === leaf.el);
    }
    this.trigger("active-leaf-change", leaf);
  }
}
