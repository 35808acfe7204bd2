import { Component } from "obsidian";
import type { Client } from "../client/client.js";
import type { DraftTracker } from "../editor/draft-tracker.js";
import { button } from "../ui/controls.js";
import { t } from "../words/index.js";
import type { Results } from "./results.js";
import type { Shown } from "./sections.js";
import { wholeNote } from "./subject.js";

export interface ResultToolsDeps {
  client: Client;
  drafts: DraftTracker;
  gather: (shown: Shown) => Promise<void>;
}

/** The buttons below the results. They stay in view while the results scroll. */
export class ResultTools extends Component {
  private readonly el: HTMLElement;
  private readonly gatherButton: HTMLElement;
  private readonly deepButton: HTMLElement;
  private readonly deepHint: HTMLElement;

  constructor(
    private readonly deps: ResultToolsDeps,
    parent: HTMLElement,
    private readonly results: Results,
  ) {
    super();
    this.el = parent.createDiv("notewell-tools is-hidden");
    this.gatherButton = button(this.el, t.gather.title, () => this.gather());
    this.deepButton = button(this.el, "", () => this.deepen(), "notewell-deep");
    this.deepButton.createSpan({ text: t.deep.title });
    this.deepHint = this.deepButton.createSpan("notewell-deep-hint");
  }

  override onload(): void {
    this.register(this.results.events.on("drawn", () => this.update()));
    this.register(this.deps.client.events.on("statusChanged", () => this.update()));
  }

  gather(): Promise<void> | undefined {
    return this.results.shown && this.deps.gather(this.results.shown);
  }

  private update(): void {
    const { shown, list } = this.results;
    const hasModel = Boolean(this.deps.client.status?.learning.model);
    this.el.toggleClass("is-hidden", !shown || (list.size === 0 && !hasModel));
    this.gatherButton.toggleClass("is-hidden", list.size === 0);
    this.deepButton.toggleClass("is-hidden", !hasModel);
    if (shown && !this.deepButton.hasAttribute("aria-busy")) this.deepHint.setText(t.deep.sends[shown.subject.type]);
  }

  private async deepen(): Promise<void> {
    const { search, shown } = this.results;
    if (!shown) return;
    const { type, file } = shown.subject;
    const draft = type === "note" && this.deps.drafts.openNotes().find((view) => view.file === file);
    this.deepHint.setText(t.deep.working);
    try {
      await search.deepen(draft ? wholeNote(draft) : shown.subject);
      // A notice may say that the model was not asked, or failed.
      if (search.found?.notices.length) this.results.scrollToTop();
    } finally {
      this.deepHint.setText(t.deep.sends[this.results.shown?.subject.type ?? type]);
    }
  }
}
