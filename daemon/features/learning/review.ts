import { wordsForName } from "../../core/changes/exposure.js";
import type { Plan, Planning } from "../../core/changes/plan.js";
import { NotewellError } from "../../core/errors.js";
import { type GateContext, type PastLesson, refuse } from "../../core/gate/context.js";
import { type GateResult, passGate } from "../../core/gate/gate.js";
import type { Proposal } from "../../core/gate/proposal.js";
import { restates, type Statement, statementOf } from "../../core/gate/wording.js";
import { withoutFullStop } from "../../core/i18n.js";
import { Memories } from "../../core/memory/memories.js";
import { localDate, localDateTime } from "../../core/notes/dates.js";
import { holdsIn } from "../../core/projects/project.js";
import { excerpt } from "../../core/text/script.js";
import { lapseDateOf } from "./lapse.js";
import { learningMessages } from "./messages.js";
import { type Pending, pendingReviews, reviewNote, type Shown } from "./review-note.js";

/** Every waiting memory is compared with every other, so each one's words are worked out once. */
const statements = new WeakMap<Proposal, Statement>();

/** Whether a proposed memory adds nothing to another: it says no more, holds in no more places and replaces no more. */
export function isCoveredBy(one: Proposal, other: Proposal): boolean {
  if (one.kind !== "memory" || other.kind !== "memory" || !holdsIn(other.project, one.project)) return false;
  if (one.replaces && one.replaces.text !== other.replaces?.text) return false;
  for (const each of [one, other]) if (!statements.has(each)) statements.set(each, statementOf(each.text));
  return restates(statements.get(one)!, statements.get(other)!);
}

function ignoring(context: GateContext, isIgnored: (lesson: PastLesson) => boolean): GateContext {
  const lessons = async () => (await context.lookups.lessons()).filter((lesson) => !isIgnored(lesson));
  return { ...context, lookups: { ...context.lookups, lessons } };
}

/**
 * Passes a proposal through the gate, in the light of what is waiting. The gate takes a waiting memory for a declined
 * one, but a doubt must not hold back the same lesson once it is sure, or the same lesson in another project.
 */
export async function checkNew(context: GateContext, proposed: Proposal): Promise<GateResult> {
  if (proposed.kind !== "memory" || proposed.by === "agent") return passGate(context, proposed);
  const waiting = await pendingReviews(context.overlay, context.layout);
  const isAlike = ({ proposal }: Pending) => isCoveredBy(proposed, proposal) || isCoveredBy(proposal, proposed);
  const isElsewhere = ({ proposal }: Pending) =>
    proposal.kind === "memory" && !holdsIn(proposal.project, proposed.project);
  const ignored = new Set(waiting.filter((each) => isAlike(each) || isElsewhere(each)).map(({ id }) => id));
  const passed = await passGate(
    ignoring(context, ({ change }) => ignored.has(change)),
    proposed,
  );
  // Learning it at once would leave it beside the memory that the waiting one is meant to replace.
  const same = waiting.find(
    ({ proposal }) =>
      isCoveredBy(proposed, proposal) &&
      (passed.review !== undefined || (proposal.kind === "memory" && proposal.replaces !== undefined)),
  );
  return same ? refuse(learningMessages.waitsAlready({ id: same.id }), "known") : passed;
}

/** Makes the change or, where the user must agree first, a note in `Review/` that shows it. */
export async function planProposal(context: GateContext, proposed: Proposal): Promise<Plan & { isProposed: boolean }> {
  const passed = await checkNew(context, proposed);
  const { summary, message, lesson, review } = passed;
  if (review === undefined) {
    await removeCovered(context, proposed);
    return { summary, message, lesson, isProposed: false };
  }
  context.overlay.discard();
  await writeReview(context, proposed, passed);
  return { summary: `Propose: ${summary}`, message: review, lesson, isProposed: true };
}

