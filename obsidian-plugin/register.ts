import type { Plugin } from "obsidian";
import { ASK_VIEW, AskView } from "./ask/ask-view.js";
import { CaptureActions } from "./capture/capture.js";
import {
  addActivityCommands,
  addCaptureCommands,
  addRecallCommands,
  addSelectionItems,
  addSettingsCommands,
  addSkillCommands,
  Commands,
} from "./commands.js";
import { Client } from "./client/client.js";
import { DraftTracker } from "./editor/draft-tracker.js";
import { feedsPage } from "./feeds/feeds-page.js";
import { gather } from "./gather/gather-dialog.js";
import { changesPage } from "./learning/changes.js";
import { journeyPage } from "./learning/journey.js";
import { MemoriesPage } from "./learning/memories.js";
import { ReviewPage } from "./learning/review.js";
import { Preferences } from "./platform/preferences.js";
import { DeviceUiState } from "./platform/device-ui-state.js";
import { UnsavedNotes } from "./editor/unsaved-notes.js";
import { ACTIVITY_VIEW, ActivityView, openActivity } from "./learning/activity-view.js";
import { CardList, type CreateCardList } from "./recall/card-list.js";
import { Citations } from "./recall/citations.js";
import { Dismissals } from "./recall/dismissals.js";
import { dropExtension } from "./recall/drag.js";
import { InlineSuggest } from "./recall/inline-suggest.js";
import { LiveBlock } from "./recall/live-block.js";
import { marksExtension } from "./recall/marks.js";
import { RECALL_PANEL, recallForPost, RecallPanel } from "./recall/panel.js";
import type { ResultToolsDeps } from "./recall/result-tools.js";
import { Results, type CreateResults } from "./recall/results.js";
import { SearchDialog } from "./recall/search-dialog.js";
import { SourceLabels } from "./recall/source-labels.js";
import { SuggestionFinder } from "./recall/suggestions.js";
import { announceFailedDownload } from "./settings/download-notice.js";
import { FirstRun } from "./settings/first-run.js";
import { SectionDialog, settingsSections } from "./settings/sections.js";
import { SettingsTab } from "./settings/settings-tab.js";
import { SkillActions } from "./skills/actions.js";
import { SkillBars } from "./skills/bar.js";
import { HISTORY_VIEW, HistoryView } from "./skills/history-view.js";
import { syncPage } from "./sync/sync-page.js";
import { syncNow } from "./sync/sync-state.js";
import { attempt } from "./ui/controls.js";
import { addStatusItem } from "./ui/status.js";
import { type Way, ways } from "./ui/ways.js";
import { t } from "./words/index.js";

/** Builds the plugin's parts, gives each what it needs and registers it. Nothing is read until the layout is ready. */
export function register(plugin: Plugin, savedPreferences: unknown): Preferences {
  const { app } = plugin;
  const preferences = new Preferences(savedPreferences, (values) => plugin.saveData(values));
  const uiState = new DeviceUiState(app);
  const { unsent, linked } = uiState;
  const client = new Client(app);
  const dismissals = new Dismissals(uiState.dismissed, client);
  const drafts = new DraftTracker(app);
  const unsaved = new UnsavedNotes(app, client);
  const capture = new CaptureActions({ app, client, drafts, unsaved, unsent, linked });
  const skills = new SkillActions({ app, client, drafts, unsaved, unsent });
  const citations = new Citations(app, drafts, unsaved);
  const sourceLabels = new SourceLabels(uiState, preferences);

  const createFinder = () => new SuggestionFinder(app, dismissals, sourceLabels);
  const createCardList: CreateCardList = (el, dismiss) =>
    new CardList({ app, drafts, citations, sourceLabels }, el, dismiss);
  const createResults: CreateResults = (...given) =>
    new Results({ client, drafts, preferences, dismissals, createCardList }, ...given);
  const tools: ResultToolsDeps = {
    client,
    drafts,
    gather: (shown) => gather({ app, client, drafts, citations, sourceLabels }, shown),
  };
  const deps = { app, client, drafts, unsaved };
  const firstRun = new FirstRun(app, client, drafts);
  const sections = settingsSections(deps);
  const follow = (way: Way) => {
    if (way === "setUp") return firstRun.open();
    if (way === "restart") return client.engine.start();
    if (way in pages) return openActivity(app, way as keyof typeof pages);
    return new SectionDialog(deps, sections[way as keyof typeof sections]).open();
  };
  const pages = {
    review: () => new ReviewPage({ client, drafts, unsaved }),
    memories: () => new MemoriesPage({ app, client, drafts, unsaved, unsent }),
    changes: () => changesPage(deps),
    journey: () => journeyPage({ client, drafts }),
    feeds: () => feedsPage(deps),
    sync: () => syncPage(deps),
  };

  plugin.registerView(RECALL_PANEL, (leaf) => new RecallPanel(leaf, { ...tools, preferences, createResults }));
  plugin.registerView(ASK_VIEW, (leaf) => new AskView(leaf, { client, drafts, createCardList }));
  plugin.registerView(HISTORY_VIEW, (leaf) => new HistoryView(leaf, { client, drafts, unsaved }));
  plugin.registerView(ACTIVITY_VIEW, (leaf) => new ActivityView(leaf, client, pages));
  plugin.registerEditorExtension([
    drafts.extension,
    dropExtension(citations),
    marksExtension({ app, client, dismissals, drafts, preferences }),
  ]);
  plugin.registerEditorSuggest(new InlineSuggest(app, { drafts, preferences, citations, finder: createFinder() }));
  plugin.registerMarkdownCodeBlockProcessor("notewell", (source, el, context) =>
    context.addChild(new LiveBlock({ app, client, dismissals, createCardList }, el, source, context.sourcePath)),
  );
  // The `note` parameter opens a file whose name cannot be written in an Obsidian link.
  plugin.registerObsidianProtocolHandler("notewell", (link) =>
    attempt(() => (link.note ? drafts.openBeside(link.note.normalize("NFC")) : capture.fromLink(link))),
  );
  plugin.registerEvent(app.workspace.on("editor-menu", (...given) => addSelectionItems(app, capture, ...given)));

  const commands = new Commands(plugin, drafts);
  const openSearch = () => new SearchDialog(app, { drafts, citations, finder: createFinder() }).open();
  addRecallCommands(commands, { app, drafts, preferences, openSearch });
  addCaptureCommands(commands, capture);
  addSkillCommands(commands, { app, client, skills });
  addActivityCommands(commands, app, () => syncNow(deps));
  addSettingsCommands(commands, client);
  plugin.addRibbonIcon("library", t.commands.recall, () => attempt(() => recallForPost(app, drafts)));
  plugin.addRibbonIcon("lightbulb", t.commands.capture, () => capture.openDialog());
  addStatusItem(client, plugin.addStatusBarItem(), plugin);
  plugin.addSettingTab(new SettingsTab(plugin, client, preferences, sections));
  // The dialog that offered the way closes first, so that it does not take the focus back.
  plugin.register(ways.on("chosen", (way) => queueMicrotask(() => void attempt(() => follow(way)))));
  plugin.register(client.events.on("statusChanged", () => firstRun.offerOnce()));
  plugin.register(announceFailedDownload(client));

  void client.engine.warmUp();
  // The client stops the engine too, but only if the layout became ready.
  plugin.register(() => void client.engine.stop());
  app.workspace.onLayoutReady(() => {
    const skillBars = new SkillBars({ app, client, drafts, skills });
    for (const part of [client, drafts, uiState, unsaved, skillBars]) plugin.addChild(part);
    void attempt(() => capture.finishLinked());
  });
  return preferences;
}
