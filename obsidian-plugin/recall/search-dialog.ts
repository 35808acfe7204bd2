import { Keymap, SuggestModal } from "obsidian";
import type { Gesture } from "../host/desk.js";
import type { Services } from "../host/services.js";
import { attempt, isComposingKey } from "../ui/controls.js";
import { t } from "../words/index.js";
import { type Form, insertCitation } from "./cite.js";
import { placeOf } from "./passage.js";
import { drawSuggestion, type Suggestion, Suggestions } from "./suggestions.js";

const MOST = 20;

export class SearchDialog extends SuggestModal<Suggestion> {
  private readonly finder: Suggestions;
  private isComposing = false;

  constructor(private readonly services: Services) {
    super(services.app);
    this.finder = new Suggestions(services);
    this.setPlaceholder(t.search.placeholder);
    this.setInstructions([
      { command: "↵", purpose: t.common.open },
      { command: "Alt ↵", purpose: t.recall.insertLink },
      { command: "Shift ↵", purpose: t.recall.insertQuote },
      { command: "Esc", purpose: t.common.close },
    ]);
    this.inputEl.addEventListener("compositionstart", () => (this.isComposing = true));
    for (const type of ["compositionend", "blur"]) {
      this.inputEl.addEventListener(type, () => (this.isComposing = false));
    }
    for (const modifier of ["Alt", "Shift", "Mod"] as const) {
      this.scope.register([modifier], "Enter", (event) => {
        if (isComposingKey(event)) return true;
        this.selectActiveSuggestion(event);
        return false;
      });
    }
  }

  getSuggestions(): Promise<Suggestion[]> {
    const request = () => (this.inputEl.value.trim() ? { query: this.inputEl.value, limit: MOST } : t.search.typeSome);
    return this.finder.find(request, () => this.isComposing);
  }

  renderSuggestion(suggestion: Suggestion, el: HTMLElement): void {
    drawSuggestion(this.services, suggestion, el, (passage, form) => {
      this.close();
      insertCitation(this.services, passage, form);
    });
  }

  override selectSuggestion(suggestion: Suggestion, gesture: Gesture): void {
    if (typeof suggestion !== "string") super.selectSuggestion(suggestion, gesture);
  }

  onChooseSuggestion(suggestion: Suggestion, gesture: Gesture): void {
    if (typeof suggestion === "string") return;
    const form = formAskedBy(gesture);
    void attempt(() =>
      form
        ? insertCitation(this.services, suggestion, form)
        : this.services.desk.visit(suggestion.path, placeOf(suggestion), gesture),
    );
  }
}

/** Nothing where the note is to be opened. */
function formAskedBy(gesture: Gesture): Form | undefined {
  if (Keymap.isModEvent(gesture)) return undefined;
  if (gesture.shiftKey) return "quote";
  return gesture.altKey ? "link" : undefined;
}
