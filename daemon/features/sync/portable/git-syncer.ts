import { NotewellError } from "../../../core/errors.js";
import type { DisplayText } from "../../../core/i18n.js";
import { DAY_MS } from "../../../core/notes/dates.js";
import { LockedQueue } from "../../../kernel/locked-queue.js";
import type { VaultSettings } from "../../../kernel/ports/settings.js";
import { sidesOfConflict } from "../../../portable/git/sync/conflict-sides.js";
import { survey } from "../../../portable/git/sync/survey.js";
import { DEFAULT_REMOTE, type Upstream } from "../../../portable/git/sync/upstream.js";
import type { SyncAnswers, SyncStatus } from "../api.js";
import { syncMessages } from "../messages.js";
import type { Syncer, SyncerDeps, SyncOutcome } from "../platform.js";
import type { SyncProblem } from "../service.js";
import type { Clone } from "./clone.js";
import { conflictsAmong } from "./conflicts.js";
import { mustAsk } from "./consent.js";
import { Cycle } from "./cycle.js";
import { pauseMessages } from "./messages.js";
import { firstSync, hasReason, Pause } from "./pauses.js";
import { recentNotices, type SyncRecord, targetOf } from "./record.js";

interface GitSyncerDeps extends SyncerDeps {
  clone: Clone;
  deviceId: () => string;
  settings: Pick<VaultSettings, "lastValid">;
}

const NO_UPSTREAM = { remote: DEFAULT_REMOTE, address: DEFAULT_REMOTE };
const LOCK_WAIT_MS = 15 * 60_000;

/** The `Syncer` on either git. */
export class GitSyncer implements Syncer {
  private readonly record: SyncRecord;
  private readonly remote: Clone["remoteStatus"];
  private stopper = new AbortController();
  private readonly queue: LockedQueue;
  /** The last problem, if it could not be saved, as on a full disk. */
  private unsavedProblem: SyncProblem | undefined;

  constructor(private readonly deps: GitSyncerDeps) {
    this.queue = new LockedQueue(deps.locks, "sync", { ms: LOCK_WAIT_MS, message: syncMessages.busy() });
    this.record = deps.clone.record;
    this.remote = deps.clone.remoteStatus;
  }

  async interrupt(): Promise<void> {
    this.stopper.abort();
    this.stopper = new AbortController();
    await this.queue.drained();
  }

  sync(asked?: SyncAnswers, signal = this.stopper.signal): Promise<SyncOutcome> {
    return this.queue.run(async () => {
      let outcome = await this.attempt(asked, signal);
      // A push is the first thing to read every new object, so damage from a power cut shows up here.
      if (
        outcome.cycle &&
        this.deps.clone.isDamage(outcome.problem) &&
        (await this.deps.writes.repair().catch(() => false))
      ) {
        outcome = await this.attempt(asked, signal);
      }
      if (asked ?? outcome.cycle) this.remote.forget();
      // A cycle that was cut short says nothing about the remote.
      if (signal.aborted && outcome.problem) return outcome;
      await this.remember(outcome);
      this.deps.onOutcome(outcome);
      return outcome;
    });
  }

  async status(gitPause?: DisplayText): Promise<Omit<SyncStatus, "runner">> {
    const { clone } = this.deps;
    const { upstream, head } = await this.remote.read();
    const overview = await this.overview();
    if (!upstream) {
      return {
        state: "off",
        reason: clone.offReason ?? clone.problemOf(new Pause(pauseMessages.noRemote()), NO_UPSTREAM).reason,
        ...overview,
      };
    }
    const { target, seen, syncedAt, trouble: saved } = this.record.read();
    const isAgreed = target === targetOf(upstream);
    const last = this.unsavedProblem ?? saved;
    const unasked =
      isAgreed || last || !(await mustAsk(clone, upstream))
        ? undefined
        : clone.problemOf(firstSync(upstream), upstream);
    const { state, reason, asks, retry, downloadBytes } =
      (gitPause ? new Pause(gitPause).problem : (last ?? unasked)) ?? {};
    return {
      // A wait for typing needs nothing from the user.
      state: retry === "soon" ? "pending" : (state ?? (isAgreed && seen === head ? "synced" : "pending")),
      ...(reason && { reason }),
      ...(asks && { asks }),
      ...(downloadBytes && { downloadBytes }),
      ...overview,
      ...(isAgreed && syncedAt && { syncedAt }),
    };
  }

  async overview() {
    const { upstream } = await this.remote.read();
    const { suspects = [], twins = [] } = this.record.read().survey ?? {};
    const { files } = this.deps.clone;
    const absent = await files.withheld();
    const largeFiles = absent.flatMap(({ path, isLarge }) => (isLarge ? path : []));
    const withheld = absent.flatMap(({ path, reason, isLarge }) =>
      isLarge ? [] : { path, reason: syncMessages.withheld({ reason }) },
    );
    return {
      ...(upstream && { remote: upstream.address }),
      ...(upstream && (await this.deps.learning.privacyHold()) !== undefined && { asksIfPrivate: true }),
      ...(largeFiles.length > 0 && { largeFiles }),
      conflicts: await conflictsAmong(files, suspects),
      warnings: [
        ...recentNotices(this.record, this.deps.now()).map(({ path, reason }) => ({ path, reason })),
        ...withheld,
        ...twins.filter(({ path }) => !absent.some((each) => each.path === path)),
      ],
    };
  }

