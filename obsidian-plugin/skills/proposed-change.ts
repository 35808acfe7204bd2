import type { Rendered } from "../../daemon/core/i18n.js";
import type { Verdict } from "../../daemon/core/schemas.js";
import { drawProposal, type ReviewDeps, sendAnswer } from "../learning/proposal.js";
import { badge, linkButton } from "../ui/controls.js";
import { errorText } from "../ui/ways.js";
import { t } from "../words/index.js";

const TONES = {
  committed: "good",
  review: "accent",
  waiting: "warning",
  refused: "bad",
  undone: "plain",
  rejected: "plain",
  decided: "plain",
} as const;

/**
 * One change that a model's answer led to. It outlives the dialog, so it remembers what the user did about the change.
 */
export class ProposedChange {
  state: keyof typeof TONES;
  private change: string | undefined;

  constructor(
    private readonly deps: ReviewDeps,
    private readonly verdict: Rendered<Verdict>,
    private readonly changed: () => void,
  ) {
    [this.state, this.change] = [verdict.state, verdict.change];
  }

  async draw(el: HTMLElement): Promise<void> {
    const { deps, state, change, verdict } = this;
    // The focus goes to the row and not to its next button, so that a second Enter cannot undo what the first accepted.
    const hadFocus = el.contains(el.doc.activeElement);
    el.empty();
    el.tabIndex = -1;
    if (hadFocus) el.focus();
    const row = el.createDiv("notewell-row notewell-verdict");
    badge(row, t.run.verdicts[state], TONES[state]);
    const about = [t.commitText(verdict.summary), state === "refused" ? (verdict.reason ?? "") : ""].filter(Boolean);
    const summary = row.createSpan({ text: about.join(": "), cls: "notewell-grow" });
    summary.toggleClass("notewell-struck", state === "undone" || state === "rejected");
    if (state === "committed" && change) {
      linkButton(row, t.common.undo, async () => {
        const reply = await deps.client.call("undo", { id: change });
        await this.setState(el, reply.state === "waiting" ? "waiting" : "undone");
      });
    }
    if (state === "review") {
      await this.drawReview(el).catch((error: unknown) => summary.appendText(` ${errorText(error)}`));
    }
  }

  private async drawReview(el: HTMLElement): Promise<void> {
    const { proposals } = await this.deps.client.call("review", {});
    const proposal = proposals.find(({ id }) => id === this.change);
    if (!proposal) return this.setState(el, "decided");
    el.empty();
    let isAnswered = false;
    drawProposal(el.createDiv("notewell-box"), this.deps.drafts, proposal, async (isAccepted) => {
      if (isAnswered) return;
      isAnswered = true;
      const reply = await sendAnswer(this.deps.client, proposal, isAccepted).catch(async (error: unknown) => {
        await this.draw(el);
        throw error;
      });
      this.change = reply.change;
      await this.setState(el, reply.state === "waiting" ? "waiting" : isAccepted ? "committed" : "rejected");
    });
  }

  private setState(el: HTMLElement, state: ProposedChange["state"]): Promise<void> {
    this.state = state;
    this.changed();
    return this.draw(el);
  }
}
