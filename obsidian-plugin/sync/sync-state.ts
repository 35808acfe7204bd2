import { MEGABYTE } from "../../daemon/core/limits.js";
import { formatDateTime } from "../../daemon/core/notes/dates.js";
import type { Input, Output } from "../../daemon/features/api.js";
import type { Client } from "../client/client.js";
import type { Carrier } from "../engine/protocol.js";
import { choose } from "../settings/choices.js";
import { offerSharing } from "../settings/daemon.js";
import { drawSwitch } from "../settings/device.js";
import { badge, button } from "../ui/controls.js";
import { Form } from "../ui/form.js";
import { drawInPages } from "../ui/long-list.js";
import { notify, notifyOfChange } from "../ui/notices.js";
import { inPluginWords, onTheSpot, wayAction } from "../ui/ways.js";
import { t } from "../words/index.js";
import type { SyncDeps } from "./conflict.js";
import { connectRemote, remoteFields } from "./remote-form.js";

type Sync = Output<"status">["sync"];
type Refresh = () => Promise<void>;

export interface SyncState extends Sync {
  carrier: Carrier | undefined;
  syncsAnyway: boolean;
  keepsHistory: boolean;
  hasDaemon: boolean;
  hasToken: boolean;
  /** How far a long sync has got. */
  task: string | undefined;
}

const words = t.sync;
const TONES = { off: "plain", synced: "good", pending: "plain", paused: "warning", offline: "warning" } as const;

const ANSWERS: Record<NonNullable<Sync["asks"]>, [label: string, answers: Input<"sync">, cls?: string][]> = {
  "first-sync": [[words.begin, {}]],
  deletions: [
    [words.restore, { deletions: "restore" }, "mod-cta"],
    [words.allowDeletions, { deletions: "allow" }, "mod-warning"],
  ],
  histories: [[words.mergeHistories, { mergeHistories: true }]],
  hooks: [[words.allowHooks, { allowHooks: true }, "mod-warning"]],
  unsent: [
    [words.dropIgnored, { unsent: "squash" }, "mod-cta"],
    [words.sendIgnored, { unsent: "send" }, "mod-warning"],
  ],
  "large-download": [[words.allowDownload, { allowLargeDownload: true }]],
  "sign-in": [[t.common.retry, {}]],
};

function announce({ state, reason = "", conflicts, asks }: Output<"sync">): void {
  const needsUser = asks !== undefined || conflicts.length > 0 || state === "paused";
  const detail = state !== "synced" ? inPluginWords(reason) : conflicts.length > 0 && words.conflicts(conflicts.length);
  notify([words.states[state], detail].filter(Boolean).join(" · "), ...(needsUser ? [wayAction("sync")] : []));
}

/** Saves the open notes first, so that their latest text is synced too. */
async function sync({ client, drafts, unsaved }: Omit<SyncDeps, "app">, answers: Input<"sync">) {
  await unsaved.save(drafts.openNotes().map(({ file }) => file.path));
  return client.call("sync", answers);
}

export const syncNow = (deps: Omit<SyncDeps, "app">) => sync(deps, {}).then(announce);

