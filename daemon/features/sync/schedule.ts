import { detailOf } from "../../core/errors.js";
import type { Settings } from "../../core/vault/settings.js";
import type { BackgroundWork } from "../../kernel/feature.js";
import { GIT_WARNING, type Warnings } from "../../kernel/warnings.js";
import { syncMessages } from "./messages.js";
import type { Syncer, SyncOutcome } from "./platform.js";
import type { SyncProblem, SyncReport } from "./service.js";

const AFTER_COMMIT_MS = 2000;
const SOON_MS = 3000;
const MAX_WAIT_MS = 10 * 60_000;
const BEFORE_EXIT_MS = 5000;

export interface ScheduleDeps {
  warnings: Warnings;
  indexedSettings: () => Settings;
  onSync: (report: SyncReport) => void;
}

/**
 * How long until the next cycle. Each failure in a row doubles it, and `chance` keeps devices from syncing together.
 */
export function delayAfter(retry: SyncProblem["retry"], failures: number, everyMs: number, chance: number): number {
  if (retry === "soon") return Math.min(SOON_MS, everyMs);
  const backedOff = Math.min(everyMs * 2 ** Math.max(0, failures - 1), Math.max(MAX_WAIT_MS, everyMs));
  return backedOff * (0.85 + 0.15 * chance);
}

/** Decides when a daemon syncs: at its start, soon after a commit, at intervals, and once more as it stops. */
export class SyncSchedule implements BackgroundWork {
  /** Other work waits for the first cycle, since another device may have done it or become the runner. */
  readonly ready: Promise<void>;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private dueAt = Infinity;
  private failures = 0;
  private problem: SyncProblem | undefined;
  private hasCommitted = false;
  private isClosed = false;

  constructor(
    private readonly deps: ScheduleDeps,
    private readonly openSyncer: () => Promise<Syncer>,
  ) {
    this.ready = this.run();
  }

  committed(): void {
    this.hasCommitted = true;
    if (!this.wasRefused) this.runIn(AFTER_COMMIT_MS);
  }

  resumed(): void {
    if (!this.wasRefused) this.runIn(0);
  }

  async stop(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await (await this.openSyncer().catch(() => undefined))?.interrupt();
    await this.ready;
  }

  /** Sends the last edits before a laptop is shut down, if the remote answers at once. */
  async beforeExit(): Promise<void> {
    if (!this.hasCommitted || this.everyMs === 0 || this.problem?.retry === "seldom") return;
    const syncer = await this.openSyncer();
    await syncer.sync(undefined, AbortSignal.timeout(BEFORE_EXIT_MS));
  }

  /** A server may lock out someone who keeps failing to sign in. */
  private get wasRefused(): boolean {
    return this.problem?.state === "paused" && this.problem.retry === "seldom";
  }

  private get everyMs(): number {
    return this.deps.indexedSettings().syncEverySeconds * 1000;
  }

  private runIn(ms: number): void {
    if (this.isClosed || performance.now() + ms >= this.dueAt) return;
    clearTimeout(this.timer);
    this.dueAt = performance.now() + ms;
    this.timer = setTimeout(() => void this.run(), ms);
  }

  private async run(): Promise<void> {
    const { warnings } = this.deps;
    this.dueAt = Infinity;
    try {
      const syncer = await this.openSyncer();
      if (this.isClosed) return;
      await (this.everyMs > 0 ? syncer.sync() : syncer.scanForConflicts());
      warnings.clear("sync");
    } catch (error) {
      // If there is no repository, the warning about commits already says so.
      if (!warnings.has(GIT_WARNING)) warnings.set("sync", syncMessages.stopped({ cause: detailOf(error) }));
    }
    // While sync is turned off, this still runs every minute, to notice when it is turned on.
    this.runIn(delayAfter(this.problem?.retry, this.failures, this.everyMs || 60_000, Math.random()));
  }

  onOutcome({ problem, cycle }: SyncOutcome): void {
    const hasRecovered = this.failures > 0 && !problem;
    this.problem = problem;
    this.failures = problem?.retry === "seldom" ? this.failures + 1 : 0;
    if (cycle) {
      this.deps.onSync({
        problem,
        received: cycle.received.size,
        sent: cycle.sent,
      });
    }
    if (hasRecovered && this.everyMs > 0) this.runIn(this.everyMs);
  }
}
