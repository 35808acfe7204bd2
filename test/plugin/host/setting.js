import * as components from "./components.js";
import { setTooltip } from "./icons.js";

const { BaseComponent, ColorComponent, ExtraButtonComponent, SearchComponent } = components;
const KINDS = "Button DisplayValue Dropdown ExtraButton MomentFormat ProgressBar Search Slider Text TextArea Toggle";

export class Setting extends BaseComponent {
  components = [];
  errorEl = null;

  constructor(parent) {
    super();
    this.settingEl = parent.createDiv("setting-item");
    this.infoEl = this.settingEl.createDiv("setting-item-info");
    this.nameEl = this.infoEl.createDiv("setting-item-name");
    this.descEl = this.infoEl.createDiv("setting-item-description");
    this.controlEl = this.settingEl.createDiv("setting-item-control");
    const adder = (Component) => (use) => this.addComponent((el) => new Component(el).then(use));
    for (const kind of KINDS.split(" ")) this[`add${kind}`] = adder(components[`${kind}Component`]);
    this.addColorPicker = adder(ColorComponent);
  }
  addComponent = (make) => this.then(() => this.components.push(make(this.controlEl)));
  setName = (name) => this.then(() => this.nameEl.replaceChildren(name));
  setDesc = (text) => this.then(() => this.descEl.replaceChildren(text));
  setClass = (names) => this.then(() => this.settingEl.addClass(...names.split(" ")));
  setTooltip = (text) => this.then(() => setTooltip(this.nameEl, text));
  setHeading = () => this.setClass("setting-item-heading");
  clear = () => Object.assign(this, { components: [] }).then(() => this.controlEl.empty());
  setDisabled(disabled) {
    this.settingEl.toggleClass("is-disabled", disabled);
    for (const component of this.components) component.setDisabled(disabled);
    return Object.assign(this, { disabled });
  }
  setErrorMessage(text) {
    this.errorEl?.remove();
    this.errorEl = text ? this.settingEl.createDiv({ cls: "setting-item-error", text }) : null;
    return this.then(() => this.settingEl.toggleClass("is-invalid", Boolean(text)));
  }
}

export class SettingGroup extends BaseComponent {
  constructor(parent) {
    super();
    this.groupEl = parent.createDiv("setting-group");
    this.listEl = this.groupEl.createDiv("setting-items");
  }
  get header() {
    this.heading ??= new Setting(this.groupEl).setHeading().then(({ settingEl }) => this.groupEl.prepend(settingEl));
    return this.heading;
  }
  setHeading = (text) => this.then(() => this.header.setName(text));
  addClass = (...names) => this.then(() => this.groupEl.addClass(...names));
  addSetting = (use) => this.then(() => use(new Setting(this.listEl)));
  addSearch = (use) => this.then(() => use(new SearchComponent(this.header.controlEl)));
  addExtraButton = (use) => this.then(() => use(new ExtraButtonComponent(this.header.controlEl)));
}
