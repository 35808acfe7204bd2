import { type App, Component } from "obsidian";
import { readingLength } from "../../daemon/core/text/script.js";
import { DraftTracker, type Gesture } from "../editor/draft-tracker.js";
import { attempt, badge, iconButton, linkButton } from "../ui/controls.js";
import { renderInert } from "../ui/markdown.js";
import { t } from "../words/index.js";
import { Citations } from "./citations.js";
import { type CitationForm, isAllComment } from "./cite.js";
import { startDrag } from "./drag.js";
import { isPdf, type Passage, placeOf } from "./passage.js";
import { SourceLabels } from "./source-labels.js";

export interface CardDeps {
  app: App;
  drafts: DraftTracker;
  citations: Citations;
  sourceLabels: SourceLabels;
}

export type Dismiss = (passage: Passage) => unknown;

const FOLDED = { length: 420, lines: 8 };

/**
 * Shows one result. A card is reused while its passage stays in the results, so following the cursor does not flicker.
 */
export class Card extends Component {
  readonly el = createDiv({ cls: "notewell-card", attr: { role: "listitem", tabindex: -1, draggable: "true" } });
  private readonly title: HTMLElement;
  private readonly facts: HTMLElement;
  private readonly body: HTMLElement;
  private readonly why: HTMLElement;
  private foldButton: HTMLElement | undefined;

  constructor(
    private readonly deps: CardDeps,
    private passage: Passage,
    private readonly dismiss?: Dismiss,
  ) {
    super();
    const { el } = this;
    this.title = linkButton(el, "", (event) => this.open(event));
    this.title.addClass("notewell-card-title");
    this.title.draggable = true;
    this.body = el.createDiv("notewell-card-body");
    this.why = el.createDiv("notewell-why");
    const foot = el.createDiv("notewell-card-foot");
    this.facts = foot.createDiv("notewell-row notewell-facts notewell-grow");
    const actions = foot.createDiv("notewell-actions");
    iconButton(actions, "link", t.recall.insertLink, () => this.insert("link"));
    iconButton(actions, "quote", t.recall.insertQuote, () => this.insert("quote"));
    if (dismiss) iconButton(actions, "x", t.recall.dismiss, () => dismiss(this.passage));

    el.addEventListener("dragstart", (event) =>
      startDrag(deps.citations, event, this.passage, this.title.contains(event.targetNode) ? "link" : "quote"),
    );
    el.addEventListener("keydown", (event) => this.handleKey(event));
    this.body.addEventListener("click", (event) => {
      if (!(event.target as Element).closest("a")) void attempt(() => this.open(event));
    });
  }

  async render(): Promise<void> {
    const { markdown, path, text, file } = this.passage;
    if (isPdf(file)) for (const paragraph of text.split(/\n\s*\n/)) this.body.createEl("p", { text: paragraph });
    else if (isAllComment(this.passage)) {
      badge(this.body, t.recall.comment);
      this.body.createEl("p", { text, cls: "notewell-literal notewell-muted" });
    } else if (markdown.trim() === "") this.body.createEl("p", { text: t.recall.emptyNote, cls: "notewell-muted" });
    else await renderInert(this.deps.app, this.deps.drafts, this.body, { text: markdown, path }, this);
    const lines = isPdf(file) ? this.body.childElementCount : markdown.split("\n").length;
    if (readingLength(this.body.textContent) <= FOLDED.length && lines <= FOLDED.lines) return;
    this.body.addClass("is-folded");
    this.foldButton = linkButton(this.el, t.common.showMore, () => this.toggleFold());
    this.foldButton.addClass("notewell-unfolder");
    this.body.after(this.foldButton);
  }

  /** Refreshes the labels, because the passage may have moved or may now match for another reason. */
  update(passage: Passage): void {
    this.passage = passage;
    for (const part of [this.title, this.facts]) part.empty();
    this.deps.sourceLabels.draw(passage, this.title, this.facts);
    this.why.setText(passage.why.map(({ detail }) => detail).join(" · "));
  }

  private open(gesture: Gesture): Promise<void> {
    return this.deps.drafts.openBeside(this.passage.path, placeOf(this.passage), gesture);
  }

  private insert(form: CitationForm): Promise<void> {
    return this.deps.citations.insert(this.passage, form);
  }

  private toggleFold(): void {
    this.foldButton?.setText(this.body.classList.toggle("is-folded") ? t.common.showMore : t.common.showLess);
  }

  private handleKey(event: KeyboardEvent): void {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    const isOnCard = event.target === this.el;
    // An input method or another layout may report a key as something other than its letter.
    const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
    let action: (() => unknown) | undefined;
    if (event.key === "Enter" && isOnCard) action = () => this.open(event);
    else if (!isPlain) return;
    else if (event.key === " " && isOnCard) action = () => this.foldButton && this.toggleFold();
    else if (letter === "L") action = () => this.insert("link");
    else if (letter === "Q") action = () => this.insert("quote");
    else if (letter === "X" || event.key === "Delete") action = () => this.dismiss?.(this.passage);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) void attempt(action);
  }
}
