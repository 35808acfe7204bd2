import type { App } from "obsidian";
import type { Input, Output } from "../../daemon/features/api.js";
import { formatDateTime } from "../../daemon/core/notes/dates.js";
import { Client } from "../client/client.js";
import { DraftTracker } from "../editor/draft-tracker.js";
import { UnsavedNotes } from "../editor/unsaved-notes.js";
import { button, linkButton } from "../ui/controls.js";
import { renderDiff } from "../ui/diff.js";
import { notifyOfChange } from "../ui/notices.js";
import { t } from "../words/index.js";

export interface SyncDeps {
  app: App;
  client: Client;
  drafts: DraftTracker;
  unsaved: UnsavedNotes;
}

type Conflict = Output<"sync/conflicts">["conflicts"][number];

/** Draws the two texts of a conflict, and the buttons that choose between them. */
export function drawConflict(deps: SyncDeps, el: HTMLElement, conflict: Conflict, refresh: () => Promise<void>): void {
  const { app, client, drafts, unsaved } = deps;
  const { path, kind, note, diff, canKeepBoth, version } = conflict;
  const words = t.sync[kind];
  el.createEl("strong", { text: note.replace(/\.md$/i, "") });
  el.createEl("p", { text: conflict.isReopened ? t.sync.reopened : words.about, cls: "notewell-muted" });

  const legend = el.createDiv("notewell-row notewell-facts notewell-sides");
  for (const [side, file] of [
    ["first", note],
    ["second", path],
  ] as const) {
    const key = legend.createSpan(`mod-${side}`);
    if (app.vault.getFileByPath(file)) linkButton(key, words[side], (event) => drafts.openBeside(file, {}, event));
    else key.setText(words[side]);
    const writer = conflict[side];
    if (writer) {
      key.appendText(
        ` ${t.sync.writtenOn(writer.isThisDevice ? undefined : writer.device, formatDateTime(writer.date))}`,
      );
    }
  }
  if (diff) renderDiff(el, diff, "unnamed");
  else el.createEl("p", { text: t.sync.cannotCompare });

  const keep = (choice: Input<"sync/resolve">["keep"]) => async () => {
    try {
      // Saving first lets the engine notice if the text has changed since it was compared.
      await unsaved.save([note, path]);
      notifyOfChange(client, await client.call("sync/resolve", { path, keep: choice, version }), t.sync.resolved);
    } finally {
      await refresh();
    }
  };
  const row = el.createDiv("notewell-row notewell-offers");
  if (canKeepBoth) button(row, t.sync.keepBoth, keep("both"), "mod-cta");
  button(row, words.keepFirst, keep("first"));
  button(row, words.keepSecond, keep("second"));
}
