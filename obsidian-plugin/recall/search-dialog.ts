import { type App, Keymap, SuggestModal } from "obsidian";
import { DraftTracker, type Gesture } from "../editor/draft-tracker.js";
import { composesEveryWord, isComposingKey } from "../editor/input-method.js";
import { attempt } from "../ui/controls.js";
import { t } from "../words/index.js";
import { Citations } from "./citations.js";
import type { CitationForm } from "./cite.js";
import { placeOf } from "./passage.js";
import { type Search, type Suggestion, SuggestionFinder } from "./suggestions.js";

const MAX_RESULTS = 20;

export class SearchDialog extends SuggestModal<Suggestion> {
  private isComposing = false;
  /** The search that is under way, while the list still shows an earlier one. */
  private search: Promise<Suggestion[]> | undefined;
  private isChosen = false;

  constructor(
    app: App,
    private readonly deps: { drafts: DraftTracker; citations: Citations; finder: SuggestionFinder },
  ) {
    super(app);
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

  async getSuggestions(): Promise<Suggestion[]> {
    const request = (): Search => {
      const query = this.inputEl.value;
      const draft = this.deps.drafts.draft()?.file;
      return query.trim() ? { request: { query, limit: MAX_RESULTS }, draft } : t.search.typeSome;
    };
    const search = (this.search = this.deps.finder.find(request, () => this.isComposing && !composesEveryWord()));
    // The list must have a row from the start, or the app would drop a quick Enter.
    if (this.inputEl.value === "") this.deps.finder.hurry();
    const found = await search;
    if (this.search === search) this.search = undefined;
    return found;
  }

  renderSuggestion(suggestion: Suggestion, el: HTMLElement): void {
    this.deps.finder.draw(suggestion, el, (passage, form) => {
      this.close();
      return this.deps.citations.insert(passage, form);
    });
  }

  /** A click picks what the user sees. A key pressed before the list is current picks the first of the new results. */
  override selectSuggestion(suggestion: Suggestion, gesture: Gesture): void {
    if (!("key" in gesture) || !this.search) return this.chooseOnce(suggestion, gesture);
    const query = this.inputEl.value;
    this.deps.finder.hurry();
    void this.search.then(
      ([first]) => this.inputEl.isConnected && this.inputEl.value === query && this.chooseOnce(first, gesture),
    );
  }

  private chooseOnce(suggestion: Suggestion | undefined, gesture: Gesture): void {
    if (typeof suggestion !== "object" || this.isChosen) return;
    this.isChosen = true;
    super.selectSuggestion(suggestion, gesture);
  }

  onChooseSuggestion(suggestion: Suggestion, gesture: Gesture): void {
    if (typeof suggestion === "string") return;
    const form = formAskedBy(gesture);
    void attempt(() =>
      form
        ? this.deps.citations.insert(suggestion, form)
        : this.deps.drafts.openBeside(suggestion.path, placeOf(suggestion), gesture),
    );
  }
}

/** Returns `undefined` if the gesture means to open the note. */
function formAskedBy(gesture: Gesture): CitationForm | undefined {
  if (Keymap.isModEvent(gesture)) return undefined;
  if (gesture.shiftKey) return "quote";
  return gesture.altKey ? "link" : undefined;
}
