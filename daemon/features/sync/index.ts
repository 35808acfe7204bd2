import type { DisplayText } from "../../core/i18n.js";
import type { Feature } from "../../kernel/feature.js";
import { SYNC_OPERATIONS, type SyncStatus } from "./api.js";
import { resolveChange, runnerChange } from "./changes.js";
import { syncMessages } from "./messages.js";
import { type OperationDeps, syncOperations } from "./operations.js";
import type { Syncer, SyncerDeps, SyncPlatform } from "./platform.js";
import { findRunner, type RunnerDeps, UNKNOWN_DEVICE } from "./runner.js";
import { type ScheduleDeps, SyncSchedule } from "./schedule.js";
import type { RunnerCheck } from "./service.js";

export type { LearningHooks, RunnerCheck, SyncReport } from "./service.js";

export interface SyncDeps extends OperationDeps, ScheduleDeps, RunnerDeps, Omit<SyncerDeps, "runner" | "onOutcome"> {
  platform: SyncPlatform;
}

/** Keeps the vault in step with its git remote, settles conflicts, and knows which device is the runner. */
export function syncFeature(deps: SyncDeps) {
  const { platform } = deps;
  let syncer: Syncer | undefined;
  let schedule: SyncSchedule | undefined;

  async function openSyncer(): Promise<Syncer> {
    const opened =
      syncer ?? (await platform.openSyncer({ ...deps, runner, onOutcome: (outcome) => schedule?.onOutcome(outcome) }));
    // Another caller may have opened one meanwhile, and all must share the first.
    return (syncer ??= opened);
  }

  const runner: RunnerCheck = {
    isThisDevice: async (report) => {
      const { device, isThisDevice } = await findRunner(deps, await openSyncer());
      if (!isThisDevice) {
        report?.addNotice(
          device === UNKNOWN_DEVICE ? syncMessages.unknownRunner() : syncMessages.otherRunner({ device }),
        );
      }
      return isThisDevice;
    },
  };

  async function status(gitPause: DisplayText | undefined): Promise<SyncStatus> {
    try {
      const opened = await openSyncer();
      return { ...(await opened.status(gitPause)), runner: await findRunner(deps, opened) };
    } catch {
      const reason = gitPause ?? syncMessages.gitUnreadable();
      return {
        state: "off",
        reason,
        conflicts: [],
        warnings: [],
        runner: { device: deps.deviceId(), isThisDevice: true },
      };
    }
  }

  const feature: Feature<typeof SYNC_OPERATIONS> = {
    operations: syncOperations(deps, openSyncer),
    changes: [runnerChange, resolveChange, platform.staleSaveGuard.change],
    writeObserver: platform.staleSaveGuard.observer,
    start: () => (schedule = new SyncSchedule(deps, openSyncer)),
    progress: () => syncer?.progress,
    interrupt: async () => syncer?.interrupt(),
  };
  return { ...feature, status, runner, openSyncer };
}
