import type { DisplayText } from "../../../core/i18n.js";
import { DAY_MS } from "../../../core/notes/dates.js";
import { LockedQueue } from "../../../kernel/locked-queue.js";
import type { Device } from "../../../node/disk/device.js";
import type { VaultFolder } from "../../../node/disk/vault-folder.js";
import { recentDevices, setUpCommits } from "../../../node/git/history.js";
import { approveHooks } from "../../../node/git/hooks/approval.js";
import { gitMessages } from "../../../portable/git/messages.js";
import type { Repository } from "../../../node/git/repository.js";
import { sidesOfConflict } from "../../../node/git/sync/conflict-sides.js";
import { survey } from "../../../node/git/sync/survey.js";
import { Transport } from "../../../node/git/sync/transport.js";
import { DEFAULT_REMOTE, type Upstream, upstreamOf } from "../../../node/git/sync/upstream.js";
import { withheldFiles } from "../../../node/git/sync/withheld.js";
import type { SyncAnswers, SyncStatus } from "../api.js";
import { syncMessages } from "../messages.js";
import type { Syncer, SyncerDeps, SyncOutcome } from "../platform.js";
import type { SyncProblem } from "../service.js";
import { conflictsAmong } from "./conflicts.js";
import { mustAsk } from "./consent.js";
import { Cycle } from "./cycle.js";
import { pauseMessages } from "./messages.js";
import { firstSync, hasReason, Pause, syncProblemOf } from "./pauses.js";
import { SyncRecord, targetOf } from "./record.js";
import { type RemoteStatus, remoteStatusOf } from "./remote-status.js";
import { setRemote } from "./set-remote.js";

interface GitSyncerDeps extends SyncerDeps {
  vault: VaultFolder;
  device: Device;
  repository: Repository;
}

const LOCK_WAIT_MS = 15 * 60_000;

/** The `Syncer` on the git program. */
export class GitSyncer implements Syncer {
  private readonly record: SyncRecord;
  private readonly remote: RemoteStatus;
  private stopper = new AbortController();
  private readonly queue: LockedQueue;
  /** The last problem, if it could not be saved, as on a full disk. */
  private unsavedProblem: SyncProblem | undefined;

  constructor(private readonly deps: GitSyncerDeps) {
    this.queue = new LockedQueue(deps.locks, "sync", { ms: LOCK_WAIT_MS, message: syncMessages.busy() });
    this.record = new SyncRecord(deps.repository);
    this.remote = remoteStatusOf(deps.repository);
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
        hasReason(outcome.problem, gitMessages.damaged()) &&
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
    const { repository } = this.deps;
    const { upstream, head } = await this.remote.read();
    const overview = await this.overview();
    if (!upstream) {
      return {
        state: "off",
        reason: repository.prefix ? pauseMessages.insideLarger({ top: repository.top }) : pauseMessages.noRemote(),
        ...overview,
      };
    }
    const { target, seen, syncedAt, trouble: saved } = this.record.read();
    const isAgreed = target === targetOf(upstream);
    const last = this.unsavedProblem ?? saved;
    const unasked =
      isAgreed || last || !(await mustAsk(repository, this.record, upstream)) ? undefined : firstSync(upstream).problem;
    const { state, reason, asks, retry } = (gitPause ? new Pause(gitPause).problem : (last ?? unasked)) ?? {};
    return {
      // A wait for typing needs nothing from the user.
      state: retry === "soon" ? "pending" : (state ?? (isAgreed && seen === head ? "synced" : "pending")),
      ...(reason && { reason }),
      ...(asks && { asks }),
      ...overview,
      ...(isAgreed && syncedAt && { syncedAt }),
    };
  }

  async overview() {
    const { upstream } = await this.remote.read();
    const { suspects = [], twins = [] } = this.record.read().survey ?? {};
    const withheld = withheldFiles(this.deps.repository).map(({ path, reason }) => ({
      path,
      reason: syncMessages.withheld({ reason }),
    }));
    return {
      ...(upstream && { remote: upstream.address }),
      ...(upstream && (await this.deps.learning.privacyHold()) !== undefined && { asksIfPrivate: true }),
      conflicts: conflictsAmong(this.deps.vault, suspects),
      warnings: [...withheld, ...twins.filter(({ path }) => !withheld.some((each) => each.path === path))],
    };
  }

  async scanForConflicts(): Promise<void> {
    const { record } = this;
    const [head, last] = [(await this.remote.read()).head, record.read().survey];
    if (!head || head === last?.commit) return;
    const found = await survey(this.deps.repository, head, last);
    record.update((saved) => (saved.survey = found));
  }

  conflictSides(path: string) {
    return sidesOfConflict(this.deps.repository, this.deps.device.id, path);
  }

  setRemote(address: string): Promise<void> {
    return setRemote(this.deps.repository, this.transport(this.stopper.signal), address);
  }

  /** A computer withholds no file for its size. */
  readonly progress = undefined;
  requestFile = () => Promise.resolve();

  approveHooks(): Promise<void> {
    return approveHooks(this.deps.repository);
  }

  recentDevices(): Promise<string[]> {
    return recentDevices(this.deps.repository);
  }

  async setUps() {
    const { upstream, head } = await this.remote.read();
    return upstream && head ? setUpCommits(this.deps.repository) : [];
  }

  private transport(signal: AbortSignal): Transport {
    return new Transport(this.deps.repository, this.deps.device.env, signal);
  }

  private async attempt(asked: SyncAnswers | undefined, signal: AbortSignal): Promise<SyncOutcome> {
    const { repository, writes, learning } = this.deps;
    let upstream: Upstream | undefined;
    let cycle: Cycle | undefined;
    try {
      if (repository.prefix !== "") throw new Pause(pauseMessages.insideLarger({ top: repository.top }));
      if (!asked && !(await this.remote.read()).upstream) throw new Pause(pauseMessages.noRemote());
      const ready = await writes.atTip((start, commitEdits) => (asked ? commitEdits() : Promise.resolve(start)));
      if (!ready.ok) throw new Pause(ready.reason);
      const tip = ready.value;
      upstream = await upstreamOf(repository, tip.branch);
      if (!upstream) throw new Pause(pauseMessages.noRemote());
      if (!tip.head) throw new Pause(pauseMessages.noCommits());
      cycle = new Cycle({
        ...this.deps,
        record: this.record,
        upstream,
        asked,
        beforePush: (hasOutgoing) => this.shareProgress(hasOutgoing),
        isRemotePrivate: async () => (await learning.privacyHold()) === undefined,
        transport: this.transport(signal),
      });
      await cycle.run({ ...tip, head: tip.head });
      return { problem: undefined, cycle };
    } catch (error) {
      return { problem: syncProblemOf(error, upstream ?? { remote: DEFAULT_REMOTE, address: DEFAULT_REMOTE }), cycle };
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
