import { NotewellError } from "../../core/errors.js";
import { type GateContext, GateError, type GateLookups } from "../../core/gate/context.js";
import { describeProposal } from "../../core/gate/gate.js";
import type { Proposal } from "../../core/gate/proposal.js";
import { editText, withoutFullStop } from "../../core/i18n.js";
import { localDateTime } from "../../core/notes/dates.js";
import { withoutInvisible } from "../../core/safety/screen.js";
import { redact } from "../../core/safety/secrets.js";
import { excerpt } from "../../core/text/script.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { Verdict } from "../../core/schemas.js";
import { type UntitleDeps, withUntitledSources } from "./archive/untitled-sources.js";
import { acceptChange, learnChange } from "./changes.js";
import type { LearningDeps } from "./deps.js";
import type { LearningRecords } from "./records.js";
import { checkNew } from "./review.js";
import { idInName } from "./review-note.js";

const MAX_SAVED_REFUSALS = 10;

interface ProposalDeps extends UntitleDeps, Pick<LearningDeps, "index" | "skills"> {
  records: LearningRecords;
}

/** Sends proposals through the gate and the write queue. Everything that is learned is written this way. */
export class Proposals {
  readonly learnChange: ReturnType<typeof learnChange>;
  readonly acceptChange: ReturnType<typeof acceptChange>;
  private readonly lookups: GateLookups;

  constructor(private readonly deps: ProposalDeps) {
    const { lessonHistory, index, privacy, skills } = deps;
    this.lookups = {
      lessons: () => lessonHistory.lessons(),
      resolver: () => index.resolver(),
      privacyHold: () => privacy.hold(),
      namesOf: (skill) => skills.namesOf(skill),
      isHandEdited: (skill) => skills.isHandEdited(skill),
    };
    this.learnChange = learnChange(this.lookups);
    this.acceptChange = acceptChange(this.lookups);
  }

  /** A context in which the gate can check a proposal without anything being written. */
  trialContext(view: VaultView): GateContext {
    const { layout, settings, exposure } = view;
    const { lookups } = this;
    return { id: "trial", date: this.deps.now(), overlay: view.overlay(), layout, settings, exposure, lookups };
  }

  /** Returns nothing if the vault knew it already. */
  async propose(given: Proposal, view: VaultView, report: RunReport): Promise<Verdict | undefined> {
    const { writes, records, now } = this.deps;
    const proposal = await withUntitledSources(this.deps, given, view, report);
    let verdict: Verdict;
    try {
      // The gate is tried first, so that a refusal takes no turn in the queue and commits no half-typed edits.
      const { summary } = await checkNew(this.trialContext(view), proposal);
      const { change, state, message, paths } = await writes.submit(this.learnChange, { proposal });
      // A lesson that is learned at once may also remove its own waiting note, which is named after another change.
      verdict = paths.some((path) => view.layout.kindOf(path) === "review" && idInName(path) === change)
        ? { state: "review", change, summary, reason: message }
        : { state: state === "waiting" ? state : "committed", change, summary };
    } catch (error) {
      if (!(error instanceof NotewellError) || error.code === "unavailable") throw error;
      const kind = kindOf(error);
      // The curator finds the same things every day, so those that the user declined are not reported again.
      if (kind === "known" || (kind === "declined" && proposal.by === "curator")) return undefined;
      const summary = summaryOf(proposal);
      const reason = withoutFullStop(editText(error.detail, (wording) => safeExcerpt(wording, 300)));
      verdict = { state: "refused", summary, reason };
      records.progress.update((progress) => {
        const others = progress.refused.filter((each) => each.summary !== summary);
        progress.refused = [{ date: localDateTime(now()), summary, reason }, ...others].slice(0, MAX_SAVED_REFUSALS);
      });
    }
    report.learned.push(verdict);
    return verdict;
  }

  /** Lists what the gate would refuse, in English for a model. By default it lists only what the author could fix. */
  async dryRun(proposals: Proposal[], view: VaultView, which?: "any refusal"): Promise<string[]> {
    const faults: string[] = [];
    for (const proposal of proposals) {
      await checkNew(this.trialContext(view), proposal).catch((error: unknown) => {
        if (!(error instanceof NotewellError)) throw error;
        if (which ?? kindOf(error) === "fault") faults.push(`"${summaryOf(proposal)}": ${error.message}`);
      });
    }
    return faults;
  }
}

const kindOf = (refusal: NotewellError) => (refusal instanceof GateError ? refusal.kind : "fault");
const safeExcerpt = (text: string, max: number) => excerpt(withoutInvisible(redact(text)), max);
const summaryOf = (proposal: Proposal) => safeExcerpt(describeProposal(proposal), 80);
