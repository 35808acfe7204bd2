import type { App, TFile } from "obsidian";
import type { RecallRequest } from "../../daemon/core/recall/schemas.js";
import { excerpt } from "../../daemon/core/text/script.js";
import { pause } from "../platform/timing.js";
import { iconButton } from "../ui/controls.js";
import { errorText, inPluginWords } from "../ui/ways.js";
import { t } from "../words/index.js";
import type { CitationForm } from "./cite.js";
import type { Dismissals } from "./dismissals.js";
import { type Passage, passageOf, readableText } from "./passage.js";
import { SourceLabels } from "./source-labels.js";

/** A string is a message in the list, such as the reason why there are no passages. */
export type Suggestion = (Passage & { notices?: string[] }) | string;

/** What to recall and for which draft, or a message to show instead. */
export type Search = { request: RecallRequest & { limit: number }; draft: TFile | undefined } | string;

const TYPING_MS = 150;

/**
 * Searches as the user types. Obsidian shows whichever answer arrives last, so every pending call resolves to the
 * answer to the newest query.
 */
export class SuggestionFinder {
  private newest: Promise<Suggestion[]> = Promise.resolve([]);
  private generation = 0;
  private endPause: (() => void) | undefined;

  constructor(
    private readonly app: App,
    private readonly dismissals: Dismissals,
    private readonly sourceLabels: SourceLabels,
  ) {}

  /** Starts the pending search now, without waiting for a pause in the typing. */
  hurry(): void {
    this.endPause?.();
  }

  /** `request` is called only once the typing has paused and no input method is composing a word. */
  async find(request: () => Search, isComposing: () => boolean): Promise<Suggestion[]> {
    const generation = ++this.generation;
    const search = async () => {
      do await Promise.race([pause(TYPING_MS), new Promise<void>((resolve) => (this.endPause = resolve))]);
      while (generation === this.generation && isComposing());
      return generation === this.generation ? this.search(request()) : [];
    };
    let awaited = (this.newest = search());
    for (;;) {
      const found = await awaited;
      if (awaited === this.newest) return found;
      awaited = this.newest;
    }
  }

  /** Draws one row of the list. Its buttons are for phones, which have no modifier keys. */
  draw(suggestion: Suggestion, el: HTMLElement, insert: (passage: Passage, form: CitationForm) => unknown): void {
    el.addClass("notewell-suggestion");
    if (typeof suggestion === "string") {
      return void el.createDiv({ text: suggestion, cls: "notewell-muted notewell-literal" });
    }
    const notices = suggestion.notices?.length ? el.createDiv("notewell-notices") : undefined;
    for (const text of suggestion.notices ?? []) notices?.createEl("p", { text });
    const content = el.createDiv("notewell-grow");
    const title = content.createDiv("notewell-suggestion-title");
    content.createDiv({ text: excerpt(readableText(suggestion), 200), cls: "notewell-suggestion-text" });
    const facts = content.createDiv("notewell-row notewell-facts");
    this.sourceLabels.draw(suggestion, title, facts);
    facts.createSpan({ text: suggestion.why[0]?.detail ?? "", cls: "notewell-grow" });
    const actions = el.createDiv("notewell-actions");
    // This keeps the focus in the editor. Losing it would close the list before the click arrives.
    actions.addEventListener("mousedown", (event) => event.preventDefault());
    iconButton(actions, "link", t.recall.insertLink, () => insert(suggestion, "link")).tabIndex = -1;
    iconButton(actions, "quote", t.recall.insertQuote, () => insert(suggestion, "quote")).tabIndex = -1;
  }

  private async search(search: Search): Promise<Suggestion[]> {
    if (typeof search === "string") return [search];
    const { app, dismissals } = this;
    try {
      const { results, notices: said } = await dismissals.recall(search.draft?.path, search.request);
      const notices = said.map(inPluginWords);
      const passages: Passage[] = [];
      for (const result of results) {
        const passage = await passageOf(app, result);
        if (passage) passages.push(passage);
      }
      const [first, ...rest] = passages;
      // The notices go inside the first row. A row of their own would take the Enter that is meant for the best result.
      return first ? [{ ...first, notices }, ...rest] : [[t.search.nothing, ...notices].join("\n")];
    } catch (error) {
      return [t.recall.failed(errorText(error))];
    }
  }
}
