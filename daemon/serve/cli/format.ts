import type { DisplayText, Rendered } from "../../core/i18n.js";
import { dollars } from "../../core/text/script.js";
import { withTimeLeft } from "../../core/text/time-left.js";
import type { Status } from "../../features/api.js";
import { syncRows, syncSections } from "../../features/sync/cli/format.js";
import type { PluginInstall } from "../../features/vault/node/install-plugin.js";
import { labels } from "../../node/cli/labels.js";
import { translate } from "../../node/cli/language.js";
import { row, section, withReasons } from "../../node/cli/layout.js";
import { colours, inert } from "../../node/cli/terminal.js";
import type { Check } from "../doctor.js";
import type { InitResult } from "../init.js";
import { setupMessages, startMessages, statusMessages } from "./messages.js";

/** Translates a message, and makes the values in it safe to print. */
const shown = (text: DisplayText) => inert(translate(text));

export function formatMeaning({ semantic, semanticReason = "", model, progress, daemon }: Status): string {
  if (semantic === "ready") return shown(statusMessages.ready({ model }));
  if (semantic === "off") return colours.yellow(shown(statusMessages.off({ reason: semanticReason })));
  if (progress?.task === "downloading") {
    return shown(statusMessages.downloading({ model, percent: Math.round((100 * progress.done) / progress.total) }));
  }
  if (progress?.task !== "embedding") return shown(statusMessages.gettingReady());
  const figures = { done: progress.done.toLocaleString("en"), total: progress.total };
  if (!daemon) return shown(statusMessages.embeddingLater(figures));
  return shown(withTimeLeft(statusMessages.embedding(figures), progress.secondsLeft));
}

function learningRows({ learning, plugin }: Rendered<Status>): string[] {
  const { model, spentToday, dailyCap, queued, estimate, paused, reviews, watched, excluded } = learning;
  const connection = model
    ? statusMessages[model.cheap === model.strong ? "oneModel" : "twoModels"](model)
    : statusMessages[plugin ? "noSharedModel" : "noModel"]();
  const queue = model
    ? statusMessages.queuedWithCost({ count: queued, cost: dollars(estimate) })
    : statusMessages.queued({ count: queued });
  return [
    row(labels.learning(), shown(connection)),
    model && row(labels.spent(), shown(statusMessages.spent({ spent: dollars(spentToday), cap: dollars(dailyCap) }))),
    queued > 0 && row(labels.queued(), shown(queue)),
    paused && row(labels.held(), colours.yellow(inert(paused))),
    reviews > 0 && row(labels.review(), shown(statusMessages.reviews({ count: reviews }))),
    ...watched.map((folder) => row(labels.watching(), inert(folder))),
    ...excluded.map((folder) => row(labels.excluded(), inert(folder))),
  ].flatMap((line) => line || []);
}

export function formatStatus(status: Rendered<Status>): string {
  const { daemon, plugin, history, notes, passages } = status;
  const waiting = history.waiting.map(
    ({ id, summary, problem }) => `${id}  ${summary}${problem ? ` (${problem})` : ""}`,
  );
  const committing = statusMessages[daemon ? "commitsAfterPause" : plugin ? "commitsInPlugin" : "commitsOnNextRun"]();
  const noDaemon = statusMessages[plugin ? "inPlugin" : "notRunning"]();
  const paused = history.paused && colours.yellow(shown(statusMessages.paused({ reason: history.paused })));
  return [
    row(labels.vault(), inert(status.vault)),
    row(labels.daemon(), shown(daemon ? statusMessages.running(daemon) : noDaemon)),
    row(labels.index(), shown(statusMessages[status.indexing ? "indexing" : "indexed"]({ notes, passages }))),
    row(labels.meaning(), formatMeaning(status)),
    row(labels.history(), paused || shown(committing)),
    ...syncRows(status),
    ...learningRows(status),
    ...(status.agents.connected.length > 0 ? [row(labels.agents(), status.agents.connected.join(", "))] : []),
    ...syncSections(status.sync),
    ...section(labels.agentSkills(), withReasons(status.agents.warnings)),
    ...section(labels.waiting(), waiting),
    ...section(
      labels.latelyRefused(),
      status.learning.refused.map(({ summary, reason }) => `${summary}: ${reason}`),
    ),
    ...section(labels.notIndexed(), withReasons(status.skipped)),
    ...section(labels.warnings(), withReasons(status.warnings)),
    ...section(labels.keptOut(), withReasons(history.leftOut)),
  ].join("\n");
}

export function formatPlugin({ state, folder, problem = "" }: PluginInstall): string[] {
  if (state === "failed") return [colours.yellow(shown(setupMessages.pluginFailed({ folder, problem })))];
  return state === "installed" ? [shown(setupMessages.pluginInstalled({ folder }))] : [];
}

export function formatInit({ vault, repository, commits, paused, leftOut, plugin }: Rendered<InitResult>): string {
  const isUnchanged = commits.length === 0 && !paused;
  return [
    translate(setupMessages[isUnchanged ? "alreadyDone" : "done"]({ vault: colours.bold(inert(vault)) })),
    ...(repository === vault ? [] : [shown(setupMessages.insideRepository({ repository }))]),
    ...commits.map((summary) => shown(startMessages.committed()) + inert(summary)),
    ...(paused ? [colours.yellow(shown(setupMessages.nothingCommitted({ reason: paused })))] : []),
    shown(setupMessages.outOfGit()),
    ...formatPlugin(plugin),
    ...section(labels.keptOut(), withReasons(leftOut)),
  ].join("\n");
}

export function formatChecks(checks: Check[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length)) + 1;
  const marks = { ok: colours.green("ok  "), warning: colours.yellow("note"), failed: colours.red("FAIL") };
  return checks
    .map(({ name, state, detail }) => `${marks[state]}  ${colours.dim(name.padEnd(width))}${inert(detail)}`)
    .join("\n");
}
