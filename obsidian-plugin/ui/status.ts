import { type App, type Component, setIcon, setTooltip } from "obsidian";
import { Client } from "../client/client.js";
import { openActivity } from "../learning/activity-view.js";
import { t } from "../words/index.js";
import { linkButton } from "./controls.js";
import { type StatusSummary, summarizeStatus } from "./status-summary.js";

function keepDrawn(client: Client, owner: Component, draw: (running: StatusSummary) => void): void {
  let drawn = "";
  const update = () => {
    const running = summarizeStatus(client);
    const json = JSON.stringify(running);
    if (json !== drawn) draw(running);
    drawn = json;
  };
  owner.register(client.events.on("statusChanged", update));
  update();
}

export function addStatusItem(app: App, client: Client, item: HTMLElement, owner: Component): void {
  const el = linkButton(item, "", () => openActivity(app, client.reviewCount > 0 ? "review" : "changes"));
  el.addClass("notewell-status");
  const syncEl = linkButton(item, "", () => openActivity(app, "sync"));
  syncEl.addClass("notewell-status");
  item.addClass("mod-clickable", "notewell-statuses");
  keepDrawn(client, owner, ({ icon, mode, task, missing, reviews, spending, sync }) => {
    syncEl.empty();
    syncEl.toggle(sync !== undefined);
    if (sync) {
      setIcon(syncEl.createSpan("status-bar-item-icon"), sync.icon);
      if (sync.needsUser) syncEl.createSpan({ text: sync.text, cls: "notewell-accent" });
      setTooltip(syncEl, `Notewell · ${sync.text}`, { placement: "top" });
    }
    el.empty();
    setIcon(el.createSpan("status-bar-item-icon"), icon);
    if (task) el.createSpan({ text: task });
    if (reviews > 0) el.createSpan({ text: t.running.reviews(reviews), cls: "notewell-accent" });
    if (spending) el.createSpan({ text: spending });
    setTooltip(el, [`Notewell · ${mode}`, ...missing].join("\n"), { placement: "top" });
  });
}

/**
 * Adds the status line at the foot of the panel. A phone has no status bar, so this shows all that the status item
 * does.
 */
export function addStatusLine(app: App, client: Client, parent: HTMLElement, owner: Component): void {
  const details = parent.createEl("details", "notewell-running");
  const [summary, body] = [details.createEl("summary"), details.createDiv()];
  keepDrawn(client, owner, ({ icon, mode, task, missing, reviews, spending, sync }) => {
    summary.empty();
    setIcon(summary.createSpan("notewell-icon"), icon);
    summary.createSpan({ text: mode, cls: "notewell-grow" });
    if (task) summary.createSpan({ text: task, cls: "notewell-accent" });
    setIcon(summary.createSpan("notewell-icon notewell-chevron"), "chevron-up");
    body.empty();
    for (const text of missing.length > 0 ? missing : [t.running.nothingMissing]) body.createEl("p", { text });
    if (spending) body.createEl("p", { text: spending });
    if (sync) linkButton(body.createEl("p"), sync.text, () => openActivity(app, "sync"));
    if (reviews > 0) linkButton(body, t.running.reviews(reviews), () => openActivity(app, "review"));
  });
}