/** Writes the note in which a proposal waits. It takes the id of the change that is being planned. */
export async function writeReview(context: Planning, proposed: Proposal, shown: Shown): Promise<void> {
  const [{ id, date, overlay, layout }, { summary }] = [context, shown];
  const path = `${layout.review}/${localDate(date)} ${await wordsForName(context, layout.review, summary, "Proposal")} ${id}.md`;
  const record = { id, date: localDateTime(date), summary, proposal: proposed, lapses: lapseDateOf(proposed, date) };
  await overlay.write(path, reviewNote(record, shown));
}

/** An answer settles the same lesson wherever else it waits, as it does when two devices have both proposed it. */
async function removeCovered({ overlay, layout }: Planning, settled: Proposal): Promise<void> {
  if (settled.kind !== "memory") return;
  for (const { path, proposal, isUntouched } of await pendingReviews(overlay, layout)) {
    if (isUntouched && isCoveredBy(proposal, settled)) await overlay.write(path, undefined);
  }
}

async function pendingNamed({ overlay, layout }: Planning, id: string): Promise<Pending> {
  const found = (await pendingReviews(overlay, layout)).find((each) => each.id === id);
  if (found) return found;
  throw new NotewellError("not-found", learningMessages.unknownProposal({ id: excerpt(id, 40) }));
}

/** If the memory that a proposal replaces has been replaced meanwhile, the proposal replaces its successor. */
export async function upToDate({ overlay, layout }: Planning, proposed: Proposal): Promise<Proposal> {
  if (proposed.kind !== "memory" || !proposed.replaces?.id) return proposed;
  const memories = new Memories(overlay, layout);
  let { id } = proposed.replaces;
  // The archive is grouped by note and not by time, so it is searched again for each step.
  const left = new Map((await memories.superseded()).map((memory) => [memory.id, memory.origin ?? ""]));
  for (let origin = left.get(id); origin !== undefined; origin = left.get(id)) {
    left.delete(id);
    id = /superseded by ([\w-]+)$/.exec(origin)?.[1] ?? id;
  }
  const successor = id !== proposed.replaces.id && (await memories.all()).find((memory) => memory.id === id);
  return successor ? { ...proposed, replaces: { id, text: successor.text } } : proposed;
}

/** Checks a waiting proposal against the vault as it is now. Neither it nor any other proposal counts as a repeat. */
export async function checkAgain(context: GateContext, { proposal }: Pending): Promise<GateResult> {
  return passGate(
    ignoring(context, ({ state }) => state === "proposed"),
    await upToDate(context, proposal),
  );
}

export async function planAccept(context: GateContext, id: string): Promise<Plan> {
  const pending = await pendingNamed(context, id);
  const { summary, lesson } = await checkAgain(context, pending).catch((error: unknown) => {
    if (!(error instanceof NotewellError)) throw error;
    throw new NotewellError("conflict", learningMessages.cannotAccept({ id, cause: withoutFullStop(error.detail) }));
  });
  await context.overlay.write(pending.path, undefined);
  await removeCovered(context, pending.proposal);
  return { summary, message: learningMessages.accepted({ summary }), lesson, accepts: id };
}

export async function planReject(planning: Planning, id: string): Promise<Plan> {
  const { overlay, layout } = planning;
  const rejected = await pendingNamed(planning, id);
  const { path, summary } = rejected;
  await overlay.write(path, undefined);
  // A no to a lesson for everywhere is not a no to it in one project, so only its copies go with it.
  for (const other of await pendingReviews(overlay, layout)) {
    if (other.isUntouched && isCopyOf(other, rejected)) await overlay.write(other.path, undefined);
  }
  return { summary: `Reject: ${summary}`, message: learningMessages.rejected({ summary }) };
}

export const isCopyOf = (one: Pending, other: Pending) =>
  isCoveredBy(one.proposal, other.proposal) && isCoveredBy(other.proposal, one.proposal);
