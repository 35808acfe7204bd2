import { render, type Rendered } from "../../daemon/core/i18n.js";
import type { Progress } from "../../daemon/core/schemas.js";
import { withTimeLeft } from "../../daemon/core/text/time-left.js";
import type { Status } from "../../daemon/features/api.js";
import { dollars } from "../../daemon/core/text/script.js";
import type { Client } from "../client/client.js";
import { language, t } from "../words/index.js";
import type { Way } from "./ways.js";

type Gap = [text: string, way?: Way];

/** The status, worded for the status bar, the panel and the settings tab. */
export interface StatusSummary {
  icon: string;
  mode: string;
  /** What the user must do before Notewell can run. */
  needs?: Way;
  /** The long work that is under way, if any. */
  task?: string | undefined;
  /** What is missing or wrong, and where to mend it. */
  missing: Gap[];
  reviews?: number;
  spending?: string | undefined;
  /** Absent where the vault is not synced and has no conflict. */
  sync?: { icon: string; text: string; needsUser: boolean } | undefined;
}

const { running } = t;
const present = (gaps: (Gap | false | undefined | "")[]) => gaps.filter((gap): gap is Gap => Boolean(gap));

export function taskText({ task, done, total, secondsLeft }: Progress): string {
  const share = total > 0 ? render(withTimeLeft(` ${Math.floor((100 * done) / total)}%`, secondsLeft), language) : "…";
  // A later daemon may have tasks that this plugin has no word for.
  return ((running.tasks as Record<string, string>)[task] ?? task) + share;
}

export function meaningState({ status }: Client): string | undefined {
  if (!status) return undefined;
  const { semantic, semanticReason = "", progress } = status;
  if (progress?.task === "downloading" || progress?.task === "embedding") return taskText(progress);
  return semantic === "off" ? running.meaningOff(semanticReason) : t.meaning.states[semantic];
}

export function summarizeStatus(client: Client): StatusSummary {
  const { status, searchStatus, reviewCount } = client;
  const { mode, problem = "", choices, asksPrivateFolders } = client.engine.state;
  if (mode === "search-only" && !status) {
    const { progress, skipped = [], warnings = [] } = searchStatus ?? {};
    return {
      icon: "search",
      mode: running.searchOnly,
      needs: "setUp",
      task: progress && taskText(progress),
      missing: present([
        [running.notSetUp, "setUp"],
        skipped.length > 0 && [running.leftOut(skipped.length)],
        ...warnings.map(({ reason }): Gap => [reason]),
      ]),
    };
  }
  if (!status) {
    if (mode === "standing-by") {
      return { icon: "circle-pause", mode: running.standingBy, missing: [[running.elsewhere]] };
    }
    if (mode !== "failed") return { icon: "loader", mode: running.starting, missing: [[running.startsSoon]] };
    const text = running.failedBecause(render(problem, language));
    return { icon: "circle-alert", mode: running.failed, needs: "status", missing: [[text, "restart"]] };
  }
  const { progress, semantic, semanticReason = "", semanticBacklog = 0, history, learning, skipped, warnings } = status;
  const problemCount = skipped.length + warnings.length;
  const routes = semantic === "off" || progress?.task === "downloading" ? running.withoutMeaning : running.withMeaning;
  const isDeclined = !status.daemon && choices?.meaning === false;
  return {
    icon: "library",
    mode: status.daemon ? running.daemon(routes) : running.own(routes),
    task: progress && taskText(progress),
    missing: present([
      semantic === "off" && [isDeclined ? running.meaningDeclined : running.meaningOff(semanticReason), "meaning"],
      semanticBacklog > 0 && [running.backlog(semanticBacklog), "meaning"],
      !learning.model && [running.noModel, "model"],
      Boolean(learning.model) && asksPrivateFolders && [running.unconfirmed, "privacy"],
      history.paused && [running.historyPaused(history.paused)],
      history.waiting.length > 0 && [running.waiting(history.waiting.length), "status"],
      learning.paused && [running.learningPaused(learning.paused)],
      problemCount > 0 && [running.troubled(problemCount), "status"],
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
