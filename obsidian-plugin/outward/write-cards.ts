import type { Notice } from "obsidian";
import { formatDateTime } from "../../daemon/core/notes/dates.js";
import type { Output } from "../../daemon/features/api.js";
import type { ReviewDeps } from "../learning/proposal.js";
import { badge, button, linkButton } from "../ui/controls.js";
import { notify } from "../ui/notices.js";
import { errorText } from "../ui/ways.js";
import { t } from "../words/index.js";
import { appendExactly, drawArguments } from "./arguments.js";

export type Write = Output<"tool/approve">;

/** No answer to a write can be undone, so it counts only this long after the last answer or change to the list. */
const PAUSE_MS = 800;

const TONES = {
  queued: "plain",
  done: "good",
  failed: "bad",
  unknown: "warning",
  skipped: "plain",
  declined: "plain",
  expired: "plain",
} as const;

/** Outward writes, each with its exact arguments and a Yes and a No. One that is answered stays, to show its outcome. */
export class WriteCards {
  private writes: Write[] = [];
  /** By id. A failure leaves the write waiting. */
  private readonly answers = new Map<string, "sending" | { outcome: Write } | { failure: string }>();
  private readonly feet = new Map<string, HTMLElement>();
  private pausedAt = -Infinity;
  private notice: Notice | undefined;

  constructor(private readonly deps: ReviewDeps) {}

  get all(): Write[] {
    return this.writes;
  }

  isOpen({ id, state }: Write): boolean {
    const answer = this.answers.get(id);
    return state === "waiting" && answer !== "sending" && !(answer && "outcome" in answer);
  }

  /** Those that are shown keep their places, and new ones follow. */
  update(current: Write[]): void {
    const fresh = new Map(current.map((write) => [write.id, write]));
    const kept = this.writes.flatMap((old) => fresh.get(old.id) ?? (this.isOpen(old) ? [] : old));
    const added = current.filter(({ id }) => !kept.some((each) => each.id === id));
    if (added.length > 0 || kept.length < this.writes.length) this.pause();
    this.writes = [...kept, ...added];
  }

  pause(): void {
    this.pausedAt = performance.now();
  }

  draw(el: HTMLElement, write: Write, answer = (isYes: boolean): unknown => this.answer(write, isYes)): void {
    el.addClass("notewell-proposal", "notewell-write");
    appendExactly(el.createEl("strong"), write.about ?? write.tool);
    const origin = el.createEl("p", "notewell-facts");
    appendExactly(origin, `${t.outward.asks(write.skill, write.tool)} · `);
    linkButton(origin, t.outward.openRun, () => this.deps.drafts.openBeside(write.note));
    drawArguments(el, write.arguments);
    const row = el.createDiv("notewell-row notewell-offers");
    button(row, t.outward.yes, () => answer(true), "mod-cta");
    button(row, t.outward.no, () => answer(false));
    row.createSpan({ text: t.review.lapses(formatDateTime(write.expires)), cls: "notewell-facts notewell-when" });
    this.feet.set(write.id, el.createDiv({ attr: { role: "status" } }));
    this.drawState(write);
  }

  /** Says whether the answer was taken. One that comes too soon renews the pause, so that no run of taps gets through. */
  answer(write: Write, isYes: boolean): boolean {
    if (!this.isOpen(write)) return false;
    const isTooSoon = performance.now() - this.pausedAt < PAUSE_MS;
    this.pause();
    this.notice?.hide();
    if (isTooSoon) this.notice = notify(t.outward.tooSoon);
    else void this.send(write, isYes);
    return !isTooSoon;
  }

  private async send(write: Write, isYes: boolean): Promise<void> {
    const { id, digest } = write;
    const { client } = this.deps;
    this.answers.set(id, "sending");
    this.drawState(write);
    try {
      const outcome = await (isYes ? client.call("tool/approve", { id, digest }) : client.call("tool/decline", { id }));
      this.answers.set(id, outcome.state === "waiting" ? { failure: outcome.message } : { outcome });
      if (!this.feet.get(id)?.isConnected) notify(`${write.tool}: ${outcome.message}`);
    } catch (error) {
      this.answers.set(id, { failure: errorText(error) });
      notify(errorText(error));
    }
    this.drawState(write);
  }

  private drawState(write: Write): void {
    const foot = this.feet.get(write.id);
    if (!foot) return;
    const offers = foot.previousElementSibling as HTMLElement;
    // A hidden button would drop the focus, and with it the keys.
    if (offers.contains(foot.doc.activeElement)) foot.parentElement!.focus({ preventScroll: true });
    offers.toggle(this.isOpen(write));
    foot.empty();
    const answer = this.answers.get(write.id) ?? { outcome: write };
    if (answer === "sending") foot.createEl("p", { text: t.outward.sending, cls: "notewell-muted" });
    else if ("failure" in answer) foot.createEl("p", { text: answer.failure, cls: "notewell-problem" });
    else if (answer.outcome.state !== "waiting") {
      const { state, message } = answer.outcome;
      const row = foot.createDiv("notewell-row notewell-offers notewell-verdict");
      badge(row, t.outward.states[state], TONES[state]);
      row.createSpan({ text: message, cls: "notewell-grow" });
    }
  }
}
