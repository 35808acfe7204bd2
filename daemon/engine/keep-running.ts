import type { DisplayText } from "../core/i18n.js";
import type { BackgroundWork } from "../kernel/feature.js";
import { SweepSchedule } from "../kernel/indexing/sweep-schedule.js";
import { AutoCommit } from "../kernel/writes/auto-commit.js";
import type { Engine } from "./engine.js";
import { engineMessages } from "./messages.js";

const MODEL_RETRY_MS = 60_000;
const SAVE_MS = 30 * 60_000;

export interface Running {
  pauseReason(): DisplayText | undefined;
  /** Commits the user's edits now, without waiting for them to settle. */
  commitNow(): Promise<unknown>;
  /** Does at once the work that fell due while the process was frozen. */
  resume(): void;
  close(): Promise<void>;
}

/** Keeps an engine in step with its vault, and its history up to date, until closed. */
export function keepRunning(engine: Engine): Running {
  const { parts, indexer, semantic, ages } = engine;
  engine.isRunning = true;
  const { writes, warnings, scheduler, events } = engine.kernel;
  const commitAfterSeconds = () => indexer.settings.commitAfterSeconds;
  const commits = new AutoCommit({ writes, warnings, history: engine.adapters.history, commitAfterSeconds });
  const sweeps = new SweepSchedule(indexer);
  const background: BackgroundWork[] = [];
  let isClosed = false;
  let minutesSinceFailure = 0;

  engine.index.events.on("recall", () => sweeps.vaultUsed());
  const retryModel = setInterval(() => {
    // Retry after 1, 2, 4 minutes and so on, because each try may download the model again.
    minutesSinceFailure = semantic.hasFailed ? minutesSinceFailure + 1 : 0;
    if (Number.isInteger(Math.log2(minutesSinceFailure))) void semantic.catchUp();
  }, MODEL_RETRY_MS);
  const save = setInterval(() => void Promise.all([indexer.save(), ages.save()]), SAVE_MS);

  const watcher = parts.watch({
    changed: (path) => void indexer.refresh(path).then(() => commits.edited()),
    failed: (problem) => {
      sweeps.isWatchBroken = true;
      warnings.set(".", engineMessages.notWatching({ cause: problem }));
    },
  });

  const started = (async () => {
    // Recovery comes first, because a crash may have left a note moved aside.
    const recovered = commits.flush("leave");
    await watcher.ready;
    // This scan finds the edits from before the watcher was ready. It is the first one, unless a query came sooner.
    await Promise.all([watcher.missesNothing ? undefined : indexer.refresh(), engine.index.ready()]);
    void indexer.save();
    await recovered;
    if (isClosed) return;
    // This waits for the index, because frequent collections would slow down building it.
    parts.reduceMemoryUse?.();
    indexer.events.on("change", (path) => {
      sweeps.vaultUsed();
      semantic.noteChanged(path);
      commits.edited();
      for (const work of background) work.noteChanged?.(path);
    });
    commits.edited();
    void semantic.catchUp();
    indexer.events.on("pdfsRead", () => void semantic.catchUp());
    indexer.pdfs.keepReading();
    void ages.save();
    events.on("commit", () => void indexer.settled().then(() => ages.update()));
    events.on("commit", () => background.forEach((work) => work.committed?.()));
    let ready = Promise.resolve();
    for (const feature of engine.allFeatures) {
      const work = feature.start?.(ready);
      if (work) background.push(work);
      ready = work?.ready ?? ready;
    }
    scheduler.start(ready);
  })();

  return {
    pauseReason: () => commits.paused,
    commitNow: () => commits.flush("commit"),
    resume: () => {
      for (const work of background) work.resumed?.();
      scheduler.runIn(0);
    },
    close: async () => {
      isClosed = true;
      for (const timer of [retryModel, save]) clearInterval(timer);
      sweeps.close();
      await watcher.close();
      await Promise.all([scheduler.stop(), ...background.map(async (work) => work.stop?.()), engine.interrupt()]);
      await Promise.all([engine.close(), started]);
      await commits.close();
      for (const work of background) await work.beforeExit?.();
    },
  };
}
