import { type App, Component, type MarkdownView, setIcon } from "obsidian";
import type { VaultPath } from "../../daemon/core/vault/paths.js";
import { Client } from "../client/client.js";
import { DraftTracker } from "../editor/draft-tracker.js";
import { type Action, badge, button, iconButton, setPressed } from "../ui/controls.js";
import { errorText } from "../ui/ways.js";
import { t } from "../words/index.js";
import { SkillActions } from "./actions.js";
import { openHistory } from "./history-view.js";
import { isSkillFile, type ShownSkill, skillAt } from "./skill-file.js";

interface SkillBarDeps {
  app: App;
  client: Client;
  drafts: DraftTracker;
  skills: SkillActions;
}

/** Keeps a bar above every open SKILL.md. It is part of the view, so it shows in reading and editing alike. */
export class SkillBars extends Component {
  private readonly bars = new Map<MarkdownView, SkillBar>();

  constructor(private readonly deps: SkillBarDeps) {
    super();
  }

  override onload(): void {
    const { app, client } = this.deps;
    const refresh = () => {
      this.syncBars();
      for (const bar of this.bars.values()) void bar.refresh();
    };
    this.registerEvent(app.workspace.on("layout-change", () => this.syncBars()));
    this.registerEvent(app.workspace.on("active-leaf-change", refresh));
    this.registerEvent(app.workspace.on("file-open", refresh));
    for (const event of ["ownFilesChanged", "indexChanged", "skillsChanged"] as const) {
      this.register(client.events.on(event, refresh));
    }
    void client.started.then(refresh);
  }

  private syncBars(): void {
    const { app, client, drafts } = this.deps;
    const wanted = new Map<MarkdownView, VaultPath>();
    for (const view of drafts.openNotes()) {
      if (isSkillFile(app, client.layout, view.file.path)) wanted.set(view, view.file.path);
    }
    for (const [view, bar] of this.bars) {
      if (wanted.get(view) === bar.path) continue;
      this.removeChild(bar);
      this.bars.delete(view);
    }
    for (const [view, path] of wanted) {
      if (!this.bars.has(view)) this.bars.set(view, this.addChild(new SkillBar(this.deps, view, path)));
    }
  }
}

class SkillBar extends Component {
  private readonly el = createDiv("notewell-skill-bar");
  private drawn = "";
  private generation = 0;

  constructor(
    private readonly deps: SkillBarDeps,
    view: MarkdownView,
    readonly path: VaultPath,
  ) {
    super();
    this.el.createDiv({ text: t.common.loading, cls: "notewell-muted" });
    view.contentEl.before(this.el);
  }

  override onload(): void {
    void this.refresh();
  }

  override onunload(): void {
    this.el.remove();
  }

  async refresh(): Promise<void> {
    const generation = ++this.generation;
    const skill = await skillAt(this.deps.client, this.path).catch(errorText);
    const isRunning = this.deps.client.status !== undefined;
    const drawn = JSON.stringify([skill, isRunning]);
    if (generation !== this.generation || drawn === this.drawn) return;
    this.drawn = drawn;
    const { el } = this;
    const controls = () => el.findAll("button, summary");
    const focused = controls().findIndex((control) => control === el.doc.activeElement);
    const wasOpen = el.querySelector("details")?.open ?? false;
    el.empty();
    if (typeof skill === "string") return void el.createDiv({ text: skill, cls: "notewell-muted" });
    this.drawFacts(skill);
    this.drawActions(skill, isRunning);
    this.drawFindings(skill, wasOpen);
    controls()[focused]?.focus();
  }

  private drawFacts({ name, state, pinned, author, ...record }: ShownSkill): void {
    const facts = this.el.createDiv("notewell-row notewell-grow");
    facts.createEl("strong", { text: name });
    badge(facts, t.skill.states[state], state === "active" ? "good" : "warning");
    if (pinned) badge(facts, t.skill.pinned, "accent");
    facts.createSpan({ text: `${t.skill.authors[author]} · ${t.skill.record(record)}`, cls: "notewell-muted" });
  }

  private drawActions(skill: ShownSkill, isRunning: boolean): void {
    const { app, skills } = this.deps;
    const row = this.el.createDiv("notewell-actions");
    const labelled = (icon: string, text: string, action: Action) => {
      const el = button(row, "", action, "notewell-labelled");
      setIcon(el.createSpan("notewell-icon"), icon);
      el.createSpan({ text });
      return el;
    };
    const run = labelled("play", t.skill.run, () => skills.run(skill));
    labelled("thumbs-up", t.skill.worked, () => skills.askForFeedback(skill, "worked"));
    labelled("thumbs-down", t.skill.failed, () => skills.askForFeedback(skill, "failed"));
    const pin = iconButton(row, "pin", skill.pinned ? t.skill.unpin : t.skill.pin, () => skills.togglePin(skill));
    setPressed(pin, skill.pinned);
    const [icon, label] =
      skill.state === "archived" ? ["archive-restore", t.skill.restore] : ["archive", t.skill.archive];
    const archive = iconButton(row, icon, label, () => skills.toggleArchive(skill));
    const history = iconButton(row, "history", t.skill.history, () => openHistory(app, skill.name));
    // These buttons stay enabled, so that pressing one offers the way to set Notewell up.
    for (const el of [run, pin, archive, history]) el.toggleClass("is-unavailable", !isRunning);
  }

  private drawFindings({ findings }: ShownSkill, isOpen: boolean): void {
    if (findings.length === 0) return;
    const details = this.el.createEl("details", "notewell-findings");
    details.open = isOpen;
    const errors = findings.filter(({ level }) => level === "error").length;
    details
      .createEl("summary", { text: t.skill.findings(errors, findings.length - errors) })
      .toggleClass("notewell-problem", errors > 0);
    const list = details.createEl("ul");
    for (const { level, message } of findings) {
      const item = list.createEl("li");
      badge(item, t.skill.levels[level], level === "error" ? "bad" : "plain");
      item.appendText(` ${message}`);
    }
  }
}
