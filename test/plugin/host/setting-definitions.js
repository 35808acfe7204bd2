// Draws what `getSettingDefinitions` returns.
import { Platform } from "obsidian-test-mocks/obsidian";
import { SecretComponent, TextComponent } from "./components.js";
import { setIcon } from "./icons.js";
import { Setting, SettingGroup } from "./setting.js";

const valueOf = (given) => (typeof given === "function" ? given() : given);
const copyOf = (text) => (typeof text === "string" ? text : text.cloneNode(true));

function pathField(row, { placeholder = "", filter = () => true }, files) {
  row.addText((text) => text.setPlaceholder(placeholder));
  const list = row.controlEl.createEl("datalist", { attr: { id: crypto.randomUUID() } });
  list.append(...files.filter(filter).map(({ path }) => new Option(path)));
  row.components[0].inputEl.setAttribute("list", list.id);
}

function numberField(el, { placeholder = "", min = "", max = "", step = 1 }) {
  const field = new TextComponent(el);
  Object.assign(field.inputEl, { type: "number", placeholder, min, max, step });
  return Object.assign(field, { getValue: () => field.inputEl.valueAsNumber });
}

const CONTROLS = {
  toggle: (row) => row.addToggle(() => {}),
  color: (row) => row.addColorPicker(() => {}),
  dropdown: (row, { options }) => row.addDropdown((list) => list.addOptions(options)),
  text: (row, { placeholder = "" }) => row.addText((text) => text.setPlaceholder(placeholder)),
  textarea: (row, { placeholder = "", rows = 2 }) =>
    row.addTextArea(({ inputEl }) => Object.assign(inputEl, { placeholder, rows })),
  number: (row, control) => row.addComponent((el) => numberField(el, control)),
  slider: (row, { min, max, step, displayFormat = String }) =>
    row.addSlider((slider) => slider.setLimits(min, max, step).setDisplayFormat(displayFormat)),
  file: (row, control, { vault }) => pathField(row, control, vault.getFiles()),
  folder: (row, control, { vault }) => pathField(row, control, vault.getAllFolders(control.includeRoot)),
  secret: (row, _control, app) => row.addComponent((el) => new SecretComponent(app, el)),
};

/** One drawing of a tab's or a page's items. */
export class Drawing {
  refreshers = [];
  cleanUps = [];

  constructor(tab, el, items, openPage) {
    Object.assign(this, { tab, openPage });
    let loose;
    for (const item of items) {
      if (item.type === "group" || item.type === "list") loose = void this.group(el, item);
      else this.row((loose ??= new SettingGroup(el)), item, loose.listEl.children.length);
    }
    this.refresh();
  }

  refresh = () => this.refreshers.forEach((each) => each());
  remove = () => this.cleanUps.splice(0).forEach((each) => each());

  group(el, definition) {
    const { heading, cls, search, extraButtons = [], items = [], visible = true } = definition;
    const group = new SettingGroup(el);
    if (heading) group.setHeading(heading);
    if (cls) group.addClass(...cls.split(" "));
    for (const use of extraButtons) group.addExtraButton(use);
    this.refreshers.push(() => (group.groupEl.hidden = !valueOf(visible)));
    const rows = items.map((item, at) => this.row(group, item, at));
    if (definition.type === "list") this.list(group, rows, definition);
    if (!search) return;
    const filter = (query) =>
      items.forEach((item, at) => {
        const isShown = !query || valueOf(item.searchable) === false || search.match(item, query);
        rows[at].settingEl.toggleClass("is-filtered", !isShown);
      });
    group.addSearch((field) => field.setPlaceholder(search.placeholder ?? "").onChange(filter));
  }

  list(group, rows, { emptyState, onDelete, onReorder, addItem }) {
    const button = (icon, name, action) => (made) => made.setIcon(icon).setTooltip(name).onClick(action);
    if (rows.length === 0 && emptyState) group.addSetting((row) => row.setDesc(copyOf(emptyState)));
    let dragged;
    for (const [at, row] of rows.entries()) {
      if (onDelete) row.addExtraButton(button("x", "Delete", () => onDelete(at)));
      if (!onReorder) continue;
      row.addExtraButton(button("menu", "Drag to rearrange"));
      Object.assign(row.settingEl, {
        draggable: true,
        ondragstart: () => (dragged = at),
        ondragover: (event) => event.preventDefault(),
        ondrop: () => onReorder(dragged, at),
      });
    }
    if (!addItem) return;
    if (Platform.isMobile) group.addSetting((row) => this.onPress(row.setName(`+ ${addItem.name}`), addItem.action));
    else group.addExtraButton((made) => button("plus", addItem.name, () => addItem.action(made.el))(made));
  }

  row(group, item, at) {
    const { name, desc = "", control, action, render, visible = true } = item;
    if ([control, action, render].filter(Boolean).length > 1) throw new Error(`"${name}" is of two kinds.`);
    const row = new Setting(group.listEl).setName(name).setDesc(copyOf(desc));
    if (control) this.bind(row, control);
    if (action) this.onPress(row, (el) => action(el, at));
    if (item.type === "page") {
      row.addDisplayValue((shown) => shown.setValue(valueOf(item.displayValue)).setStatus(valueOf(item.status)));
      setIcon(row.controlEl.createDiv("setting-item-chevron"), "chevron-right");
      this.onPress(row, () => this.openPage(item));
    }
    const cleanUp = render?.(row, group);
    if (typeof cleanUp === "function") this.cleanUps.push(cleanUp);
    const { disabled } = control ?? item;
    this.refreshers.push(() => {
      row.settingEl.hidden = !valueOf(visible);
      if (disabled !== undefined) row.setDisabled(valueOf(disabled));
    });
    return row;
  }

  onPress(row, action) {
    row.setClass("mod-action").settingEl.addEventListener("click", () => row.disabled || action(row.settingEl));
  }

  bind(row, control) {
    const { tab } = this;
    CONTROLS[control.type](row, control, tab.app);
    const [component] = row.components;
    const isValid = async (value) => {
      const problem = await control.validate?.(value);
      row.setErrorMessage(problem);
      return !problem;
    };
    const saved = tab.getControlValue(control.key) ?? control.defaultValue;
    if (saved !== undefined) void isValid(component.setValue(saved).getValue());
    component.onChange(async (value) => {
      if (Number.isNaN(value) || !(await isValid(value))) return;
      await tab.setControlValue(control.key, value);
      tab.refreshDomState();
    });
  }
}