  async scanForConflicts(): Promise<void> {
    const { record } = this;
    const [head, last] = [(await this.remote.read()).head, record.read().survey];
    if (!head || head === last?.commit) return;
    const { graph, files } = this.deps.clone;
    const found = await survey(graph, files.notesWithMarkers, head, last);
    record.update((saved) => (saved.survey = found));
  }

  async conflictSides(path: string) {
    const { clone, deviceId } = this.deps;
    const head = await clone.head();
    return head ? sidesOfConflict(clone.graph, head, deviceId(), path) : {};
  }

  async setRemote(address: string): Promise<void> {
    const { clone } = this.deps;
    if (clone.offReason) {
      throw new NotewellError("unavailable", syncMessages.remoteBlocked({ reason: clone.offReason }));
    }
    await clone.setRemote(address, this.stopper.signal);
  }

  get progress() {
    return this.deps.clone.progress?.();
  }

  requestFile(path: string): Promise<void> {
    const { clone, index } = this.deps;
    return this.queue.run(async () => {
      await clone.requestFile?.(path, this.deps.writes);
      await index.reindex([path.normalize("NFC")]);
    });
  }

  approveHooks(): Promise<void> {
    return this.deps.clone.rules.approveHooks();
  }

  recentDevices(): Promise<string[]> {
    return this.deps.clone.recentDevices();
  }

  async setUps() {
    const { upstream, head } = await this.remote.read();
    return upstream && head ? this.deps.clone.setUps() : [];
  }

  private async attempt(asked: SyncAnswers | undefined, signal: AbortSignal): Promise<SyncOutcome> {
    const { clone, writes, learning } = this.deps;
    let upstream: Upstream | undefined;
    let cycle: Cycle | undefined;
    try {
      if (clone.offReason) throw new Pause(clone.offReason);
      if (!asked && !(await this.remote.read()).upstream) throw new Pause(pauseMessages.noRemote());
      const ready = await writes.atTip((start, commitEdits) => (asked ? commitEdits() : Promise.resolve(start)));
      if (!ready.ok) throw new Pause(ready.reason);
      const tip = ready.value;
      upstream = await clone.upstreamOf(tip.branch);
      if (!upstream) throw new Pause(pauseMessages.noRemote());
      if (!tip.head) throw new Pause(pauseMessages.noCommits());
      cycle = new Cycle({
        ...this.deps,
        upstream,
        asked,
        beforePush: (hasOutgoing) => this.shareProgress(hasOutgoing),
        isRemotePrivate: async () => (await learning.privacyHold()) === undefined,
        connection: clone.connect(signal, asked),
      });
      await cycle.run({ ...tip, head: tip.head });
      return { problem: undefined, cycle };
    } catch (error) {
      return { problem: clone.problemOf(error, upstream ?? NO_UPSTREAM), cycle };
    }
  }

  /**
   * Commits learning's progress along with other commits, at most once a day, so that an idle device makes no commits.
   * A device that is no longer the runner shares it at once.
   */
  private async shareProgress(hasOutgoing: boolean): Promise<boolean> {
    const { now, learning, runner } = this.deps;
    const keys = await learning.unsharedProgress();
    if (keys.length === 0) return false;
    const isDue = hasOutgoing && Math.abs(now().getTime() - (this.record.read().sharedAt ?? 0)) >= DAY_MS;
    if (!isDue && (await runner.isThisDevice())) return false;
    this.record.update((saved) => (saved.sharedAt = now().getTime()));
    return (await learning.shareProgress(keys).catch(() => undefined))?.state === "committed";
  }

  private async remember({ problem, cycle }: SyncOutcome): Promise<void> {
    // Without a cycle the problem was git's own state, which `status` sees for itself, or a full disk.
    this.unsavedProblem = cycle || hasReason(problem, pauseMessages.diskFull()) ? problem : undefined;
    try {
      await this.scanForConflicts();
      if (!cycle) return;
      const syncedAt = problem ? this.record.read().syncedAt : this.deps.now().toISOString();
      // A wait for typing must not hide a question that sync will come to again.
      const isStillAsking = problem?.retry === "soon" && this.record.read().trouble?.asks !== undefined;
      if (!isStillAsking) this.record.update((saved) => Object.assign(saved, { trouble: problem, syncedAt }));
      this.unsavedProblem = undefined;
    } catch {
      // The record is only a report. What could not be saved is worked out again next time.
    }
  }
}
