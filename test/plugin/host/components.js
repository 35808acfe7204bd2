// The controls that a setting's row can hold, with the app's class names.
import { moment } from "obsidian-test-mocks/obsidian";
import { setIcon, setTooltip } from "./icons.js";

export class BaseComponent {
  disabled = false;

  /** Does something, and returns the component so that calls can be chained. */
  then(action) {
    action(this);
    return this;
  }
  setDisabled(disabled) {
    this.el?.toggleClass("is-disabled", disabled);
    for (const el of this.el ? [this.el, ...this.el.findAll("input, select")] : []) el.disabled = disabled;
    return Object.assign(this, { disabled });
  }
  setTooltip(text) {
    return this.then(() => setTooltip(this.el, text));
  }
}

export class ValueComponent extends BaseComponent {
  getValue() {
    return this.el.value;
  }
  setValue(value) {
    return this.then(() => (this.el.value = value));
  }
  onChange(changeCallback) {
    return Object.assign(this, { changeCallback });
  }
  onChanged() {
    this.changeCallback?.(this.getValue());
  }
  show(el, event) {
    el.addEventListener(event, () => this.onChanged());
    return (this.el = el);
  }
}

export class ButtonComponent extends BaseComponent {
  constructor(parent) {
    super();
    this.buttonEl = this.el = parent.createEl("button");
    this.el.addEventListener("click", (event) => this.clickCallback?.(event));
  }
  setClass = (name) => this.then(() => this.el.addClass(name));
  setCta = () => this.setClass("mod-cta");
  setWarning = () => this.setClass("mod-warning");
  setDestructive = () => this.setClass("mod-destructive");
  removeCta = () => this.then(() => this.el.removeClass("mod-cta"));
  removeDestructive = () => this.then(() => this.el.removeClass("mod-destructive"));
  setButtonText = (text) => this.then(() => this.el.setText(text));
  setIcon = (name) => this.then(() => setIcon(this.el, name));
  onClick = (clickCallback) => Object.assign(this, { clickCallback });
}

export class ExtraButtonComponent extends BaseComponent {
  constructor(parent) {
    super();
    this.extraSettingsEl = this.el = parent.createDiv("clickable-icon extra-setting-button");
    this.el.addEventListener("click", (event) => (event.stopPropagation(), this.disabled || this.clickCallback?.()));
    this.setIcon("settings");
  }
  setIcon = (name) => this.then(() => setIcon(this.el, name));
  onClick = (clickCallback) => Object.assign(this, { clickCallback });
}

export class AbstractTextComponent extends ValueComponent {
  constructor(el) {
    super();
    this.inputEl = this.show(el, "input");
  }
  setPlaceholder = (text) => this.then(() => (this.el.placeholder = text));
}

export class TextComponent extends AbstractTextComponent {
  constructor(parent) {
    super(parent.createEl("input", { type: "text" }));
  }
}

export class TextAreaComponent extends AbstractTextComponent {
  constructor(parent) {
    super(parent.createEl("textarea"));
  }
}

export class SearchComponent extends AbstractTextComponent {
  constructor(parent) {
    super(parent.createDiv("search-input-container").createEl("input", { type: "search" }));
    this.clearButtonEl = this.el.parentElement.createDiv("search-input-clear-button");
  }
}

export class MomentFormatComponent extends TextComponent {
  setDefaultFormat = (format) => this.setPlaceholder(format);
  setSampleEl = (sampleEl) => Object.assign(this, { sampleEl }).then(this.updateSample);
  updateSample = () => this.sampleEl?.setText(moment().format(this.getValue() || this.el.placeholder));
}

export class ColorComponent extends ValueComponent {
  constructor(parent) {
    super();
    this.show(parent.createEl("input", { type: "color" }), "change");
  }
}

export class DropdownComponent extends ValueComponent {
  constructor(parent) {
    super();
    this.selectEl = this.show(parent.createEl("select", "dropdown"), "change");
  }
  addOption = (value, text) => this.then(() => this.el.append(new Option(text, value)));
  addOptions = (options) => this.then(() => Object.entries(options).forEach((option) => this.addOption(...option)));
}

export class ToggleComponent extends ValueComponent {
  constructor(parent) {
    super();
    this.toggleEl = this.el = parent.createEl("label", "checkbox-container");
    this.box = this.el.createEl("input", { type: "checkbox" });
    this.box.addEventListener("change", () => this.onClick());
  }
  getValue = () => this.el.hasClass("is-enabled");
  onClick = () => void this.setValue(!this.getValue());
  /** As in the app, a change that code makes is reported too. */
  setValue(isOn) {
    if (isOn === this.getValue()) return this;
    this.el.toggleClass("is-enabled", (this.box.checked = isOn));
    return this.then(() => this.onChanged());
  }
}

export class SliderComponent extends ValueComponent {
  format = String;

  constructor(parent) {
    super();
    this.valueEl = parent.createSpan("slider-value");
    this.sliderEl = this.show(parent.createEl("input", { cls: "slider", type: "range" }), "change");
    this.el.addEventListener("input", () => (this.showValue(), this.isInstant && this.onChanged()));
  }
  getValue = () => this.el.valueAsNumber;
  getValuePretty = () => this.format(this.getValue());
  showValue = () => this.valueEl.setText(this.getValuePretty());
  setValue = (value) => super.setValue(value).then(this.showValue);
  setLimits = (min, max, step) => this.then(() => Object.assign(this.el, { min, max, step }));
  setInstant = (isInstant) => Object.assign(this, { isInstant });
  setDisplayFormat = (format) => Object.assign(this, { format }).then(this.showValue);
  setDynamicTooltip = () => this;
}

export class ProgressBarComponent extends ValueComponent {
  constructor(parent) {
    super();
    this.el = parent.createEl("progress", { cls: "setting-progress-bar", attr: { max: 100, value: 0 } });
  }
}

/** Its value is a secret's id. The app has a dialog for adding a secret, and this only lists those that exist. */
export class SecretComponent extends DropdownComponent {
  constructor(app, parent) {
    super(parent);
    for (const id of ["", ...app.secretStorage.listSecrets()]) this.addOption(id, id);
  }
  getValue = () => this.el.value || null;
}

export class DisplayValueComponent extends BaseComponent {
  constructor(parent) {
    super();
    this.valueEl = parent.createDiv("setting-item-display-value");
  }
  setValue = (value) => this.then(() => this.valueEl.setText(value ?? ""));
  setStatus = (status) => this.then(() => this.valueEl.toggleClass("mod-warning", status === "warning"));
}
