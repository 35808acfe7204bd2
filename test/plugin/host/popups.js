import { Platform } from "obsidian-test-mocks/obsidian";
import { ButtonComponent } from "./components.js";
import { setIcon } from "./icons.js";

/** Open dialogs and lists, innermost last. As in Obsidian, the last one gets the keys first. */
const scopes = [];

window.addEventListener(
  "keydown",
  (event) => {
    const held = [
      (Platform.isMacOS ? event.metaKey : event.ctrlKey) && "Mod",
      event.altKey && "Alt",
      event.shiftKey && "Shift",
    ];
    const handler = scopes.at(-1)?.keys.get(`${held.filter(Boolean)} ${event.key}`);
    if (handler?.(event) !== false) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

class Scope {
  keys = new Map();
  register = (modifiers, key, handler) => this.keys.set(`${modifiers} ${key}`, handler);
  /** The app's own keys, which it leaves to an input method. */
  own = (key, action) => this.register([], key, (event) => event.isComposing || (action(event), false));
  enter = () => scopes.includes(this) || scopes.push(this);
  leave = () => scopes.remove(this);
}

export class Notice {
  constructor(message, ms = 5000) {
    this.el = document.querySelector(".notice-container").createDiv({ cls: "notice", text: message });
    this.containerEl = this.messageEl = this.noticeEl = this.el;
    if (ms > 0) setTimeout(() => this.hide(), ms);
  }
  setMessage = (message) => (this.el.replaceChildren(message), this);
  hide = () => this.el.remove();
}

export class Modal {
  scope = new Scope();
  containerEl = createDiv("modal-container");
  modalEl = this.containerEl.createDiv({ cls: "modal", attr: { role: "dialog" } });
  titleEl = this.modalEl.createDiv("modal-title");
  contentEl = this.modalEl.createDiv("modal-content");

  constructor(app) {
    this.app = app;
    this.scope.own("Escape", () => this.close());
    const closer = this.modalEl.createDiv("modal-close-button");
    setIcon(closer, "x");
    closer.addEventListener("click", () => this.close());
  }
  open() {
    if (this.containerEl.isConnected) return;
    this.formerFocus = document.activeElement;
    document.body.append(this.containerEl);
    this.scope.enter();
    this.onOpen?.();
  }
  close() {
    this.containerEl.remove();
    this.scope.leave();
    this.onClose?.();
    this.closeCallback?.();
    this.formerFocus?.focus();
  }
  setTitle(title) {
    this.titleEl.setText(title);
    return this;
  }
  setContent(content) {
    this.contentEl.replaceChildren(content);
    return this;
  }
  setCloseCallback(closeCallback) {
    return Object.assign(this, { closeCallback });
  }
}

export class ConfirmationModal extends Modal {
  buttonContainerEl = this.modalEl.createDiv("modal-button-container");

  addClass(name) {
    this.modalEl.addClass(name);
    return this;
  }
  addCheckbox(text, changed) {
    const box = createEl("input", { type: "checkbox" });
    box.addEventListener("change", () => changed(box.checked));
    this.buttonContainerEl.createEl("label", { text }).prepend(box);
    return this;
  }
  /** A press closes the dialog, unless its handler returns something true. */
  addButton(use) {
    let handler;
    const button = new ButtonComponent(this.buttonContainerEl);
    button.onClick(async (event) => (await handler?.(event)) || this.close());
    use(
      Object.assign(button, {
        onClick: (given) => button.then(() => (handler = given)),
        setInitialFocus: () => button.then(() => setTimeout(() => button.el.focus())),
        setSecondary: () => button.setClass("mod-secondary"),
        setCancel: () => button.setClass("mod-cancel"),
      }),
    );
    return this;
  }
  addCancelButton(text = "Cancel") {
    return this.addButton((button) => button.setButtonText(text).setCancel());
  }
}

class Chooser {
  values = [];

  constructor(owner, parent) {
    Object.assign(this, { owner, el: parent.createDiv("suggestion") });
    owner.scope.own("ArrowDown", () => this.select(this.at + 1));
    owner.scope.own("ArrowUp", () => this.select(this.at - 1));
    owner.scope.own("Enter", (event) => this.use(event));
    const instructions = parent.createDiv("prompt-instructions");
    owner.setInstructions = (lines) =>
      lines.forEach(({ command, purpose }) => instructions.createSpan({ text: `${command} ${purpose}` }));
  }
  show(values) {
    this.values = values;
    this.el.empty();
    for (const value of values) {
      const el = this.el.createDiv("suggestion-item");
      el.addEventListener("mousedown", (event) => event.preventDefault());
      el.addEventListener("click", (event) => event.defaultPrevented || this.owner.selectSuggestion(value, event));
      this.owner.renderSuggestion(value, el);
    }
    this.select(0);
  }
  select(at) {
    this.at = (at + this.values.length) % this.values.length;
    [...this.el.children].forEach((el, each) => el.toggleClass("is-selected", each === this.at));
  }
  use(event) {
    if (this.values.length > 0) this.owner.selectSuggestion(this.values[this.at], event);
  }
}

export class SuggestModal extends Modal {
  inputEl = this.contentEl.createEl("input", { cls: "prompt-input", type: "text" });
  chooser = new Chooser(this, this.contentEl);

  onOpen() {
    const update = async () => {
      this.chooser.show(await this.getSuggestions(this.inputEl.value));
      if (this.chooser.values.length === 0) {
        this.chooser.el.createDiv({ cls: "suggestion-item", text: this.emptyStateText });
      }
    };
    this.modalEl.addClass("prompt");
    this.inputEl.addEventListener("input", update);
    this.inputEl.focus();
    update();
  }
  setPlaceholder(text) {
    this.inputEl.placeholder = text;
  }
  selectActiveSuggestion(event) {
    this.chooser.use(event);
  }
  selectSuggestion(value, event) {
    this.close();
    this.onChooseSuggestion(value, event);
  }
}

export class AbstractInputSuggest {
  limit = 100;
  scope = new Scope();
  suggestEl = createDiv("suggestion-container");
  suggestions = new Chooser(this, this.suggestEl);

  constructor(app, textInputEl) {
    Object.assign(this, { app, textInputEl });
    this.scope.own("Escape", () => this.close());
    for (const type of ["focus", "input"]) textInputEl.addEventListener(type, () => this.open());
    textInputEl.addEventListener("blur", () => this.close());
  }
  getValue = () => this.textInputEl.value;
  setValue = (value) => void (this.textInputEl.value = value);
  onSelect = (selectCallback) => Object.assign(this, { selectCallback });
  selectSuggestion(value, event) {
    this.selectCallback?.(value, event);
  }
  async open() {
    const values = await this.getSuggestions(this.getValue());
    if (values.length === 0 || document.activeElement !== this.textInputEl) return this.close();
    const { left, bottom, width } = this.textInputEl.getBoundingClientRect();
    this.suggestEl.setCssStyles({ left: `${left}px`, top: `${bottom + 4}px`, width: `${width}px` });
    document.body.append(this.suggestEl);
    this.suggestions.show(values.slice(0, this.limit || undefined));
    this.scope.enter();
  }
  close() {
    this.suggestEl.remove();
    this.scope.leave();
  }
}

export class EditorSuggest {
  scope = new Scope();
  context = null;
  suggestEl = createDiv("suggestion-container");
  // The app's own name for it, so that a subclass which took that name would break here too.
  suggestions = new Chooser(this, this.suggestEl);

  constructor(app) {
    this.app = app;
    this.scope.own("Escape", () => this.close());
  }
  async trigger(editor, file) {
    const found = this.onTrigger(editor.getCursor(), editor, file);
    if (!found) return this.close();
    this.context = { ...found, editor, file };
    const values = await this.getSuggestions(this.context);
    if (!this.context) return;
    const { left, bottom } = editor.cm.coordsAtPos(editor.posToOffset(this.context.start));
    this.suggestEl.setCssStyles({ left: `${Math.max(0, Math.min(left, innerWidth - 500))}px`, top: `${bottom + 4}px` });
    document.body.append(this.suggestEl);
    this.suggestions.show(values);
    this.scope.enter();
  }
  close() {
    this.context = null;
    this.suggestEl.remove();
    this.scope.leave();
  }
}
