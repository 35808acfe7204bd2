import { createNanoEvents } from "nanoevents";
import { Component } from "obsidian";
import type { RecallResult } from "../../daemon/core/recall/schemas.js";
import { excerpt } from "../../daemon/core/text/script.js";
import { type Action, explain, linkButton, showFailure, showState } from "../ui/controls.js";
import { errorText } from "../ui/ways.js";
import { t } from "../words/index.js";
import { CardList } from "./card-list.js";
import type { FilterBar } from "./filter-bar.js";
import { Forgotten, type ForgottenDeps } from "./forgotten.js";
import type { Found } from "./found.js";
import { ownerOf, PanelSearch, type PanelSearchDeps } from "./panel-search.js";
import { titleOf } from "./passage.js";
import { PointFollower, reveal } from "./point-follower.js";
import type { PointHeading } from "./point-heading.js";
import { rowsOf, type Section, sectionsOf, type Shown } from "./sections.js";
import type { Subject } from "./subject.js";

type ResultsDeps = PanelSearchDeps & ForgottenDeps;

export type CreateResults = (el: HTMLElement, filters: FilterBar, start: Action) => Results;

/** This many rows fill the panel, so they are shown before the rest of a draft's passages are rendered. */
const FIRST_ROWS = 8;

/** The panel's body, which lists what was found, under the draft's points if it has several. */
export class Results extends Component {
  readonly search: PanelSearch;
  readonly follower: PointFollower;
  readonly list: CardList;
  readonly events = createNanoEvents<{ drawn: () => unknown }>();
  shown: Shown | undefined;
  /** Present until the first search. */
  forgotten: Forgotten | undefined;
  private readonly heading: HTMLElement;
  private readonly target: HTMLElement;
  private readonly notices: HTMLElement;
  private readonly state: HTMLElement;
  private readonly foot: HTMLElement;
  private isNewSubject = false;

  constructor(
    private readonly deps: ResultsDeps,
    private readonly el: HTMLElement,
    private readonly filters: FilterBar,
    private readonly start: Action,
  ) {
    super();
    this.search = new PanelSearch(deps, filters);
    this.follower = new PointFollower(deps.drafts);
    this.heading = el.createDiv("notewell-subject");
    this.target = el.createDiv("notewell-notices");
    this.notices = el.createDiv("notewell-notices");
    this.state = el.createDiv();
    this.forgotten = this.addChild(new Forgotten(deps, el));
    const dismiss = (passage: RecallResult) => this.shown && deps.dismissals.add(ownerOf(this.shown.subject), passage);
    this.list = this.addChild(deps.createCardList(el, dismiss));
    this.foot = el.createDiv("notewell-row notewell-results-foot");
    showState(this.state, { icon: "library", text: t.recall.intro, action: [t.commands.recall, start] });
    this.register(deps.drafts.events.on("draftChanged", () => this.drawTarget()));
    this.register(
      deps.dismissals.events.on("changed", () => this.drawAndRefill((each) => each.dismissed > 0 && each.spare < 0)),
    );
    this.search.events.on("found", () => this.draw());
    this.search.events.on("failed", (error) => this.drawFailure(error));
    this.search.events.on("loading", (isLoading) => {
      // The old cards stay until the new ones are ready.
      el.toggleClass("is-loading", isLoading);
      if (isLoading && !this.shown) showState(this.state, { icon: "loader", text: t.recall.searching });
    });
  }

  ask(subject: Subject): Promise<void> {
    if (this.forgotten) this.removeChild(this.forgotten);
    this.forgotten = undefined;
    this.isNewSubject = true;
    return this.search.ask(subject);
  }

  /** True until the cards are those of the latest subject. */
  get isLoading(): boolean {
    return this.search.isBusy || this.isNewSubject;
  }

  /** The list that the keys work on. */
  get listInView(): CardList {
    return this.forgotten?.list ?? this.list;
  }

  scrollToTop(): void {
    this.el.scrollTop = 0;
  }

