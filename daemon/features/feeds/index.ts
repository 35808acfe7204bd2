import type { Language } from "../../core/i18n.js";
import type { TypedAddress } from "../../core/text/typed-addresses.js";
import { isWithin } from "../../core/vault/paths.js";
import { requireRepository } from "../../kernel/ports/history.js";
import type { Feature } from "../../kernel/feature.js";
import { RunReport } from "../../kernel/run-report.js";
import type { Job } from "../../kernel/scheduling/scheduler.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { CaptureInput } from "../vault/index.js";
import type { FEED_OPERATIONS } from "./api.js";
import { captureWithPages } from "./articles/capture.js";
import { DIGEST, feedChange } from "./changes.js";
import type { FeedsDeps } from "./deps.js";
import { feedItemsTool } from "./digest/feed-items-tool.js";
import type { FeedsService } from "./service.js";
import { subscriptionsOf } from "./subscriptions/subscriptions.js";

export type { FeedWords } from "./digest-words.js";
export type { DigestEntry } from "./digest/digest.js";
export type { FeedsService, Source } from "./service.js";
export { failureOf, failureOfStatus, FETCH_LIMITS, FetchFailure, retryTime } from "./web/fetch.js";

/** A ticked item is kept soon after its digest is saved, with time left to untick it. */
const AFTER_TICK_MS = 6000;

/** Subscriptions, the daily digest and kept articles. Most of the code loads on first use, so other commands start fast. */
export function feedsFeature(deps: FeedsDeps) {
  const { history, index, scheduler, openView } = deps;
  const subscribing = () => import("./subscriptions/subscribe.js");
  const openForCommand = async () => {
    await requireRepository(history);
    return openView();
  };
  const until = (signal: AbortSignal) => ({ ...deps, stopping: AbortSignal.any([deps.stopping, signal]) });
  const feature: Feature<typeof FEED_OPERATIONS> = {
    operations: {
      "feed/add": async (input) => (await subscribing()).addFeed(deps, await openForCommand(), input),
      "feed/import": async (file) => {
        await openForCommand();
        return (await subscribing()).importFeeds(deps, file);
      },
      "feed/remove": async ({ feed }) => (await subscribing()).removeFeed(deps, await openForCommand(), feed),
      "feed/list": async () => (await subscribing()).listFeeds(deps.state, await openForCommand()),
      "feed/digest": async () => (await import("./digest/latest-digest.js")).newestDigest(index, openView()),
      "feed/run": async () =>
        (await import("./digest/run.js")).runFeeds(deps, await openForCommand(), new RunReport(true)),
    },
    changes: [feedChange],
    tools: [feedItemsTool(deps)],
    jobs: deps.platform.cannotFetch ? [] : [gatherJob(deps)],
    start: () => ({
      noteChanged: (path) => {
        if (isWithin(path, index.layout.digests)) scheduler.runIn(AFTER_TICK_MS);
      },
    }),
  };
  const service: FeedsService = {
    searchArxiv: async (query, signal) => (await import("./sources/arxiv.js")).searchArxiv(until(signal), query),
    publicItems: async (signal, report) =>
      (await import("./sources/public-items.js")).publicItems(until(signal), report),
    keepSources: async (sources, options, signal) =>
      (await import("./sources/keep-sources.js")).keepSources(until(signal), await openForCommand(), sources, options),
  };
  return {
    ...feature,
    service,
    captureWithPages: (input: CaptureInput) => captureWithPages(deps, openForCommand, input),
    keepPage: async (typed: TypedAddress) =>
      (await import("./articles/keep-page.js")).keepTyped(deps, await openForCommand(), typed, undefined),
    latestDigest: async (language: Language) =>
      (await import("./digest/latest-digest.js")).latestDigest(deps, language),
  };
}

function gatherJob(deps: FeedsDeps): Job {
  const task = (subject: string, work: (deps: FeedsDeps, view: VaultView, report: RunReport) => Promise<unknown>) => ({
    subject,
    run: async () => void (await work(deps, deps.openView(), new RunReport(false))),
  });
  return {
    phase: "gather",
    tasks: async () => {
      const { keepTicked } = await import("./articles/ticks.js");
      const { keepUnreadPages } = await import("./articles/keep-page.js");
      const { digestIfDue } = await import("./digest/scheduled-digest.js");
      const view = deps.openView();
      const isRunner = await deps.runner.isThisDevice();
      const hasDigest = isRunner && view.settings.digestAt !== "off" && (await subscriptionsOf(view)).length > 0;
      deps.timetable.forget((key) => key === DIGEST && !hasDigest);
      return [
        ...(isRunner ? [task("keeping ticked items", keepTicked)] : []),
        task("keeping pages", keepUnreadPages),
        ...(hasDigest ? [task(DIGEST, digestIfDue)] : []),
      ];
    },
  };
}
