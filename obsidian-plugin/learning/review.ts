import { Platform } from "obsidian";
import type { Output } from "../../daemon/features/api.js";
import { isComposingKey } from "../editor/input-method.js";
import { type Write, WriteCards } from "../outward/write-cards.js";
import { attempt, button, DOUBLE_TAP_MS, linkButton, showState } from "../ui/controls.js";
import type { Page } from "../ui/page-loader.js";
import { errorText } from "../ui/ways.js";
import { t } from "../words/index.js";
import { Answers } from "./answers.js";
import { drawFinding, drawFindings } from "./findings-section.js";
import { type Finding, Findings, type FindingsDeps } from "./findings.js";
import { drawProposal, type Proposal, type ReviewDeps } from "./proposal.js";

/** How many of a group are drawn at first. One answer for a group applies only to those that are drawn. */
const BATCH = 10;

type Item = Write | Proposal | Finding;
const isWrite = (item: Item): item is Write => "digest" in item;
const isFinding = (item: Item): item is Finding => "fix" in item;
const isProposal = (item: Item): item is Proposal => !isWrite(item) && !isFinding(item);
const isMemory = (item: Item | undefined): item is Proposal => !!item && isProposal(item) && item.kind === "memory";

type Waiting = Output<"review"> & Output<"tool/waiting"> & { writesProblem?: string };

/** Outward writes, proposals by project and kind, and then findings. One is marked, and the keys answer for it. */
export class ReviewPage implements Page<Waiting> {
  private el!: HTMLElement;
  /** Absent while the page shows a failure instead. */
  private parts: Record<"top" | "writes" | "proposals" | "findings", HTMLElement> | undefined;
  private proposals: Proposal[] = [];
  private readonly writes: WriteCards;
  private readonly findings: Findings;
  private readonly answers: Answers;
  private readonly cards = new Map<Item, HTMLElement>();
  private markedId: string | undefined;
  private readonly limits = new Map<string, number>();
  /** An answered proposal goes at once, so that the next key need not wait for the commit. */
  private readonly answered = new Set<string>();
  private answeredAt = -Infinity;
  private refresh = () => Promise.resolve();

  constructor(private readonly deps: ReviewDeps & FindingsDeps) {
    this.writes = new WriteCards(deps);
    this.findings = new Findings(deps);
    this.answers = new Answers(deps, this.findings);
  }

  async fetch(): Promise<Waiting> {
    const { client } = this.deps;
    await this.answers.proposalsSent;
    const [review, writes] = await Promise.all([
      client.call("review", {}),
      client.call("tool/waiting", {}).catch((error: unknown) => ({ writes: [], writesProblem: errorText(error) })),
    ]);
    return { ...review, ...writes };
  }

  readonly draw: Page<Waiting>["draw"] = (el, { proposals, writes, writesProblem }, { owner, refresh }) => {
    [this.el, this.proposals, this.refresh] = [el, proposals, refresh];
    this.writes.update(writes);
    if (writesProblem) el.createEl("p", { text: t.outward.unlisted(writesProblem), cls: "notewell-problem" });
    const section = () => el.createEl("section");
    this.parts = { top: el.createDiv(), writes: section(), proposals: el.createDiv(), findings: section() };
    owner.register(this.deps.client.events.on("writesChanged", refresh));
    owner.register(() => (this.parts = undefined));
    // The tabs have the focus when the page opens, so keys are heard above both.
    owner.registerDomEvent(el.parentElement!, "keydown", (event) => this.pressed(event));
    // Findings are asked for only now, so that the engine is never busy with them while the proposals are awaited.
    this.findings.start();
    owner.register(this.findings.events.on("changed", () => this.redraw("findings")));
    this.redraw();
  };

