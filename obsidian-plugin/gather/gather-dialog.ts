import { type App, Modal } from "obsidian";
import { excerpt } from "../../daemon/core/text/script.js";
import { noteNameOf, type VaultPath } from "../../daemon/core/vault/paths.js";
import type { Client } from "../client/client.js";
import type { DraftTracker } from "../editor/draft-tracker.js";
import { Exposure } from "../platform/exposure.js";
import type { Citations } from "../recall/citations.js";
import type { Group } from "../recall/found.js";
import { type Passage, passageOf, readableText } from "../recall/passage.js";
import { titleOfGroup, verdictOn } from "../recall/point-heading.js";
import type { Shown } from "../recall/sections.js";
import type { SourceLabels } from "../recall/source-labels.js";
import type { Subject } from "../recall/subject.js";
import { badge, button, linkButton } from "../ui/controls.js";
import { errorText } from "../ui/ways.js";
import { t } from "../words/index.js";
import { type Leak, leaksOf, originsOf } from "./leaks.js";
import { freePath, outlineOf } from "./outline.js";

interface GatherDeps {
  app: App;
  client: Client;
  drafts: DraftTracker;
  citations: Citations;
  sourceLabels: SourceLabels;
}

interface Choice {
  passage: Passage;
  leaks: Leak[];
  isChosen: boolean;
}

interface Plan {
  subject: Subject;
  path: VaultPath;
  parts: { group: Group; choices: Choice[] }[];
  /** What the user should know whatever they choose. */
  caveats: string[];
}

/** Offers the passages that the panel shows. Those that are hidden from someone start unticked. */
export async function gather(deps: GatherDeps, { subject, sections }: Shown): Promise<void> {
  const { app, client } = deps;
  const [exposure, path] = [await Exposure.read(app.vault), freePath(app, client.layout, subject)];
  const parts: Plan["parts"] = [];
  for (const { group, shown } of sections) {
    const choices: Choice[] = [];
    for (const result of shown) {
      const passage = await passageOf(app, result);
      if (!passage) continue;
      const leaks = await leaksOf(exposure, originsOf(app, client.layout, passage), path);
      // A loose match gets worse quickly down the list, so only the best is offered.
      const isLikely = group.point?.match !== "loose" || choices.length === 0;
      choices.push({ passage, leaks, isChosen: leaks.length === 0 && isLikely });
    }
    parts.push({ group, choices });
  }
  const draft = subject.type !== "search" && subject.file ? [subject.file.path] : [];
  const caveats = (await leaksOf(exposure, draft, path)).map((leak) => t.gather.draft[leak]);
  if (!exposure.isKnown) caveats.push(t.gather.unknown);
  new GatherDialog(deps, { subject, path, parts, caveats }).open();
}

class GatherDialog extends Modal {
  private readonly boxes = new Map<Choice, HTMLInputElement>();

  constructor(
    private readonly deps: GatherDeps,
    private readonly plan: Plan,
  ) {
    super(deps.app);
  }

  override onOpen(): void {
    const { contentEl, plan, boxes } = this;
    this.setTitle(t.gather.title);
    this.modalEl.addClass("notewell-dialog");
    contentEl.createEl("p", { text: t.gather.hint(plan.path.replace(/\.md$/, "")), cls: "notewell-muted" });
    const list = contentEl.createDiv("notewell-gather");
    plan.parts.forEach((part, at) => this.drawPart(list, part, at));
    const caveats = contentEl.createDiv({ cls: "notewell-caveats", attr: { role: "status" } });
    const problem = contentEl.createEl("p", { cls: "notewell-problem", attr: { role: "alert" } });
    const row = contentEl.createDiv("modal-button-container");
    // Each passage that is hidden from someone must be ticked by itself.
    const open = [...boxes.keys()].filter(({ leaks }) => leaks.length === 0);
    const toggleAll = linkButton(row, "", () => {
      const isChosen = open.some((choice) => !choice.isChosen);
      for (const choice of isChosen ? open : boxes.keys()) choice.isChosen = isChosen;
      update();
    });
    toggleAll.addClass("notewell-tick-all");
    const create = button(row, "", () => this.create().catch((error) => problem.setText(errorText(error))), "mod-cta");
    button(row, t.common.close, () => this.close());
    const update = () => {
      const chosen = [...boxes.keys()].filter(({ isChosen }) => isChosen);
      for (const [{ isChosen }, box] of boxes) box.checked = isChosen;
      const warnings = new Set(chosen.flatMap(({ leaks }) => leaks.map((leak) => t.gather.quote[leak])));
      caveats.empty();
      for (const text of [...plan.caveats, ...warnings]) caveats.createEl("p", { text, cls: "notewell-caveat" });
      toggleAll.setText(open.every(({ isChosen }) => isChosen) ? t.gather.none : t.gather.all);
      create.setText(t.gather.create(chosen.length));
      create.disabled = chosen.length === 0;
    };
    list.addEventListener("change", update);
    update();
    create.focus();
  }

  override onClose(): void {
    this.contentEl.empty();
  }

  private drawPart(list: HTMLElement, { group, choices }: Plan["parts"][number], at: number): void {
    const { point } = group;
    if (point ?? (this.plan.parts.length > 1 && choices.length > 0)) {
      const heading = list.createDiv("notewell-point");
      heading.createSpan({ text: titleOfGroup(group, at), cls: "notewell-point-text" });
      heading.createDiv({ text: verdictOn(group, choices.length), cls: "notewell-point-verdict" });
      heading.toggleClass("is-bare", point?.match === "none" && choices.length === 0);
    }
    for (const choice of choices) {
      const label = list.createEl("label", "notewell-choice");
      const box = label.createEl("input", { type: "checkbox" });
      box.addEventListener("change", () => (choice.isChosen = box.checked));
      this.boxes.set(choice, box);
      const content = label.createDiv("notewell-grow");
      const title = content.createDiv("notewell-suggestion-title");
      content.createDiv({ text: excerpt(readableText(choice.passage), 200), cls: "notewell-suggestion-text" });
      const facts = content.createDiv("notewell-row notewell-facts");
      for (const leak of choice.leaks) badge(facts, t.gather.badges[leak], "bad");
      this.deps.sourceLabels.draw(choice.passage, title, facts);
    }
  }

  private async create(): Promise<void> {
    const { subject, parts, path } = this.plan;
    const chosen = parts.map(({ group, choices }) => ({
      group,
      passages: choices.filter(({ isChosen }) => isChosen).map(({ passage }) => passage),
    }));
    const outline = await outlineOf(this.deps, subject, chosen, path);
    if (await this.app.vault.adapter.exists(path)) throw new Error(t.gather.exists(noteNameOf(path)));
    await this.app.vault.create(path, outline);
    this.close();
    await this.deps.drafts.openBeside(path);
  }
}
