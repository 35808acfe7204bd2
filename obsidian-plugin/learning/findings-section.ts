import type { DraftTracker } from "../editor/draft-tracker.js";
import { titleOf } from "../recall/passage.js";
import { button, linkButton, showFailure } from "../ui/controls.js";
import { renderDiff } from "../ui/diff.js";
import { t } from "../words/index.js";
import type { Finding, Findings } from "./findings.js";

const FIRST_PATHS = 4;

/** Draws the findings' heading and state around the cards, which `drawCard` adds. */
export function drawFindings(el: HTMLElement, findings: Findings, drawCard: (finding: Finding) => void): void {
  const { waiting, more, isLoading, error } = findings;
  const head = el.createDiv("notewell-row notewell-group");
  const title = head.createEl("h3", { text: t.tidy.title, cls: "notewell-grow" });
  if (waiting.length + more > 0) title.createSpan({ text: ` ${waiting.length + more}`, cls: "notewell-muted" });
  if (isLoading) head.createSpan({ text: t.tidy.looking, cls: "notewell-facts", attr: { role: "status" } });
  else if (error) showFailure(el.createDiv(), error, () => findings.load());
  else {
    linkButton(head, t.tidy.lookAgain, () => findings.load());
    if (waiting.length + more === 0) el.createEl("p", { text: t.tidy.none, cls: "notewell-muted" });
  }
  waiting.forEach(drawCard);
  if (more === 0) return;
  if (!isLoading) linkButton(el, t.common.showRest(more), () => findings.showMore());
  else if (waiting.length > 0) el.createEl("p", { text: t.tidy.looking, cls: "notewell-facts" });
}

export function drawFinding(
  el: HTMLElement,
  drafts: DraftTracker,
  { title, why, fix, preview, paths }: Finding,
  answer: (isAccepted: boolean) => unknown,
): void {
  el.addClass("notewell-finding");
  el.createEl("strong", { text: title });
  el.createEl("p", { text: why, cls: "notewell-muted" });
  drawPaths(el.createDiv("notewell-row notewell-finding-notes"), drafts, paths, FIRST_PATHS);
  el.createEl("p", { text: t.tidy.fixIs(fix) });
  if (preview) renderDiff(el, preview, "named");
  const row = el.createDiv("notewell-row notewell-offers");
  button(row, t.tidy.fix, () => answer(true), "mod-cta");
  button(row, t.tidy.dismiss, () => answer(false));
}

function drawPaths(el: HTMLElement, drafts: DraftTracker, paths: string[], max: number): void {
  el.empty();
  const shown = paths.slice(0, max);
  const titles = shown.map(titleOf);
  for (const path of shown) {
    // A copy often has the same name as its original.
    const isUnique = titles.indexOf(titleOf(path)) === titles.lastIndexOf(titleOf(path));
    linkButton(el, isUnique ? titleOf(path) : path, (event) => drafts.openBeside(path, {}, event));
  }
  if (paths.length <= max) return;
  linkButton(el, t.common.showRest(paths.length - max), () => {
    drawPaths(el, drafts, paths, max + 10 * FIRST_PATHS);
    el.findAll("button")[max]?.focus();
  });
}
