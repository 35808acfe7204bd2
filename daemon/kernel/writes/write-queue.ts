import { NotewellError, type Result } from "../../core/errors.js";
import { type DisplayText, english } from "../../core/i18n.js";
import type { ChangeReply } from "../../core/schemas.js";
import { causeOf } from "../../core/system-errors.js";
import type { VaultPath } from "../../core/vault/paths.js";
import { LockedQueue } from "../locked-queue.js";
import type { Tip } from "../ports/history.js";
import type { Locks } from "../ports/locks.js";
import type { VaultSettings } from "../ports/settings.js";
import { sleep } from "../sleep.js";
import { type Applied, applyChange, type ApplyDeps, type Held } from "./apply-change.js";
import type { ChangeType, WriteObserver } from "./change-type.js";
import { writeMessages } from "./messages.js";
import { PendingChanges, type Ticket } from "./pending-changes.js";
import { recoverChanges } from "./write-files.js";

export interface WriteQueueDeps extends Omit<ApplyDeps, "settings"> {
  locks: Locks;
  settings: Pick<VaultSettings, "read" | "followPrivate">;
  now: () => Date;
  onCommit: (summary: string, paths: VaultPath[]) => Promise<void>;
}

const ATTEMPTS = 5;
const RETRY_MS = 150;
const LOCK_WAIT_MS = 120_000;

/** True if the change itself was rejected, so retrying cannot help. */
const isRejection = (error: unknown) => error instanceof NotewellError && error.code !== "unavailable";

/** The one queue through which anything is written or committed. A lock extends it across processes. */
export class WriteQueue {
  readonly pending: PendingChanges;
  private readonly queue: LockedQueue;
  private readonly observers: WriteObserver[] = [];

  constructor(private readonly deps: WriteQueueDeps) {
    this.pending = new PendingChanges(deps.journal, deps.now);
    this.queue = new LockedQueue(deps.locks, "write", { ms: LOCK_WAIT_MS, message: writeMessages.busy() });
  }

  observe(observer: WriteObserver): void {
    this.observers.push(observer);
  }

  /**
   * Applies and commits a change. If git is busy, the change either waits in the journal or fails, as its type says.
   * However often a change is submitted with the same `ticket`, it is made once.
   */
  submit<Input extends object>(type: ChangeType<Input>, input: Input, ticket?: Ticket): Promise<ChangeReply> {
    const { journal, history } = this.deps;
    return this.exclusively(async () => {
      await this.applyPending();
      const earlier = ticket && (await this.pending.find(ticket.id));
      const done = ticket && !earlier && (await history.find(ticket.id));
      if (done) return { change: done.id, state: "committed", message: writeMessages.done(), paths: done.paths };
      const id = earlier?.id ?? (await this.pending.add(type, input, ticket));
      const outcome = await this.apply(id, "wait for a save").catch(async (error: unknown) => {
        if (!isRejection(error)) return { ok: false as const, reason: causeOf(error) };
        await journal.remove(id);
        throw error;
      });
      if (outcome.ok) {
        const { change, state, message, paths } = outcome.value;
        return { change, state, message, paths };
      }
      const { reason } = outcome;
      // A change that has begun to write must stay, or nothing would be left to finish or roll back.
      if (!type.keepWhenBlocked?.(input) && !(await this.pending.find(id))?.writing) {
        await journal.remove(id);
        const message = type.blocked?.({ reason }) ?? writeMessages.blocked({ action: type.action, reason });
        throw new NotewellError("unavailable", message);
      }
      return { change: id, state: "waiting", message: writeMessages.queued({ reason }), paths: [] };
    });
  }

  /** Drops a change that is still waiting. It returns nothing if there is none with that id. */
  cancel(id: string): Promise<ChangeReply | undefined> {
    return this.exclusively(async () => {
      const change = await this.pending.find(id);
      if (!change || change.writing) return undefined;
      await this.deps.journal.remove(id);
      return {
        change: id,
        state: "unchanged",
        message: writeMessages.cancelled({ summary: change.summary }),
        paths: [],
      };
    });
  }

