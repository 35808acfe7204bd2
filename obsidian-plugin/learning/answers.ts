import type { Notice } from "obsidian";
import type { Output } from "../../daemon/features/api.js";
import { attempt } from "../ui/controls.js";
import { notify, notifyOfChange, undoAction } from "../ui/notices.js";
import { t } from "../words/index.js";
import type { Finding, Findings, FindingsDeps } from "./findings.js";
import { type Proposal, sendAnswer } from "./proposal.js";

/** Sends the review's answers in the order in which they were given, reports each, and can undo the last. */
export class Answers {
  /** Resolves once every answer to a proposal has been sent. */
  proposalsSent: Promise<unknown> = Promise.resolve();
  private queue: Promise<unknown> = Promise.resolve();
  private notice: Notice | undefined;
  private undoLast: (() => Promise<void>) | undefined;

  constructor(
    private readonly deps: FindingsDeps,
    private readonly findings: Findings,
  ) {}

  toProposals(chosen: Proposal[], isAccepted: boolean, onSent: (proposal: Proposal) => void): void {
    let done = 0;
    for (const proposal of chosen) {
      this.proposalsSent = this.send(async () => {
        const { client } = this.deps;
        const reply = await sendAnswer(client, proposal, isAccepted);
        onSent(proposal);
        if (chosen.length === 1 || reply.state !== "committed") {
          return this.report(reply, isAccepted ? t.review.accepted : t.review.rejected);
        }
        this.notice?.hide();
        this.notice = notify((isAccepted ? t.review.acceptedMany : t.review.rejectedMany)(++done));
      });
    }
  }

  toFinding(finding: Finding, isAccepted: boolean, onUndone: () => void): void {
    void this.send(async () => {
      const reply = await this.findings.send(finding, isAccepted);
      this.report(reply, reply.message, () => {
        onUndone();
        this.findings.undone(finding, isAccepted);
      });
    });
  }

  /** It waits its turn, so it applies to the last answer that was given even if that is still being sent. */
  undo(): void {
    this.queue = this.queue.then(() => attempt(this.undoLast ?? (() => notify(t.review.nothingToUndo))));
  }

  /** After an answer that cannot be undone, the key must not undo the one before it. */
  forgetUndo(): void {
    void this.send(() => Promise.resolve());
  }

  private send(work: () => Promise<void>): Promise<unknown> {
    return (this.queue = this.queue.then(() => {
      // If this answer fails, the key must not undo the one before it.
      this.undoLast = undefined;
      return attempt(work);
    }));
  }

  private report(reply: Output<"tidy/apply">, done: string, onUndone = () => {}): void {
    const { client, unsaved } = this.deps;
    this.notice?.hide();
    if (reply.state !== "committed") return void (this.notice = notifyOfChange(client, reply, done));
    const [label, undoChange] = undoAction(client, reply.change);
    const undo = async () => {
      notice.hide();
      await unsaved.save(reply.paths);
      await undoChange();
      if (this.undoLast === undo) this.undoLast = undefined;
      onUndone();
    };
    const notice = notify(done, [label, undo]);
    [this.notice, this.undoLast] = [notice, undo];
  }
}
