import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorState, StateField } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { Component } from "obsidian-test-mocks/obsidian";
import { MarkdownRenderer } from "./markdown.js";

const SAVE_MS = 2000;

export const editorInfoField = StateField.define({ create: () => null, update: (info) => info });

export class ItemView extends Component {
  containerEl = createDiv("workspace-leaf-content");
  contentEl = this.containerEl.createDiv("view-content");

  constructor(leaf) {
    super();
    Object.assign(this, { leaf, app: leaf.app });
  }
  async onOpen() {}
  async setState() {}
}

class Editor {
  constructor(cm) {
    this.cm = cm;
  }
  getValue = () => this.cm.state.doc.toString();
  getLine = (line) => this.cm.state.doc.line(line + 1).text;
  getRange = (from, to) => this.cm.state.sliceDoc(this.posToOffset(from), this.posToOffset(to));
  getSelection = () => this.getRange(this.getCursor("from"), this.getCursor("to"));
  getCursor = (side = "head") => this.offsetToPos(this.cm.state.selection.main[side]);
  setCursor = (position) => this.setSelection(position, position);
  setSelection = (anchor, head) =>
    this.cm.dispatch({ selection: { anchor: this.posToOffset(anchor), head: this.posToOffset(head) } });
  replaceRange = (insert, from, to = from) =>
    this.cm.dispatch({ changes: { from: this.posToOffset(from), to: this.posToOffset(to), insert } });
  scrollIntoView = ({ from }) => this.cm.dispatch({ effects: EditorView.scrollIntoView(this.posToOffset(from)) });
  focus = () => this.cm.focus();
  posToOffset = ({ line, ch }) => this.cm.state.doc.line(Math.min(line + 1, this.cm.state.doc.lines)).from + ch;
  offsetToPos(offset) {
    const { number, from } = this.cm.state.doc.lineAt(offset);
    return { line: number - 1, ch: offset - from };
  }
}

/** A note in real CodeMirror, saved two seconds after a change, and reloaded when its file changes. */
export class MarkdownView extends ItemView {
  file = null;
  mode = "source";
  saveTimer = undefined;

  getViewType = () => "markdown";
  getDisplayText = () => this.file.basename;
  getMode = () => this.mode;
  setEphemeralState = () => undefined;

  async setState({ file, mode = "source" }) {
    Object.assign(this, { file, mode, saved: await this.app.vault.cachedRead(file) });
    const { plugin } = window.host;
    const listener = EditorView.updateListener.of(({ docChanged, selectionSet, view }) => {
      if (docChanged && view.state.doc.toString() !== this.saved) {
        this.saveTimer ??= setTimeout(() => this.save(), SAVE_MS);
        this.app.workspace.trigger("editor-change", this.editor, this);
      }
      if ((docChanged || selectionSet) && view.hasFocus) {
        plugin.editorSuggests__.forEach((each) => each.trigger(this.editor, file));
      }
    });
    const own = [
      editorInfoField.init(() => this),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      listener,
    ];
    const cm = new EditorView({
      state: EditorState.create({ doc: this.saved, extensions: [own, plugin.editorExtensions__] }),
    });
    this.editor = new Editor(cm);
    this.register(() => cm.destroy());
    this.registerEvent(this.app.vault.on("modify", (changed) => changed === file && this.reload()));
    this.registerEvent(this.app.vault.on("delete", (gone) => gone === file && this.leaf.detach()));
    if (mode === "source") this.contentEl.createDiv("markdown-source-view").append(cm.dom);
    else {
      await MarkdownRenderer.render(
        this.app,
        this.saved,
        this.contentEl.createDiv("markdown-preview-view markdown-rendered"),
        file.path,
        this,
      );
    }
  }

  async save() {
    if (this.saveTimer === undefined) return;
    this.saveTimer = clearTimeout(this.saveTimer);
    await this.app.vault.modify(this.file, (this.saved = this.editor.getValue()));
  }

  async reload() {
    const text = await this.app.vault.cachedRead(this.file);
    if (text === this.saved || this.saveTimer !== undefined) return;
    this.saved = text;
    this.editor.cm.dispatch({ changes: { from: 0, to: this.editor.cm.state.doc.length, insert: text } });
  }
}
