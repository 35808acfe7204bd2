import type { Plugin } from "obsidian";
import { ASK_VIEW, AskView } from "./ask/ask-view.js";
import { CaptureActions } from "./capture/capture.js";
import {
  addActivityCommands,
  addCaptureCommands,
  addRecallCommands,
  addSelectionItems,
  addSkillCommands,
  Commands,
} from "./commands.js";
import { Client } from "./client/client.js";
import { DraftTracker } from "./editor/draft-tracker.js";
import { gather } from "./gather/gather-dialog.js";
import { changesPage } from "./learning/changes.js";
import { journeyPage } from "./learning/journey.js";
import { MemoriesPage } from "./learning/memories.js";
import { ReviewPage } from "./learning/review.js";
import { Preferences } from "./platform/preferences.js";
import { DeviceUiState } from "./platform/device-ui-state.js";
import { UnsavedNotes } from "./editor/unsaved-notes.js";
import { ACTIVITY_VIEW, ActivityView } from "./learning/activity-view.js";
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
import { SkillActions } from "./skills/actions.js";
import { SkillBars } from "./skills/bar.js";
import { HISTORY_VIEW, HistoryView } from "./skills/history-view.js";
import { syncNow, syncPage } from "./sync/sync-page.js";
import { attempt } from "./ui/controls.js";
import { SettingsTab } from "./ui/settings-tab.js";
import { addStatusItem } from "./ui/status.js";
import { t } from "./words/index.js";

/** Builds the plugin's parts, gives each what it needs and registers it. Nothing is read until the layout is ready. */
export function register(plugin: Plugin, savedPreferences: unknown): Preferences {
  const { app } = plugin;
  const preferences = new Preferences(savedPreferences, (values) => plugin.saveData(values));
  const uiState = new DeviceUiState(app);
  const { unsent } = uiState;
  const client = new Client(app);
  const dismissals = new Dismissals(uiState.dismissed, client);
  const drafts = new DraftTracker(app);
  const unsaved = new UnsavedNotes(app, client);
  const capture = new CaptureActions({ app, client, drafts, unsaved, unsent });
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
  const pages = {
    review: () => new ReviewPage({ client, drafts, unsaved }),
    memories: () => new MemoriesPage({ app, client, drafts, unsaved, unsent }),
    changes: () => changesPage({ app, client, drafts, unsaved }),
    journey: () => journeyPage({ client, drafts }),
    sync: () => syncPage({ app, client, drafts, unsaved }),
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
  addActivityCommands(commands, app, () => syncNow({ client, drafts, unsaved }));
  plugin.addRibbonIcon("library", t.commands.recall, () => attempt(() => recallForPost(app, drafts)));
  addStatusItem(app, client, plugin.addStatusBarItem(), plugin);
  plugin.addSettingTab(new SettingsTab(plugin, client, preferences));

  app.workspace.onLayoutReady(() => {
    const skillBars = new SkillBars({ app, client, drafts, skills });
    for (const part of [client, drafts, uiState, unsaved, skillBars]) plugin.addChild(part);
  });
  return preferences;
}
