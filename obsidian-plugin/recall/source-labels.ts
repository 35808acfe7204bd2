import { DeviceUiState } from "../platform/device-ui-state.js";
import { Preferences } from "../platform/preferences.js";
import { badge } from "../ui/controls.js";
import { t } from "../words/index.js";
import { isPdf, titleOf, type Passage } from "./passage.js";

const STANCE_TONES = { supporting: "good", opposing: "warning", example: "plain" } as const;

/** Draws where a passage comes from: its note and heading, then its kind, its date and how long it has gone unseen. */
export class SourceLabels {
  constructor(
    private readonly uiState: DeviceUiState,
    private readonly preferences: Preferences,
  ) {}

  draw(
    { path, heading, kind, date, file, page, stance, number }: Passage,
    title: HTMLElement,
    facts: HTMLElement,
  ): void {
    const name = isPdf(file) ? file.basename : titleOf(path);
    if (number) title.createSpan({ text: `[${number}]`, cls: "notewell-number" });
    title.createSpan({ text: name, cls: "notewell-source" });
    if (heading && heading !== name) title.createSpan({ text: ` › ${heading}`, cls: "notewell-muted" });
    if (stance) badge(facts, t.stances[stance], STANCE_TONES[stance]);
    // The page is among the facts, because a long title is cut short.
    if (page !== undefined) badge(facts, t.recall.page(page));
    else if (kind !== "note") badge(facts, t.kinds[kind] ?? kind);
    facts.createEl("time", { text: date });
    const months = this.uiState.monthsUnseen(file);
    if (months >= this.preferences.values.forgottenAfterMonths) badge(facts, t.recall.unseen(months), "accent");
  }
}
