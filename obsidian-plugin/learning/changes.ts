import type { App } from "obsidian";
import { formatDateTime } from "../../daemon/core/notes/dates.js";
import type { Output } from "../../daemon/features/api.js";
import { isHidden } from "../../daemon/core/vault/paths.js";
import { Client } from "../client/client.js";
import { DraftTracker } from "../editor/draft-tracker.js";
import { UnsavedNotes } from "../editor/unsaved-notes.js";
import type { Change } from "../../daemon/features/vault/api.js";
import { titleOf } from "../recall/passage.js";
import { badge, button, linkButton, showState } from "../ui/controls.js";
import type { Page } from "../ui/page-loader.js";
import { drawInPages } from "../ui/long-list.js";
import { notifyOfChange } from "../ui/notices.js";
import { actorOf } from "../ui/pages.js";
import { t } from "../words/index.js";

interface ChangesDeps {
  app: App;
  client: Client;
  drafts: DraftTracker;
  unsaved: UnsavedNotes;
}

const MAX_CHANGES = 500;
const MAX_PATHS = 4;
/** Undoing these would delete the user's notes or settings, and the engine refuses. */
const SETUP_ACTIONS = ["adopt", "setup"];

export function changesPage(deps: ChangesDeps): Page<Output<"log">> {
  let hasOwnEdits = false;
  return {
    fetch: () => deps.client.call("log", { limit: MAX_CHANGES }),
    draw(el, { changes }, { refresh }) {
      const choice = el.createEl("label", "notewell-row notewell-muted notewell-choice");
      const box = choice.createEl("input", { type: "checkbox" });
      choice.appendText(t.changes.ownEdits);
      box.checked = hasOwnEdits;
      const list = el.createDiv();
      const undone = undoneIn(changes);
      const drawList = () => {
        hasOwnEdits = box.checked;
        const shown = changes.filter(({ actor, agent }) => hasOwnEdits || actor === "notewell" || agent);
        list.empty();
        if (shown.length === 0) showState(list, { icon: "history", text: t.changes.empty });
        drawInPages(list, shown, 40, (change) => drawChange(deps, list, change, undone.has(change.id), refresh));
      };
      box.addEventListener("change", drawList);
      drawList();
    },
  };
}

/** `changes` must be newest first, so that an undo which was itself undone is ignored. */
function undoneIn(changes: Change[]): Set<string> {
  const undone = new Set<string>();
  for (const { id, undoes } of changes) if (undoes && !undone.has(id)) undone.add(undoes);
  return undone;
}

function drawChange(
  deps: ChangesDeps,
  list: HTMLElement,
  change: Change,
  isUndone: boolean,
  refresh: () => Promise<void>,
): void {
  const { app, client, drafts, unsaved } = deps;
  const { id, actor, date, summary, action = "" } = change;
  const row = list.createDiv("notewell-change");
  const content = row.createDiv("notewell-grow");
  content.createDiv({ text: t.commitText(summary) }).toggleClass("notewell-struck", isUndone);
  const facts = content.createDiv("notewell-row notewell-facts");
  facts.createSpan({ text: `${formatDateTime(date)} · ${actorOf(actor)}` });
  const paths = change.paths.filter((path) => !isHidden(path) && app.vault.getFileByPath(path));
  for (const path of paths.slice(0, MAX_PATHS)) {
    linkButton(facts, titleOf(path), (event) => drafts.openBeside(path, {}, event));
  }
  if (paths.length > MAX_PATHS) facts.createSpan({ text: `+${paths.length - MAX_PATHS}` });
  if (isUndone) return void badge(row, t.changes.undone);
  if (SETUP_ACTIONS.includes(action)) return;
  button(row, t.common.undo, async () => {
    await unsaved.save(paths);
    notifyOfChange(client, await client.call("undo", { id }), t.common.undone);
    await refresh();
  });
}