export function drawSyncState(deps: SyncDeps, el: HTMLElement, state: SyncState, refresh: Refresh): void {
  const { client } = deps;
  const { asks, remote = "", syncedAt, carrier, downloadBytes } = state;
  const head = el.createDiv("notewell-row");
  badge(head, state.task ?? words.states[state.state], TONES[state.state]);
  head.createSpan({ text: remote, cls: "notewell-grow notewell-address" });
  if (syncedAt) head.createSpan({ text: words.last(formatDateTime(syncedAt)), cls: "notewell-muted" });
  if (carrier) {
    if (!state.syncsAnyway) el.createEl("p", { text: words.carried(words.carriers[carrier]) });
    drawSwitch(client, el, "syncsAnyway", words.anyway(words.carriers[carrier]), state.syncsAnyway);
    if (!state.syncsAnyway) return drawRunner(client, el, state.runner);
  }
  if (!state.keepsHistory) {
    el.createEl("p", { text: words.needsHistory, cls: "notewell-caveat" });
    button(el.createDiv("notewell-row"), t.history.keep.label, () => choose(client, { history: true }));
  }
  if (state.state === "off") {
    el.createEl("p", { text: words.intro });
    return drawRemote(client, el, state, refresh);
  }

  // The engine reports a pause until the sync that answers it has ended, and the question must not be put twice.
  if (state.task) return void el.createEl("p", { text: words.working, cls: "notewell-muted" });

  const reason = asks === "first-sync" ? words.firstSync : state.reason;
  if (reason) {
    // The class gives a reason its capital, which an address must not get.
    const cls = /^\w+:\/\//.test(reason) ? "notewell-address" : "notewell-reason";
    el.createEl("p", { text: onTheSpot(inPluginWords(reason)), cls });
  }
  if (downloadBytes) el.createEl("p", { text: words.downloadSize(Math.ceil(downloadBytes / MEGABYTE)) });
  // The page shows a pause by itself, so only success gets a notice.
  const answer = (answers: Input<"sync">) => () =>
    showingWork(el, sync(deps, answers))
      .then((outcome) => outcome.state === "synced" && notify(words.states.synced))
      .finally(refresh);
  const row = el.createDiv("notewell-row notewell-offers");
  for (const [label, answers, cls] of asks ? ANSWERS[asks] : [[words.now, {}] as const]) {
    button(row, label, answer(answers), cls);
  }
  if (state.asksIfPrivate) {
    const question = el.createEl("p", "notewell-row notewell-facts");
    question.createSpan({ text: words.isPrivate });
    button(question, words.confirmPrivate, answer({ remoteIsPrivate: true }));
  }
  if (asks === "sign-in" && state.hasDaemon && state.hasToken) offerSharing(client, el, refresh);
  drawRunner(client, el, state.runner);
  drawFiles(client, el, state, refresh, answer({ allowHidden: true }));
  const change = fold(el, "change-remote", words.change);
  change.open = asks === "sign-in";
  drawRemote(client, change, state, refresh);
}

/** A first sync can take minutes, and a dimmed button alone would look like a hang. */
function showingWork<T>(el: HTMLElement, work: Promise<T>): Promise<T> {
  const line = createEl("p", { text: words.working, cls: "notewell-accent", attr: { role: "status" } });
  el.querySelector(".notewell-offers")?.after(line);
  return work.finally(() => line.remove());
}

function fold(el: HTMLElement, name: string, text: string): HTMLDetailsElement {
  const details = el.createEl("details", { attr: { name } });
  details.createEl("summary", { text });
  return details;
}

function drawRemote(client: Client, el: HTMLElement, state: SyncState, refresh: Refresh): void {
  const form = new Form(el);
  const current = state.state === "off" ? undefined : state.remote;
  const typed = remoteFields(form, form.el, current);
  const connect = async () => {
    const outcome = await showingWork(form.el, connectRemote(client, typed(), current));
    form.reset();
    if (outcome.state === "synced") notify(words.states.synced);
    await refresh();
    if (outcome.asks === "sign-in") throw new Error(inPluginWords(outcome.reason ?? ""));
  };
  form.button(words.connect, connect, "mod-cta");
  if (current && state.hasToken) {
    form.button(words.forgetToken, () => client.engine.remote.setSyncToken(current, undefined).then(refresh));
  }
}

export function drawRunner(client: Client, el: HTMLElement, runner: Sync["runner"]): void {
  const role = el.createEl("p", "notewell-row notewell-facts");
  role.createSpan({ text: runner.isThisDevice ? words.runsHere : words.runsOn(runner.device) });
  if (runner.isThisDevice) return;
  const move = async () => notifyOfChange(client, await client.call("sync/runner", {}), words.runsHere);
  button(role, words.runHere, move, "notewell-link");
}

function drawFiles(client: Client, el: HTMLElement, state: SyncState, refresh: Refresh, allowHidden: () => unknown) {
  const { largeFiles = [] } = state;
  const warnings = state.warnings.filter(({ path }) => !largeFiles.includes(path));
  if (largeFiles.length > 0) {
    const details = fold(el, "large-files", words.largeFiles(largeFiles.length));
    drawInPages(details, largeFiles, 20, (path) => {
      const row = details.createDiv("notewell-change");
      row.createDiv({ text: path, cls: "notewell-grow" });
      button(row, words.fetch, () => client.call("sync/fetch", { path }).then(announce).finally(refresh));
    });
  }
  if (warnings.length === 0) return;
  const details = fold(el, "warnings", words.warnings(warnings.length));
  details.addClass("notewell-findings");
  const list = details.createEl("ul");
  drawInPages(details, warnings, 50, ({ path, reason }) =>
    list.createEl("li", { text: `${path}: ${inPluginWords(reason)}` }),
  );
  if (warnings.some(({ reason }) => reason.includes("--allow-hidden"))) {
    button(details.createDiv("notewell-row notewell-offers"), words.allowHidden, allowHidden, "mod-warning");
  }
}
