import type { App, TFile } from "obsidian";
import { allParameters, type Parameter } from "../../daemon/core/skills/parameters.js";
import { readSkillFile } from "../../daemon/core/skills/skill.js";
import { insertInto } from "../editor/insert.js";
import { isComposingKey } from "../editor/input-method.js";
import { attempt, badge, button } from "../ui/controls.js";
import { renderInert } from "../ui/markdown.js";
import { t } from "../words/index.js";
import { ModelDialog, type ModelDialogDeps, type ModelReply } from "./model-dialog.js";
import type { FeedbackOutcome, ShownSkill } from "./skill-file.js";

interface RunDialogDeps extends ModelDialogDeps {
  askForFeedback: (outcome: FeedbackOutcome, onCounted: () => void) => void;
}

/** Runs a skill, by itself or on a note. Its output goes into the note only when the user says so. */
export class RunDialog extends ModelDialog {
  private readonly wanted: Parameter[];
  private readonly parameters = new Map<string, string>();
  private request = "";
  /** The feedback that was given on this run. A run can be rated only once. */
  private verdict: "worked" | "failed" | undefined;

  constructor(
    app: App,
    protected override readonly deps: RunDialogDeps,
    private readonly skill: ShownSkill,
    private readonly note?: TFile,
  ) {
    super(app, deps, t.run.title(skill.name, note?.basename));
    this.wanted = allParameters(readSkillFile(skill.text));
  }

  protected begin(): void {
    const { contentEl, skill } = this;
    contentEl.empty();
    contentEl.createEl("p", { text: skill.description, cls: "notewell-muted" });
    const field = (text: string, value: string, keep: (value: string) => unknown, placeholder = "") => {
      const input = contentEl
        .createEl("label", { text, cls: "notewell-field" })
        .createEl("input", { type: "text", value, placeholder });
      input.addEventListener("input", () => keep(input.value));
      input.addEventListener("keydown", (event) => {
        if (event.key === "Enter" && !isComposingKey(event)) runner.click();
      });
    };
    for (const { name, description, default: usual, isRequired } of this.wanted) {
      const label = t.run.parameter(name, description, isRequired === false && usual === undefined);
      const placeholder = usual ? t.run.byDefault(usual) : "";
      field(label, this.parameters.get(name) ?? "", (value) => this.parameters.set(name, value), placeholder);
    }
    field(t.run.request, this.request, (value) => (this.request = value));
    const row = contentEl.createDiv("modal-button-container");
    const runner = button(row, t.skill.run, () => this.run(), "mod-cta");
    button(row, t.common.close, () => this.close());
    contentEl.querySelector("input")?.focus();
  }

  protected drawAnswer(el: HTMLElement, { text }: ModelReply): void {
    if (text) {
      void attempt(() =>
        renderInert(this.app, this.deps.drafts, el, { text, path: this.note?.path ?? "" }, this.owner),
      );
    }
  }

  protected addButtons(row: HTMLElement, reply: ModelReply): void {
    if (this.note && reply.text) button(row, t.run.insert, () => this.insert(reply.text), "mod-cta");
    if (this.verdict) return void badge(row, t.run.counted[this.verdict]);
    for (const outcome of ["worked", "failed"] as const) {
      const counted = () => {
        this.verdict = outcome;
        this.drawButtons(reply);
      };
      button(row, t.skill[outcome], () => this.deps.askForFeedback(outcome, counted));
    }
  }

  private async run(): Promise<void> {
    const { deps, skill, note } = this;
    const parameters = Object.fromEntries([...this.parameters].filter(([, value]) => value.trim() !== ""));
    // In a hand-written skill, double braces may belong to a template and not mark a parameter.
    const missing = this.wanted
      .filter((each) => each.default === undefined && (each.isRequired ?? skill.author !== "human"))
      .flatMap(({ name }) => (Object.hasOwn(parameters, name) ? [] : name));
    if (missing.length > 0) throw new Error(t.run.fillIn(missing));
    await this.waitFor(async () => {
      await deps.unsaved.save(note ? [skill.path, note.path] : [skill.path]);
      const text = this.request.trim() || undefined;
      return deps.client.call("skill/run", {
        name: skill.name,
        path: note?.path,
        parameters,
        text,
        review: true,
      });
    });
  }

  private insert(text: string): void {
    const { drafts } = this.deps;
    const draft = [drafts.draft(), ...drafts.openNotes()].find((view) => view?.file === this.note);
    if (!draft) throw new Error(t.run.noteClosed);
    insertInto(drafts, draft, { text, isBlock: true });
    this.close();
  }
}
