import { formatDateTime } from "../../daemon/core/notes/dates.js";
import type { Output } from "../../daemon/features/api.js";
import type { Client } from "../client/client.js";
import type { DraftTracker } from "../editor/draft-tracker.js";
import { button } from "../ui/controls.js";
import { renderDiff } from "../ui/diff.js";
import { inPluginWords } from "../ui/ways.js";
import { t } from "../words/index.js";
import { drawEvidence } from "./evidence.js";

export interface ReviewDeps {
  client: Client;
  drafts: DraftTracker;
}

export type Proposal = Output<"review">["proposals"][number];

export const sendAnswer = (client: Client, { id }: Proposal, isAccepted: boolean) =>
  client.call(isAccepted ? "review/accept" : "review/reject", { id });

/** Shows a memory as its sentence, and any other change as a diff. */
export function drawProposal(
  el: HTMLElement,
  drafts: DraftTracker,
  proposal: Proposal,
  answer: (isAccepted: boolean) => unknown,
): void {
  const { date, summary, memory, reason, evidence, diff, problem, lapses } = proposal;
  el.addClass("notewell-proposal");
  el.createEl("strong", { text: memory?.text ?? t.commitText(summary), cls: "notewell-literal" });
  if (memory?.replaces) {
    const replaced = el.createEl("p", { text: t.review.replaces, cls: "notewell-muted" });
    replaced.createSpan({ text: memory.replaces, cls: "notewell-struck" });
  }
  if (reason) el.createEl("p", { text: t.commitText(reason), cls: memory ? "notewell-facts" : "" });
  drawEvidence(el, drafts, evidence, memory?.text);
  if (diff && !memory) renderDiff(el, diff, "named");
  if (problem) el.createEl("p", { text: t.review.problem(inPluginWords(problem)), cls: "notewell-problem" });

  const row = el.createDiv("notewell-row notewell-offers");
  if (!problem) button(row, t.review.accept, () => answer(true), "mod-cta");
  button(row, t.review.reject, () => answer(false));
  row.createSpan({
    text: lapses ? t.review.lapses(lapses) : formatDateTime(date),
    cls: "notewell-facts notewell-when",
  });
}
