import type { App, Editor, MarkdownFileInfo, Menu, Plugin } from "obsidian";
import { openAsk } from "./ask/ask-view.js";
import { CaptureActions } from "./capture/capture.js";
import { Client } from "./client/client.js";
import { DraftTracker, type Draft } from "./editor/draft-tracker.js";
import { openActivity } from "./learning/activity-view.js";
import { Preferences } from "./platform/preferences.js";
import { panelWithResults, recallForPost, recallInPanel } from "./recall/panel.js";
import { paragraphOf, selectionIn, subjectOf } from "./recall/subject.js";
import { SkillActions } from "./skills/actions.js";
import { openHistory } from "./skills/history-view.js";
import { ModelDialog } from "./skills/model-dialog.js";
import { isSkillFile, type ShownSkill, skillAt } from "./skills/skill-file.js";
import { attempt } from "./ui/controls.js";
import { goTo } from "./ui/ways.js";
import { t } from "./words/index.js";

const names = t.commands;

/** Adds commands to Obsidian's palette. Users' hotkeys and toolbars are saved under the ids, so an id never changes. */
export class Commands {
  constructor(
    private readonly plugin: Pick<Plugin, "addCommand">,
    private readonly drafts: DraftTracker,
  ) {}

  always(id: string, name: string, icon: string, run: () => unknown): void {
    this.plugin.addCommand({ id, name, icon, callback: () => attempt(run) });
  }

  /** The command is offered only while `findTarget` returns something. */
  when<Target>(
    id: string,
    name: string,
    icon: string,
    findTarget: () => Target | undefined,
    run: (target: Target) => unknown,
  ): void {
    const checkCallback = (isChecking: boolean) => {
      const target = findTarget();
      if (target && !isChecking) void attempt(() => run(target));
      return target !== undefined;
    };
    this.plugin.addCommand({ id, name, icon, checkCallback });
  }

  onNote(id: string, name: string, icon: string, run: (note: Draft) => unknown, applies = (_: Draft) => true): void {
    const findNote = () => {
      const note = this.drafts.activeNote();
      return note && applies(note) ? note : undefined;
    };
    this.when(id, name, icon, findNote, run);
  }
}

export function addRecallCommands(
  commands: Commands,
  {
    app,
    drafts,
    preferences,
    openSearch,
  }: { app: App; drafts: DraftTracker; preferences: Preferences; openSearch: () => void },
): void {
  commands.always("recall", names.recall, "library", () => recallForPost(app, drafts));
  commands.onNote("recall-paragraph", names.recallParagraph, "pilcrow", (note) => {
    drafts.setDraft(note);
    const subject = paragraphOf(note);
    return recallInPanel(app, subject.text ? subject : subjectOf(note));
  });
  commands.always("follow", names.follow, "text-cursor", () => preferences.set("follow", !preferences.values.follow));
  commands.always("search", names.search, "search", openSearch);
  commands.always("ask", names.ask, "message-circle-question", () => openAsk(app));
  commands.when(
    "gather",
    t.gather.title,
    "list-tree",
    () => panelWithResults(app),
    (panel) => panel.gather(),
  );
}

export function addCaptureCommands(commands: Commands, capture: CaptureActions): void {
  const remember = (note: Draft) => capture.remember(subjectOf(note).text, note.file.path);
  commands.always("capture", names.capture, "lightbulb", () => capture.openDialog());
  commands.onNote("remember", names.remember, "bookmark", remember, (note) => subjectOf(note).type === "selection");
}

export function addSkillCommands(
  commands: Commands,
  { app, client, skills }: { app: App; client: Client; skills: SkillActions },
): void {
  const isSkill = ({ file }: Draft) => isSkillFile(app, client.layout, file.path);
  const onSkill = (id: string, name: string, icon: string, run: (skill: ShownSkill) => unknown) =>
    commands.onNote(id, name, icon, async ({ file }) => run(await skillAt(client, file.path)), isSkill);
  const lastAnswer = () => ModelDialog.last;

  commands.onNote("run-skill", names.runSkill, "play", ({ file }) => skills.pickAndRun(file));
  commands.onNote("learn-skill", names.learnSkill, "graduation-cap", (note) => skills.learnFrom(note));
  commands.when("last-answer", names.lastAnswer, "message-square", lastAnswer, (dialog) => dialog.open());
  onSkill("skill-run", names.skillRun, "play", (skill) => skills.run(skill));
  onSkill("skill-worked", names.skillWorked, "thumbs-up", (skill) => skills.askForFeedback(skill, "worked"));
  onSkill("skill-failed", names.skillFailed, "thumbs-down", (skill) => skills.askForFeedback(skill, "failed"));
  onSkill("skill-pin", names.skillPin, "pin", (skill) => skills.togglePin(skill));
  onSkill("skill-archive", names.skillArchive, "archive", (skill) => skills.toggleArchive(skill));
  onSkill("skill-history", names.skillHistory, "history", ({ name }) => openHistory(app, name));
}

export function addActivityCommands(commands: Commands, app: App, syncNow: () => unknown): void {
  commands.always("review", names.review, "list-checks", () => openActivity(app, "review"));
  commands.always("memories", names.memories, "brain", () => openActivity(app, "memories"));
  commands.always("changes", names.changes, "undo-2", () => openActivity(app, "changes"));
  commands.always("journey", names.journey, "route", () => openActivity(app, "journey"));
  commands.always("feeds", t.ways.feeds, "rss", () => openActivity(app, "feeds"));
  commands.always("sync", names.sync, "refresh-cw", syncNow);
  commands.always("conflicts", names.conflicts, "git-compare", () => openActivity(app, "sync"));
}

export function addSettingsCommands(commands: Commands, client: Client): void {
  const beforeSetUp = () => client.engine.state.mode === "search-only" || undefined;
  commands.when("set-up", names.setUp, "sparkles", beforeSetUp, () => goTo("setUp"));
  commands.always("model", t.ways.model, "plug", () => goTo("model"));
  commands.always("status", t.ways.status, "activity", () => goTo("status"));
}

export function addSelectionItems(
  app: App,
  capture: CaptureActions,
  menu: Menu,
  editor: Editor,
  { file }: MarkdownFileInfo,
): void {
  const subject = selectionIn(editor, file ?? undefined);
  const { text } = subject;
  if (text.trim() === "") return;
  const add = (title: string, icon: string, run: () => unknown) =>
    menu.addItem((item) =>
      item
        .setSection("selection")
        .setTitle(title)
        .setIcon(icon)
        .onClick(() => attempt(run)),
    );
  add(names.recallSelection, "library", () => recallInPanel(app, subject));
  add(names.remember, "bookmark", () => capture.remember(text, file?.path));
}
