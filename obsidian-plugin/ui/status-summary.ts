import { Platform } from "obsidian";
import { render, type Rendered } from "../../daemon/core/i18n.js";
import type { Progress } from "../../daemon/core/schemas.js";
import { withTimeLeft } from "../../daemon/core/text/time-left.js";
import type { Status } from "../../daemon/features/api.js";
import { dollars } from "../../daemon/core/text/script.js";
import type { Client } from "../client/client.js";
import { language, t } from "../words/index.js";

/** The status, worded for the status bar, the panel and the settings tab. */
export interface StatusSummary {
  icon: string;
  mode: string;
  /** The long work that is under way, if any. */
  task: string | undefined;
  /** What is missing or wrong, and what to do about it. */
  missing: string[];
  reviews: number;
  spending: string | undefined;
  /** Absent where the vault is not synced and has no conflict. */
  sync: { icon: string; text: string; needsUser: boolean } | undefined;
}

const percent = ({ done, total, secondsLeft }: Omit<Progress, "task">) =>
  total > 0 ? render(withTimeLeft(` ${Math.floor((100 * done) / total)}%`, secondsLeft), language) : "…";
const present = (lines: (string | false | undefined)[]) => lines.flatMap((line) => line || []);

export function summarizeStatus({ status, searchStatus, reviewCount }: Client): StatusSummary {
  const { running } = t;
  const idle = { task: undefined, missing: [], reviews: 0, spending: undefined, sync: undefined };
  if (searchStatus) {
    const { progress, skipped, warnings } = searchStatus;
    return {
      ...idle,
      icon: "unplug",
      mode: running.local,
      task: progress && running.tasks.indexing + percent(progress),
      missing: present([
        running.localLacks,
        Platform.isMobile ? running.phoneAdvice : running.startAdvice,
        skipped.length > 0 && running.leftOut(skipped.length),
        ...warnings.map(({ reason }) => reason),
      ]),
    };
  }
  if (!status) return { ...idle, icon: "loader", mode: running.starting };
  const { progress, semantic, semanticReason = "", history, learning, skipped, warnings } = status;
  const problemCount = skipped.length + warnings.length;
  return {
    icon: "library",
    mode: semantic === "off" ? running.daemonWithoutMeaning : running.daemon,
    // A later daemon may have tasks that this plugin has no word for.
    task: progress && (running.tasks[progress.task] ?? progress.task) + percent(progress),
    missing: present([
      semantic === "off" && running.meaningOff(semanticReason),
      !learning.model && running.noModel,
      history.paused && running.historyPaused(history.paused),
      history.waiting.length > 0 && running.waiting(history.waiting.length),
      learning.paused && running.learningPaused(learning.paused),
      problemCount > 0 && running.troubled(problemCount),
    ]),
    reviews: reviewCount,
    spending: learning.model ? running.spent(dollars(learning.spentToday), dollars(learning.dailyCap)) : undefined,
    sync: syncOf(status.sync),
  };
}

function syncOf({ state, conflicts }: Rendered<Status>["sync"]): StatusSummary["sync"] {
  if (state !== "paused" && conflicts.length > 0) {
    return { icon: "git-compare", text: t.sync.conflicts(conflicts.length), needsUser: true };
  }
  if (state === "off") return undefined;
  const icon = { synced: "cloud", pending: "refresh-cw", paused: "circle-pause", offline: "cloud-off" }[state];
  return { icon, text: t.sync.states[state], needsUser: state === "paused" };
}
