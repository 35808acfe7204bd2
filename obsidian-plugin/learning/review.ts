import { type Notice, Platform } from "obsidian";
import type { Output } from "../../daemon/features/api.js";
import { isComposingKey } from "../editor/input-method.js";
import { attempt, button, DOUBLE_TAP_MS, linkButton, showState } from "../ui/controls.js";
import { notify, notifyOfChange } from "../ui/notices.js";
import type { Page } from "../ui/page-loader.js";
import { t } from "../words/index.js";
import { drawProposal, type Proposal, type ReviewDeps, sendAnswer } from "./proposal.js";

/** How many of a group are drawn at first. One answer for a group applies only to those that are drawn. */
const BATCH = 10;

/** The proposals by project and kind. One is marked, and the keys answer for it. */
export class ReviewPage implements Page<Output<"review">> {
  private el!: HTMLElement;
  private proposals: Proposal[] = [];
  private cards = new Map<Proposal, HTMLElement>();
  private markedId: string | undefined;
  private readonly limits = new Map<string, number>();
  /** An answered proposal goes at once, so that the next key need not wait for the commit. */
  private readonly answered = new Set<string>();
  private sending: Promise<unknown> = Promise.resolve();
  private answeredAt = -Infinity;
  private notice: Notice | undefined;
  private refresh = () => Promise.resolve();

  constructor(private readonly deps: ReviewDeps) {}

  fetch(): Promise<Output<"review">> {
    return this.sending.then(() => this.deps.client.call("review", {}));
  }

  readonly draw: Page<Output<"review">>["draw"] = (el, { proposals }, { owner, refresh }) => {
    [this.el, this.proposals, this.refresh] = [el, proposals, refresh];
    // The tabs have the focus when the page opens, so keys are heard above both.
    owner.registerDomEvent(el.parentElement!, "keydown", (event) => this.pressed(event));
    this.redraw();
  };

  private redraw(): void {
    const { el } = this;
    const hadFocus = el.contains(el.doc.activeElement);
    const waiting = this.proposals.filter(({ id }) => !this.answered.has(id));
    el.empty();
    this.cards = new Map();
    if (waiting.length === 0) showState(el, { icon: "circle-check", text: t.review.empty });
    else if (!Platform.isMobile) el.createEl("p", { text: t.review.keys, cls: "notewell-keys" });
    for (const name of new Set(waiting.map(({ group }) => group))) {
      this.drawGroup(waiting.filter(({ group }) => group === name));
    }
    this.mark(this.marked() ?? [...this.cards.keys()][0]);
    if (hadFocus) el.focus({ preventScroll: true });
  }

  private drawGroup(all: Proposal[]): void {
    const { group, kind, project } = all[0]!;
    const shown = all.slice(0, this.limits.get(group) ?? BATCH);
    const section = this.el.createEl("section");
    const head = section.createDiv("notewell-row notewell-group");
    const title = head.createEl("h3", { text: t.review.group(t.review.kinds[kind], project), cls: "notewell-grow" });
    title.createSpan({ text: ` ${all.length}`, cls: "notewell-muted" });
    if (shown.length > 1 && kind === "memory") {
      const both = head.createDiv("notewell-row");
      button(both, t.review.acceptAll(shown.length), () => this.answer(shown, true));
      button(both, t.review.rejectAll(shown.length), () => this.answer(shown, false));
    }
    for (const proposal of shown) {
      const card = section.createDiv("notewell-box");
      this.cards.set(proposal, card);
      card.addEventListener("pointerdown", () => this.mark(proposal));
      card.addEventListener("focusin", () => this.mark(proposal));
      drawProposal(card, this.deps.drafts, proposal, (isAccepted) => this.answer([proposal], isAccepted));
    }
    if (shown.length === all.length) return;
    linkButton(section, t.common.showRest(all.length - shown.length), () => {
      this.limits.set(group, shown.length + BATCH);
      this.markedId = all[shown.length]!.id;
      this.redraw();
    });
  }

  private marked(): Proposal | undefined {
    return [...this.cards.keys()].find(({ id }) => id === this.markedId);
  }

  private mark(marked: Proposal | undefined): void {
    this.markedId = marked?.id;
    for (const [proposal, card] of this.cards) card.setAttribute("aria-current", String(proposal === marked));
  }

  private pressed(event: KeyboardEvent): void {
    const [marked, drawn] = [this.marked(), [...this.cards.keys()]];
    if (!marked || event.ctrlKey || event.metaKey || event.altKey || isComposingKey(event)) return;
    const key = event.key.toLowerCase();
    const step = { arrowdown: 1, s: 1, arrowup: -1 }[key];
    const isForGroup = ["a", "d"].includes(key) && marked.kind === "memory";
    if (!step && !isForGroup && !["y", "n"].includes(key)) return;
    event.preventDefault();
    const [card, view] = [this.cards.get(marked)!, this.el.closest(".view-content")!];
    const [box, frame] = [card.getBoundingClientRect(), view.getBoundingClientRect()];
    // A key that is held down, or pressed after scrolling away, must not answer for what the user has not seen.
    const isSeen = !event.repeat && box.bottom > frame.top && box.top < frame.bottom;
    if (step) this.mark(drawn[drawn.indexOf(marked) + step] ?? marked);
    else if (isSeen) {
      const rest = drawn.slice(drawn.indexOf(marked)).filter(({ group }) => group === marked.group);
      const chosen = isForGroup ? rest : [marked];
      this.answer(chosen, key === "y" || key === "a");
    }
    this.cards.get(this.marked()!)?.scrollIntoView({ block: "nearest" });
  }

  private answer(given: Proposal[], isAccepted: boolean): void {
    const chosen = given.filter(({ problem }) => !isAccepted || !problem);
    // The next card takes the place of this one at once, where the second half of a double tap would land on it.
    if (chosen.length === 0 || (Platform.isMobile && performance.now() - this.answeredAt < DOUBLE_TAP_MS)) return;
    this.answeredAt = performance.now();
    for (const { id } of chosen) this.answered.add(id);
    const following = this.proposals.slice(this.proposals.indexOf(chosen[0]!));
    this.markedId = following.find(({ id }) => !this.answered.has(id))?.id;
    this.redraw();
    this.sending = this.sending.then(() => this.send(chosen, isAccepted));
    void this.refresh().then(() => this.settle(chosen));
  }

  private async send(chosen: Proposal[], isAccepted: boolean): Promise<void> {
    const { client } = this.deps;
    let done = 0;
    for (const proposal of chosen) {
      await attempt(async () => {
        const reply = await sendAnswer(client, proposal, isAccepted);
        this.proposals = this.proposals.filter(({ id }) => id !== proposal.id);
        this.notice?.hide();
        this.notice =
          chosen.length === 1 || reply.state !== "committed"
            ? notifyOfChange(client, reply, isAccepted ? t.review.accepted : t.review.rejected)
            : notify((isAccepted ? t.review.acceptedMany : t.review.rejectedMany)(++done));
      });
    }
  }

  /** Shows again any whose answer failed, and lets the others come back if their answer is undone. */
  private settle(chosen: Proposal[]): void {
    for (const { id } of chosen) this.answered.delete(id);
    const isBack = chosen.some(({ id }) => this.proposals.some((each) => each.id === id));
    if (isBack && this.el.querySelector("section, .mod-circle-check")) this.redraw();
  }
}
