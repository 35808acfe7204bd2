import * as z from "zod";
import type { Planning } from "../../core/changes/plan.js";
import type { Proposal } from "../../core/gate/proposal.js";
import { daysBefore, localDate } from "../../core/notes/dates.js";
import { count } from "../../core/text/script.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { VaultView } from "../../kernel/vault-view.js";
import { defineChange } from "../../kernel/writes/change-type.js";
import type { LearningDeps } from "./deps.js";
import type { LessonHistory } from "./lessons/lesson-history.js";
import { learningMessages } from "./messages.js";
import { type Pending, pendingReviews } from "./review-note.js";

const LAPSE_AFTER_DAYS = 30;

/**
 * Only Notewell's and agents' own suggestions lapse. What the user typed, edited or asked for waits for an answer. So
 * does what the curator found, since it would find the same thing again the next day.
 */
function mayLapse(proposal: Proposal): boolean {
  const { kind, by, told, needsApproval, evidence } = proposal;
  if (told || needsApproval || by === "curator") return false;
  if (proposal.kind === "memory") return by !== "rule" || proposal.isDoubtful === true;
  return kind === "forget" || (["skill", "patch"].includes(kind) && by === "model" && evidence.length > 0);
}

export const lapseDateOf = (proposal: Proposal, proposed: Date) =>
  mayLapse(proposal) ? daysBefore(proposed, -LAPSE_AFTER_DAYS) : undefined;

/** `lapsedBefore` holds the proposals that have lapsed once. If one is waiting again, the user has brought it back. */
export const lapsesOn = ({ id, lapses, isUntouched }: Pending, lapsedBefore: Set<string>) =>
  isUntouched && !lapsedBefore.has(id) ? lapses : undefined;

async function planLapse({ overlay, layout }: Planning, targets: string[]) {
  const due = (await pendingReviews(overlay, layout)).filter((each) => each.isUntouched && targets.includes(each.id));
  for (const { path } of due) await overlay.write(path, undefined);
  return {
    summary: `Let ${count(due.length, "unanswered proposal")} lapse`,
    message: learningMessages.lapsed({ count: due.length }),
  };
}

export const lapseChange = defineChange({
  action: "lapse",
  input: z.object({ targets: z.array(z.string()) }),
  plan: (context, { targets }) => planLapse(context, targets),
  describe: () => learningMessages.lapsing(),
});

export interface LapseDeps extends Pick<LearningDeps, "now" | "runner" | "writes"> {
  lessonHistory: LessonHistory;
}

/** Removes the proposals whose time is up, in one commit. Only the runner does this, so it is done once. */
export async function lapseUnanswered(deps: LapseDeps, view: VaultView, report: RunReport): Promise<void> {
  const { now, runner, writes, lessonHistory } = deps;
  if (!(await runner.isThisDevice())) return;
  const waiting = await pendingReviews(view.overlay(), view.layout);
  if (waiting.length === 0) return;
  const [today, lapsedBefore] = [localDate(now()), await lessonHistory.everLapsed()];
  const due = waiting.filter((each) => {
    const day = lapsesOn(each, lapsedBefore);
    return day !== undefined && day <= today;
  });
  if (due.length === 0) return;
  const { state, message } = await writes.submit(lapseChange, { targets: due.map(({ id }) => id) });
  if (state === "committed") report.addNotice(message);
}