  /** Applies the waiting changes and, if asked, commits the user's edits. It returns the reason if git is busy. */
  flush(edits: "commit" | "adopt" | "leave"): Promise<DisplayText | undefined> {
    return this.exclusively(async () => {
      await this.applyPending();
      if (edits === "leave" && !(await this.deps.history.isCheckingOut())) return undefined;
      const outcome = await this.whenReady((tip) =>
        edits === "leave" ? Promise.resolve(tip) : this.commitUserEdits(tip, edits === "adopt"),
      );
      return outcome.ok ? undefined : outcome.reason;
    });
  }

  /** Runs work on the branch while nothing else writes. Work that returns nothing has lost a race, and runs again. */
  atTip<T extends object>(
    work: (tip: Tip, commitUserEdits: () => Promise<Tip | undefined>) => Promise<T | undefined>,
  ): Promise<Result<T>> {
    return this.exclusively(async () => {
      await this.applyPending();
      return this.whenReady((tip) => work(tip, () => this.commitUserEdits(tip)));
    });
  }

  repair(): Promise<boolean> {
    return this.queue.run(() => this.deps.history.repair());
  }

  /** Crash safety rests on the order of recovery: history, then files here; then changes and a sync in `whenReady`. */
  private exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.queue.run(async () => {
      await this.deps.history.recover();
      await this.deps.files.recover();
      return work();
    });
  }

  private async applyPending(): Promise<void> {
    const { journal } = this.deps;
    for (const observer of this.observers) {
      await observer.beforeWrites(async (type, input) => void (await this.pending.add(type, input)));
    }
    for (const { id, known } of await this.pending.all()) {
      try {
        if (known && !(await this.apply(id)).ok) return;
      } catch (error) {
        if (known?.type.dropWhenRejected && isRejection(error)) await journal.remove(id);
        // Nobody is waiting for this change, so it stays in the journal with the reason, for `status` to show.
        const [current, problem] = [await this.pending.find(id), causeOf(error)];
        if (current && english(current.problem ?? "") !== english(problem)) await journal.save({ ...current, problem });
      }
    }
  }

  private async apply(id: string, patience?: "wait for a save"): Promise<Result<Applied>> {
    const requested = await this.pending.find(id);
    const outcome = await this.whenReady<Applied | Held>(async (start) => {
      const change = await this.pending.find(id);
      // Recovery has found its commit.
      if (!change?.known) {
        return { change: id, state: "committed", message: writeMessages.done(), paths: [], summary: "" };
      }
      let tip: Tip | undefined = start;
      return applyChange(this.deps, change, change.known, async () => (tip = tip && (await this.commitUserEdits(tip))));
    });
    if (!outcome.ok) return outcome;
    const { value } = outcome;
    if ("heldBy" in value) {
      const isSaved = patience && (await this.deps.unsaved.untilSaved(value.heldBy));
      return isSaved ? this.apply(id) : { ok: false, reason: writeMessages.unsaved({ path: value.heldBy }) };
    }
    for (const observer of requested ? this.observers : []) await observer.afterChange(requested!.request, value);
    await this.deps.journal.remove(id);
    if (value.paths.length > 0) await this.deps.onCommit(value.summary, value.paths);
    return { ok: true, value };
  }

  private async commitUserEdits(tip: Tip, isAdopting = false): Promise<Tip | undefined> {
    // If a private folder has moved, the settings that hide it must be committed with the move.
    await this.deps.settings.followPrivate();
    const taken = await this.deps.history.commitUserEdits(tip, isAdopting);
    if (taken?.summary) await this.deps.onCommit(taken.summary, []);
    return taken?.tip;
  }

  /** Runs work once git is free, and again for as long as it loses races. */
  private async whenReady<T extends object>(work: (tip: Tip) => Promise<T | undefined>): Promise<Result<T>> {
    const { history } = this.deps;
    for (let attempt = 1; ; attempt++) {
      const ready = await history.ready();
      if (ready.ok) {
        await recoverChanges(this.deps);
        // An interrupted sync is finished first, or the files that have arrived would be committed as the user's edits.
        if (await history.isCheckingOut()) await history.finishCheckOut(ready.value);
        else {
          await history.restoreOwnFiles();
          const value = await work(ready.value);
          if (value) return { ok: true, value };
        }
      } else if (!ready.isBrief) return ready;
      if (attempt === ATTEMPTS) return ready.ok ? { ok: false, reason: writeMessages.keptChanging() } : ready;
      await sleep(RETRY_MS);
    }
  }
}
