import { ButtonComponent } from "./components.js";
import { Modal } from "./popups.js";
import { Drawing } from "./setting-definitions.js";

export class SettingPage {
  title = "";
  rootEl = createDiv("setting-page");
  titlebarEl = this.rootEl.createDiv("setting-page-titlebar");
  containerEl = this.rootEl.createDiv("setting-page-content");

  hide() {}
}

export class SettingTab {
  icon = "";
  containerEl = createDiv("vertical-tab-content");
  settingItems = [];

  constructor(app) {
    this.app = app;
  }
  getSettingDefinitions() {
    return [];
  }
  /** Only this asks for the definitions. The typings say that opening the tab does too, but a plugin cannot count on it. */
  update() {
    this.settingItems = this.getSettingDefinitions();
    if (this.app.setting.activeTab === this) this.app.setting.draw();
  }
  refreshDomState() {
    this.app.setting.drawing?.refresh();
  }
  display() {}
  hide() {}
}

export class PluginSettingTab extends SettingTab {
  constructor(app, plugin) {
    super(app);
    Object.assign(this, { plugin, id: plugin.manifest.id });
  }
  getControlValue(key) {
    return this.plugin.settings?.[key];
  }
  setControlValue(key, value) {
    return this.plugin.saveData(Object.assign(this.plugin.settings, { [key]: value }));
  }
}

const pageNamed = (items, name) =>
  items
    .flatMap((item) => (item.type === "page" ? item : (item.items ?? [])))
    .find((item) => item.type === "page" && item.name === name);

/** This is `app.setting`, which the typings leave out. */
export class SettingsWindow extends Modal {
  pluginTabs = [];
  activeTab = null;
  /** The names of the open pages, innermost last. */
  trail = [];

  addSettingTab(tab) {
    this.pluginTabs.push(tab);
    tab.update();
  }
  removeSettingTabs() {
    if (this.containerEl.isConnected) this.close();
    this.pluginTabs = [];
  }
  onOpen() {
    this.modalEl.addClass("mod-settings");
  }
  onClose() {
    this.erase();
    this.activeTab?.hide();
    this.activeTab = null;
  }
  openTabById(id) {
    this.onClose();
    this.activeTab = this.pluginTabs.find((tab) => tab.id === id) ?? null;
    if (this.activeTab) this.go([]);
    return this.activeTab;
  }

  go(trail) {
    this.trail = trail;
    this.erase();
    this.draw();
    this.contentEl.scrollTop = 0;
  }

  erase() {
    this.drawing?.remove();
    this.customPage?.hide();
    this.drawing = this.customPage = undefined;
    this.contentEl.empty();
  }

  /** Every row is made anew, so a field loses its focus and whatever was not saved. */
  draw() {
    if (this.customPage) return;
    const [tab, { scrollTop }] = [this.activeTab, this.contentEl];
    const shown = this.trail.reduce((page, name) => page && pageNamed(page.items, name), { items: tab.settingItems });
    if (!shown) return this.go(this.trail.slice(0, -1));
    this.erase();
    tab.containerEl.empty();
    this.contentEl.append(tab.containerEl);
    let el = tab.containerEl;
    if (this.trail.length > 0) {
      const page = shown.page ? (this.customPage = shown.page()) : new SettingPage();
      const back = new ButtonComponent(page.titlebarEl).setClass("clickable-icon").setIcon("chevron-left");
      back.setTooltip("Back").onClick(() => this.go(this.trail.slice(0, -1)));
      page.titlebarEl.createDiv({ cls: "setting-page-title", text: page.title || shown.name });
      el.append(page.rootEl);
      el = page.containerEl;
    }
    if (this.customPage) this.customPage.display();
    else if (tab.settingItems.length === 0) tab.display();
    else this.drawing = new Drawing(tab, el, shown.items ?? [], ({ name }) => this.go([...this.trail, name]));
    this.contentEl.scrollTop = scrollTop;
  }
}