  /** Findings arrive at any moment, and must not replace a proposal's button under the user's hand. */
  private redraw(what: "all" | "findings" = "all"): void {
    const { el, parts, findings } = this;
    if (!parts) return;
    const hadFocus = el.contains(el.doc.activeElement);
    const place = this.drawn().findIndex(({ id }) => id === this.markedId);
    for (const item of this.cards.keys()) if (what === "all" || isFinding(item)) this.cards.delete(item);
    if (what === "all") {
      this.drawWrites(parts.writes);
      const waiting = this.waiting();
      parts.proposals.empty();
      for (const name of new Set(waiting.map(({ group }) => group))) {
        this.drawGroup(
          parts.proposals.createEl("section"),
          waiting.filter(({ group }) => group === name),
        );
      }
    }
    parts.findings.empty();
    drawFindings(parts.findings, findings, (finding) => {
      const answer = (isAccepted: boolean) => this.answer([finding], isAccepted);
      drawFinding(this.addCard(parts.findings, finding), this.deps.drafts, finding, answer);
    });
    this.drawTop(parts.top);
    const marked = this.marked() ?? this.drawn()[Math.max(0, place)] ?? this.drawn().at(-1);
    if (marked?.id !== this.markedId) this.writes.pause();
    this.mark(marked);
    if (hadFocus && !el.contains(el.doc.activeElement)) (this.cards.get(marked!) ?? el).focus({ preventScroll: true });
  }

  private drawTop(el: HTMLElement): void {
    const { isLoading, error, more } = this.findings;
    el.empty();
    if (this.cards.size > 0) {
      const keys = [t.review.keys];
      if (this.drawn().some(isMemory)) keys.push(t.review.groupKeys);
      if (!Platform.isMobile) el.createEl("p", { text: keys.join(" · "), cls: "notewell-keys" });
    } else if (isLoading || error || more > 0) el.createEl("p", { text: t.review.noProposals, cls: "notewell-muted" });
    else showState(el, { icon: "circle-check", text: t.review.empty });
  }

  private drawWrites(section: HTMLElement): void {
    const { writes } = this;
    section.empty();
    if (writes.all.length === 0) return;
    section.createDiv("notewell-row notewell-group").createEl("h3", { text: t.outward.title });
    section.createEl("p", { text: t.outward.cannotUndo, cls: "notewell-muted" });
    for (const write of writes.all) {
      writes.draw(this.addCard(section, write), write, (isYes) => this.answerWrite(write, isYes));
    }
  }

  private drawGroup(section: HTMLElement, all: Proposal[]): void {
    const { group, kind, project } = all[0]!;
    const shown = all.slice(0, this.limits.get(group) ?? BATCH);
    const head = section.createDiv("notewell-row notewell-group");
    const title = head.createEl("h3", { text: t.review.group(t.review.kinds[kind], project), cls: "notewell-grow" });
    title.createSpan({ text: ` ${all.length}`, cls: "notewell-muted" });
    if (shown.length > 1 && kind === "memory") {
      const both = head.createDiv("notewell-row");
      button(both, t.review.acceptAll(shown.length), () => this.answer(shown, true));
      button(both, t.review.rejectAll(shown.length), () => this.answer(shown, false));
    }
    for (const proposal of shown) {
      const answer = (isAccepted: boolean) => this.answer([proposal], isAccepted);
      drawProposal(this.addCard(section, proposal), this.deps.drafts, proposal, answer);
    }
    if (shown.length === all.length) return;
    linkButton(section, t.common.showRest(all.length - shown.length), () => {
      this.limits.set(group, shown.length + BATCH);
      this.markedId = all[shown.length]!.id;
      this.redraw();
    });
  }

  private addCard(section: HTMLElement, item: Item): HTMLElement {
    const card = section.createDiv({ cls: "notewell-box", attr: { tabindex: -1 } });
    this.cards.set(item, card);
    card.addEventListener("pointerdown", () => this.mark(item));
    card.addEventListener("focusin", () => this.mark(item));
    return card;
  }

  private waiting(): Proposal[] {
    return this.proposals.filter(({ id }) => !this.answered.has(id));
  }

  private drawn(): Item[] {
    return [...this.cards.keys()];
  }

  private marked(): Item | undefined {
    return this.drawn().find(({ id }) => id === this.markedId);
  }

  private mark(marked: Item | undefined): void {
    this.markedId = marked?.id;
    for (const [item, card] of this.cards) card.setAttribute("aria-current", String(item === marked));
  }

