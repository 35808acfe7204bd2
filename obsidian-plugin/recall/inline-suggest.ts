import {
  type App,
  type Editor,
  type EditorPosition,
  EditorSuggest,
  type EditorSuggestContext,
  type EditorSuggestTriggerInfo,
  type TFile,
} from "obsidian";
import { DraftTracker, type Gesture } from "../editor/draft-tracker.js";
import { isComposingKey } from "../editor/input-method.js";
import { type Insertion, placeInsertion } from "../editor/placement.js";
import { Preferences } from "../platform/preferences.js";
import { attempt } from "../ui/controls.js";
import { t } from "../words/index.js";
import { Citations } from "./citations.js";
import type { CitationForm } from "./cite.js";
import { writingAt } from "./paragraphs.js";
import { requestFor } from "./subject.js";
import { type Search, type Suggestion, SuggestionFinder } from "./suggestions.js";
import { isInProse, triggerIn } from "./trigger.js";

interface InlineSuggestDeps {
  drafts: DraftTracker;
  preferences: Preferences;
  citations: Citations;
  finder: SuggestionFinder;
}

const MAX_SUGGESTIONS = 6;

/** Typing the trigger suggests passages: for the words after it, or else for the paragraph. */
export class InlineSuggest extends EditorSuggest<Suggestion> {
  private rows = new Map<HTMLElement, Suggestion>();
  private isTriggered = false;
  /** The query that the visible list was found for. */
  private listedQuery: string | undefined;

  constructor(
    app: App,
    private readonly deps: InlineSuggestDeps,
  ) {
    super(app);
    this.setInstructions([
      { command: "↵", purpose: t.recall.insertLink },
      { command: "Shift ↵", purpose: t.recall.insertQuote },
      { command: "Esc", purpose: t.common.close },
    ]);
    this.scope.register(["Shift"], "Enter", (event) => {
      const chosen = [...this.rows].find(([el]) => el.isConnected && el.hasClass("is-selected"));
      if (!chosen || isComposingKey(event)) return true;
      if (this.isListCurrent()) this.choose(chosen[1], "quote");
      return false;
    });
  }

  onTrigger(cursor: EditorPosition, editor: Editor, file: TFile | null): EditorSuggestTriggerInfo | null {
    const found = file && this.triggerAt(cursor, editor);
    const start = { line: cursor.line, ch: found?.at ?? 0 };
    // A trigger counts only if it was just typed. One that was already in the note is ordinary text.
    this.isTriggered =
      Boolean(found) &&
      this.deps.drafts.typedRange.covers(editor.posToOffset(start), editor.posToOffset(cursor)) &&
      (this.isTriggered || isInProse(editor.getValue(), editor.posToOffset(start)));
    return found && this.isTriggered ? { start, end: cursor, query: found.query } : null;
  }

  /** After the user closes the list, as with Escape, the trigger stays as text and does not open the list again. */
  override close(): void {
    if (this.isTriggered) this.deps.drafts.typedRange.end();
    this.isTriggered = false;
    super.close();
  }

  async getSuggestions({ editor, file }: EditorSuggestContext): Promise<Suggestion[]> {
    const request = (): Search => {
      this.rows = new Map([...this.rows].filter(([el]) => el.isConnected));
      const cursor = editor.getCursor();
      const query = this.triggerAt(cursor, editor)?.query.trim();
      const text = query || writingAt(editor.getValue(), cursor.line).replace(this.deps.preferences.values.trigger, "");
      const asked = requestFor({ type: query ? "search" : "paragraph", text, file });
      return text.trim() ? { request: { ...asked, limit: MAX_SUGGESTIONS }, draft: file } : t.search.typeSome;
    };
    const found = await this.deps.finder.find(request, () => this.deps.drafts.isConverting);
    this.listedQuery = this.triggerAt(editor.getCursor(), editor)?.query;
    return found;
  }

  renderSuggestion(suggestion: Suggestion, el: HTMLElement): void {
    this.rows.set(el, suggestion);
    this.deps.finder.draw(suggestion, el, (passage, form) => this.choose(passage, form));
  }

  selectSuggestion(suggestion: Suggestion, gesture: Gesture): void {
    if (!("key" in gesture) || this.isListCurrent()) this.choose(suggestion, "link");
  }

  /** A quick Enter could pick from the list for an earlier query, so keys check this first. A click need not. */
  private isListCurrent(): boolean {
    const editor = this.context?.editor;
    return (
      !this.deps.drafts.isConverting &&
      editor !== undefined &&
      this.triggerAt(editor.getCursor(), editor)?.query === this.listedQuery
    );
  }

  private choose(suggestion: Suggestion, form: CitationForm): void {
    const { context } = this;
    this.close();
    if (!context || typeof suggestion === "string") return;
    const { editor, file, start } = context;
    const line = editor.getLine(start.line);
    void attempt(async () => {
      const insertion = await this.deps.citations.checked(suggestion, form, file);
      if (editor.getLine(start.line) === line) this.replaceTrigger(context, insertion);
    });
  }

  /** The line is read again, so that nothing but the trigger and its words can be replaced. */
  private replaceTrigger({ editor, start }: EditorSuggestContext, insertion: Insertion): void {
    const end = editor.getCursor();
    if (end.line !== start.line || this.triggerAt(end, editor)?.at !== start.ch) return;
    const [note, from, to] = [editor.getValue(), editor.posToOffset(start), editor.posToOffset(end)];
    const rest = note.slice(0, from) + note.slice(to);
    const { at, text } = placeInsertion(rest, from, insertion);
    // This is a single edit, so that one undo reverts it even when the text goes a little way from the trigger.
    const [first, last] = [Math.min(at, from), Math.max(at, from)];
    editor.replaceRange(
      rest.slice(first, at) + text + rest.slice(at, last),
      editor.offsetToPos(first),
      editor.offsetToPos(last + to - from),
    );
    editor.setCursor(editor.offsetToPos(at + text.length));
  }

  private triggerAt({ line, ch }: EditorPosition, editor: Editor) {
    return triggerIn(editor.getLine(line).slice(0, ch), this.deps.preferences.values.trigger);
  }
}
