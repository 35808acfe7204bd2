import type { Lesson, Plan } from "../changes/plan.js";
import type { DisplayText } from "../i18n.js";
import { diffOf } from "../text/diff.js";
import { exactText } from "../changes/overlay.js";
import { excerpt } from "../text/script.js";
import { isHidden } from "../vault/paths.js";
import { gateMessages } from "./messages.js";
import type { Proposal } from "./proposal.js";
import { type GateContext, type Effect, refuse, refuseRepeat, requireSafe } from "./context.js";
import { settleClash } from "./clashes.js";
import { ageSkill, mergeSkills, rollBackSkill } from "./curation.js";
import { type VerifiedQuote, verifyQuotes } from "./evidence.js";
import { forgetMemory } from "./forgetting.js";
import { addMemory, settleContradiction } from "./memories.js";
import { addOutput, fileThoughtNote, setUnderstanding } from "./notes.js";
import { patchSkill } from "./patches.js";
import { addReport } from "./report.js";
import { addSkill } from "./skills.js";
import { sortSharedNote } from "./sorting.js";

export interface GateResult extends Plan {
  lesson: Lesson;
  citations: VerifiedQuote[];
  /** Set if the user must approve the change first, and says why. */
  review: DisplayText | undefined;
  diff: string;
}

const MAX_REASON_LENGTH = 500;

/**
 * Checks a proposal and writes it to the overlay, or throws an error that says why not. Every proposal passes through
 * here. It reads the files as they are now, so it runs again when the change is applied and when a review is accepted.
 */
export async function passGate(gate: GateContext, proposal: Proposal): Promise<GateResult> {
  const { overlay, layout, settings, lookups } = gate;
  requireSafe(proposal.reason);
  const citations = await verifyQuotes(gate, proposal.evidence);
  const isLearned = ["memory", "skill", "patch"].includes(proposal.kind);
  const outside = isLearned && citations.find((each) => each.isUntrusted);
  if (outside) refuse(gateMessages.untrustedSource({ source: outside.source }));
  const { summary, subject, text, review } = await effectOf(gate, proposal, citations);

  const edits = overlay.edits();
  if (edits.length === 0) refuse(gateMessages.noChange(), "known");
  const mayLinkBack = proposal.kind === "filing" && settings.linkedFromInYourNotes;
  const foreign = edits.find(({ path }) => isHidden(path) || !(layout.owns(path) || mayLinkBack));
  if (foreign) refuse(gateMessages.notOurs({ path: foreign.path }));
  const lesson = { subject: excerpt(subject, 200), text: excerpt(text, 2000) };
  // Memories, skills and patches are skipped here, because they have already been checked for repeats with a looser
  // match.
  const declined =
    !isLearned &&
    (await lookups.lessons()).find(
      (each) => each.state !== "made" && each.subject === lesson.subject && each.text === lesson.text,
    );
  if (declined) refuseRepeat(declined);

  const cited = citations.find(({ isUsers }) => isUsers) ?? citations[0];
  const textOf = (bytes: Uint8Array | undefined) => bytes && (exactText(bytes) ?? "(not text)\n");
  return {
    summary,
    message: `${summary}.`,
    lesson: {
      ...lesson,
      reason: excerpt(proposal.reason, MAX_REASON_LENGTH) || undefined,
      evidence: cited?.link,
      quote: cited?.quote ?? (proposal.told || undefined),
    },
    citations,
    review:
      review ??
      (proposal.needsApproval ? gateMessages.proposedByRun() : undefined) ??
      (settings.reviewEverything ? gateMessages.reviewEverything() : undefined),
    diff: edits.map(({ path, before, after }) => diffOf(path, textOf(before), textOf(after))).join("\n"),
  };
}

function effectOf(gate: GateContext, proposal: Proposal, citations: VerifiedQuote[]): Promise<Effect> {
  switch (proposal.kind) {
    case "memory":
      return addMemory(gate, proposal, citations);
    case "forget":
      return forgetMemory(gate, proposal, citations);
    case "contradiction":
      return settleContradiction(gate, proposal);
    case "sorting":
      return sortSharedNote(gate, proposal);
    case "understanding":
      return setUnderstanding(gate, proposal);
    case "skill":
      return addSkill(gate, proposal, citations);
    case "patch":
      return patchSkill(gate, proposal, citations);
    case "age":
      return ageSkill(gate, proposal);
    case "rollback":
      return rollBackSkill(gate, proposal);
    case "merge":
      return mergeSkills(gate, proposal);
    case "clash":
      return settleClash(gate, proposal);
    case "filing":
      return fileThoughtNote(gate, proposal);
    case "output":
      return proposal.report ? addReport(gate, proposal, proposal.report) : addOutput(gate, proposal, citations);
  }
}

/** A short description of a proposal that has no summary, because it was refused or is still waiting. */
export function describeProposal(proposal: Proposal): string {
  if (proposal.kind === "memory") return proposal.text;
  if (proposal.kind === "skill") return `New skill ${proposal.draft.name}`;
  if (proposal.kind === "forget") return `Forget ${proposal.id}`;
  if (proposal.kind === "output") return proposal.title;
  if (proposal.kind === "contradiction") return proposal.older.text;
  return `${proposal.kind === "patch" ? "Patch" : "Change"} to ${"name" in proposal ? proposal.name : proposal.path}`;
}