  private pressed(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || isComposingKey(event)) return;
    const [marked, drawn, key] = [this.marked(), this.drawn(), event.key.toLowerCase()];
    if (key === "u" && !event.repeat) return this.answers.undo();
    const step = { arrowdown: 1, s: 1, arrowup: -1 }[key];
    const isForGroup = ["a", "d"].includes(key) && isMemory(marked);
    if (!marked || (!step && !isForGroup && !["y", "n", "o"].includes(key))) return;
    event.preventDefault();
    const [card, view] = [this.cards.get(marked)!, this.el.closest(".view-content")!];
    const [box, frame] = [card.getBoundingClientRect(), view.getBoundingClientRect()];
    // A key that is held down, or pressed after scrolling away, must not answer for what the user has not seen.
    const isSeen = !event.repeat && box.bottom > frame.top && box.top < frame.bottom;
    if (step) {
      const next = drawn[drawn.indexOf(marked) + step] ?? marked;
      this.mark(next);
      this.cards.get(next)!.focus({ preventScroll: true });
    } else if (isSeen && key === "o") this.open(marked);
    else if (isSeen && isWrite(marked)) this.answerWrite(marked, key === "y");
    else if (isSeen && !isWrite(marked)) {
      const rest = drawn.slice(drawn.indexOf(marked)).filter(isProposal);
      const chosen = isForGroup ? rest.filter(({ group }) => group === marked.group) : [marked];
      this.answer(chosen, key === "y" || key === "a");
    }
    this.cards.get(this.marked()!)?.scrollIntoView({ block: "nearest" });
  }

  /** Opens a write's run, a finding's first note, or a proposal's first evidence. */
  private open(item: Item): void {
    if (isWrite(item)) return void attempt(() => this.deps.drafts.openBeside(item.note));
    const { path, block } = isFinding(item) ? { path: item.paths[0], block: undefined } : { ...item.evidence[0] };
    if (path) void attempt(() => this.deps.drafts.openBeside(path, block ? { subpath: `#^${block}` } : {}));
  }

  private answerWrite(write: Write, isYes: boolean): void {
    if (!this.writes.answer(write, isYes)) return;
    this.answers.forgetUndo();
    const drawn = this.drawn();
    this.mark(drawn.slice(drawn.indexOf(write)).find((item) => !isWrite(item) || this.writes.isOpen(item)) ?? write);
  }

  private answer(given: (Proposal | Finding)[], isAccepted: boolean): void {
    // The mark may move to a write, which the next tap of the same key must not answer.
    this.writes.pause();
    const chosen = given.filter((item) => !isAccepted || isFinding(item) || !item.problem);
    // The next card takes the place of this one at once, where the second half of a double tap would land on it.
    if (chosen.length === 0 || (Platform.isMobile && performance.now() - this.answeredAt < DOUBLE_TAP_MS)) return;
    this.answeredAt = performance.now();
    const all = [...this.waiting(), ...this.findings.waiting];
    const isLeft = (item: Item) => (isWrite(item) ? this.writes.isOpen(item) : !chosen.includes(item));
    this.markedId = (all.slice(all.indexOf(chosen[0]!)).find(isLeft) ?? this.drawn().findLast(isLeft))?.id;
    for (const finding of chosen.filter(isFinding)) {
      this.findings.hide(finding);
      this.answers.toFinding(finding, isAccepted, () => isAccepted || (this.markedId = finding.id));
    }
    const proposals = chosen.filter(isProposal);
    for (const { id } of proposals) this.answered.add(id);
    this.redraw();
    if (proposals.length === 0) return;
    this.answers.toProposals(proposals, isAccepted, (sent) => {
      this.proposals = this.proposals.filter(({ id }) => id !== sent.id);
    });
    void this.refresh().then(() => this.settle(proposals));
  }

  /** Shows again any whose answer failed, and lets the others come back if their answer is undone. */
  private settle(chosen: Proposal[]): void {
    for (const { id } of chosen) this.answered.delete(id);
    if (chosen.some(({ id }) => this.proposals.some((each) => each.id === id))) this.redraw();
  }
}
