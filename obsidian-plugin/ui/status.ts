import { type Component, setIcon, setTooltip } from "obsidian";
import { Client } from "../client/client.js";
import { t } from "../words/index.js";
import { explain, linkButton } from "./controls.js";
import { drawInPages } from "./long-list.js";
import { definePage } from "./page-loader.js";
import { type StatusSummary, summarizeStatus } from "./status-summary.js";
import { goTo, inPluginWords } from "./ways.js";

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

export function addStatusItem(client: Client, item: HTMLElement, owner: Component): void {
  const el = linkButton(item, "", () =>
    goTo(summarizeStatus(client).needs ?? (client.reviewCount > 0 ? "review" : "changes")),
  );
  el.addClass("notewell-status");
  const syncEl = linkButton(item, "", () => goTo("sync"));
  syncEl.addClass("notewell-status");
  item.addClass("mod-clickable", "notewell-statuses");
  keepDrawn(client, owner, ({ icon, mode, needs, task, missing, reviews = 0, spending, sync }) => {
    syncEl.empty();
    syncEl.toggle(sync !== undefined);
    if (sync) {
      setIcon(syncEl.createSpan("status-bar-item-icon"), sync.icon);
      if (sync.needsUser) syncEl.createSpan({ text: sync.text, cls: "notewell-accent" });
      setTooltip(syncEl, `Notewell · ${sync.text}`, { placement: "top" });
    }
    el.empty();
    setIcon(el.createSpan("status-bar-item-icon"), icon);
    if (needs) el.createSpan({ text: needs === "setUp" ? t.ways.setUp : mode, cls: "notewell-accent" });
    if (task) el.createSpan({ text: task });
    if (reviews > 0) el.createSpan({ text: t.running.reviews(reviews), cls: "notewell-accent" });
    if (spending) el.createSpan({ text: spending });
    setTooltip(el, [`Notewell · ${mode}`, ...missing.map(([text]) => inPluginWords(text))].join("\n"), {
      placement: "top",
    });
  });
}

/**
 * Adds the status line at the foot of the panel. A phone has no status bar, so this shows all that the status item
 * does.
 */
export function addStatusLine(client: Client, parent: HTMLElement, owner: Component): void {
  const details = parent.createEl("details", "notewell-running");
  const [summary, body] = [details.createEl("summary"), details.createDiv()];
  keepDrawn(client, owner, ({ icon, mode, needs, task, missing, reviews = 0, spending, sync }) => {
    summary.empty();
    setIcon(summary.createSpan("notewell-icon"), icon);
    summary.createSpan({ text: mode, cls: "notewell-grow" });
    if (needs === "setUp") linkButton(summary, t.firstRun.submit, () => goTo(needs));
    if (task) summary.createSpan({ text: task, cls: "notewell-accent" });
    setIcon(summary.createSpan("notewell-icon notewell-chevron"), "chevron-up");
    body.empty();
    if (needs === "status") details.open = true;
    drawMissing(body, missing);
    if (spending) body.createEl("p", { text: spending });
    if (sync) linkButton(body.createEl("p"), sync.text, () => goTo("sync"));
    if (reviews > 0) linkButton(body, t.running.reviews(reviews), () => goTo("review"));
  });
}

function drawMissing(el: HTMLElement, missing: StatusSummary["missing"]): void {
  if (missing.length === 0) el.createEl("p", { text: t.running.nothingMissing });
  for (const gap of missing) explain(el.createEl("p"), ...gap);
}

/** The status in full, with each file that has a problem and each change that waits. */
export const statusPage = (client: Client) =>
  definePage({
    refreshesOn: "statusChanged",
    fetch() {
      const { skipped = [], warnings = [], history } = client.status ?? client.searchStatus ?? {};
      const waiting =
        history?.waiting.map(({ summary, problem }) =>
          t.running.waitingChange([summary, problem].filter(Boolean).join(" · ")),
        ) ?? [];
      const problems = [...warnings, ...skipped].map(({ path, reason }) => `${path}: ${reason}`);
      return { ...summarizeStatus(client), details: [...waiting, ...problems] };
    },
    draw(el, { mode, task, missing, details }) {
      el.createEl("p").createEl("strong", { text: [mode, task].filter(Boolean).join(" · ") });
      const others = missing.filter(([, way]) => way !== "status");
      if (others.length > 0 || details.length === 0) drawMissing(el, others);
      drawInPages(el, details, 10, (text) => explain(el.createEl("p", "notewell-facts"), text));
    },
  });