  private async draw(): Promise<void> {
    const { found, subject } = this.search;
    if (!found || found.subject !== subject) return;
    const sections = sectionsOf(found, this.isNewSubject ? [] : (this.shown?.sections ?? []), {
      results: this.deps.preferences.values.results,
      isDismissed: (result) => this.deps.dismissals.has(ownerOf(subject), result),
      actions: { goTo: (heading) => this.follower.goTo(heading), showMore: (heading) => this.showMore(heading) },
    });
    const alongside = () => {
      sections.forEach(({ group, heading, shown }, at) => heading.update(group, at, shown.length));
      this.shown = { subject, sections };
      this.drawAround(found, sections);
    };
    const rows = rowsOf(sections);
    const first = this.isNewSubject && sections.length > 1 ? rows.slice(0, FIRST_ROWS) : rows;
    if (!(await this.list.show(first, () => this.search.subject === subject, alongside))) return;
    if (this.isNewSubject) this.scrollToTop();
    this.follower.watch({ subject, sections });
    this.follower.follow(!this.isNewSubject && !this.list.hasFocus);
    this.isNewSubject = false;
    this.events.emit("drawn");
    if (first.length < rows.length) await this.draw();
  }

  private showMore(heading: PointHeading): Promise<void> {
    heading.pages++;
    return this.drawAndRefill((section) => section.heading === heading && section.spare <= 0);
  }

  /** Searches further if a section has run out of spare results. */
  private async drawAndRefill(isSpent: (section: Section) => boolean): Promise<void> {
    await this.draw();
    const isShort = this.shown?.sections.some((section) => isSpent(section) && !section.group.isJudged);
    if (isShort && !this.search.isBusy) await this.search.widen();
  }

  private drawAround({ subject, notices }: Found, sections: Section[]): void {
    for (const part of [this.heading, this.notices, this.state, this.foot]) part.empty();
    this.heading.createSpan({ text: t.recall.subjects[subject.type], cls: "notewell-muted" });
    this.heading.createSpan({
      text: subject.type === "note" ? titleOf(subject.file!.path) : excerpt(subject.text, 120),
    });
    if (sections.length > 1) this.drawCoverage(sections.slice(0, -1));
    for (const text of notices) explain(this.notices.createEl("p"), text);
    const hidden = sections.reduce((sum, { dismissed }) => sum + dismissed, 0);
    const isEmpty = this.list.size === 0;
    if (isEmpty && (sections.length === 1 || this.filters.isNarrowing)) this.drawNothing(subject, hidden > 0);
    if (hidden > 0) {
      linkButton(this.foot, t.recall.restore(hidden), () => this.deps.dismissals.restore(ownerOf(subject)));
    }
    if (!isEmpty) this.foot.createDiv({ text: t.recall.keys, cls: "notewell-keys" });
    this.drawTarget();
  }

  private drawCoverage(points: Section[]): void {
    const bare = points.filter(({ group, shown }) => group.point?.match === "none" && shown.length === 0);
    const line = this.notices.createEl("p", { text: t.points.count(points.length), cls: "notewell-coverage" });
    if (bare.length === 0) return;
    line.appendText(" · ");
    let clicks = 0;
    linkButton(line, t.points.bare(bare.length), () => reveal(bare[clicks++ % bare.length]!.heading));
  }

  private async drawFailure(error: unknown): Promise<void> {
    if (!(await this.list.show([], () => !this.search.found))) return;
    this.shown = undefined;
    for (const part of [this.heading, this.notices, this.foot]) part.empty();
    const text = t.recall.failed(errorText(error));
    showFailure(this.state, error, () => this.search.refresh(), text);
    this.events.emit("drawn");
  }

  /** Tells the user where insertions now go, if the draft is no longer the note that these results are for. */
  private drawTarget(): void {
    const file = this.deps.drafts.draft()?.file;
    this.target.empty();
    if (file && this.list.size > 0 && file !== this.shown?.subject.file) {
      this.target.createEl("p", { text: t.recall.target(titleOf(file.path)), cls: "notewell-target" });
    }
  }

  private drawNothing({ type }: Subject, isDismissed: boolean): void {
    const icon = "search-x";
    if (isDismissed) showState(this.state, { icon, text: t.recall.allDismissed });
    else if (this.filters.isNarrowing) {
      showState(this.state, {
        icon,
        text: t.recall.nothingFiltered,
        action: [t.filters.clear, () => this.filters.clear()],
      });
    } else if (type === "note") showState(this.state, { icon, text: t.recall.nothingForNote });
    else showState(this.state, { icon, text: t.recall.nothing, action: [t.commands.recall, this.start] });
  }
}
