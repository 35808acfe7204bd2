import { Component } from "obsidian";
import type { Client } from "../client/client.js";
import type { DraftTracker } from "../editor/draft-tracker.js";
import type { Preferences } from "../platform/preferences.js";
import { Debouncer } from "../platform/timing.js";
import { type Group, pointsIn } from "./found.js";
import { ownWordsIn } from "./paragraphs.js";
import type { Results } from "./results.js";
import { paragraphOf, wholeNote } from "./subject.js";

const MARK_MS = 120;
const PARAGRAPH_MS = 700;
const REVISE_MS = 1500;

/** Keeps the panel up to date with the cursor, the draft and the vault. It holds still while the user is in the panel. */
export class Following extends Component {
  private hasVaultChanged = false;
  private readonly marking = new Debouncer(MARK_MS, () => this.results.follower.follow(!this.isInUse));
  private readonly paragraph = new Debouncer(PARAGRAPH_MS, () => this.followParagraph());
  private readonly revising = new Debouncer(REVISE_MS, () => this.revise());

  constructor(
    private readonly deps: { client: Client; drafts: DraftTracker; preferences: Preferences },
    private readonly results: Results,
    private readonly searchBox: HTMLInputElement,
  ) {
    super();
  }

  override onload(): void {
    const { client, drafts } = this.deps;
    const { search } = this.results;
    this.register(drafts.events.on("moved", () => this.catchUp()));
    this.register(drafts.events.on("draftChanged", () => this.marking.schedule()));
    // What was typed during a search is searched for after it.
    this.register(search.events.on("loading", () => this.revising.schedule()));
    this.register(client.events.on("indexChanged", () => search.refresh(({ isJudged }) => isJudged)));
    this.register(client.events.on("filesChanged", (paths) => this.filesChanged(paths)));
    this.register(() => this.cancel());
  }

  catchUp(): void {
    for (const waiting of [this.marking, this.paragraph, this.revising]) waiting.schedule();
  }

  cancel(): void {
    this.hasVaultChanged = false;
    for (const waiting of [this.marking, this.paragraph, this.revising]) waiting.cancel();
  }

  /** A draft's points follow the cursor by themselves, so they give way to the paragraph only when the user asks. */
  followParagraph(isAsked = false): void {
    const { drafts, preferences } = this.deps;
    const draft = preferences.values.follow && this.maySearch && drafts.draft();
    if (!draft) return;
    const { subject: shown, found, isBusy } = this.results.search;
    const mayHavePoints = isBusy || (found !== undefined && pointsIn(found).length > 0);
    if (!isAsked && shown?.type === "note" && shown.file === draft.file && mayHavePoints) return;
    const subject = paragraphOf(draft);
    if (subject.text === "" || (subject.text === shown?.text && subject.file === shown.file)) return;
    this.searchBox.value = "";
    void this.results.ask(subject);
  }

  private get isInUse(): boolean {
    return this.searchBox.doc.activeElement === this.searchBox || this.results.listInView.hasFocus;
  }

  private get maySearch(): boolean {
    return !this.deps.drafts.isConverting && !this.isInUse && this.searchBox.isShown();
  }

  private filesChanged(paths: ReadonlySet<string>): void {
    const { search } = this.results;
    const isUntouched = ({ results }: Group) => !results.some(({ path }) => paths.has(path));
    if (search.found?.groups.every(isUntouched) === false) void search.refresh(isUntouched);
    else if ([...paths].some((path) => path !== search.subject?.file?.path)) this.hasVaultChanged = true;
  }

  /** Searches again once the draft says something new, or another note may have something for a bare point. */
  private revise(): void {
    const { search } = this.results;
    const [draft, found] = [this.deps.drafts.draft(), search.found];
    if (!draft || found?.subject.type !== "note" || found.subject.file !== draft.file || !this.maySearch) return;
    const subject = wholeNote(draft);
    const mayFillGap = this.hasVaultChanged && pointsIn(found).some(({ match }) => match === "none");
    if (!mayFillGap && ownWordsIn(subject.text) === ownWordsIn(found.subject.text)) return;
    this.hasVaultChanged = false;
    void search.revise(subject, () => !this.isInUse);
  }
}
