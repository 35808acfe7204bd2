import { Overlay, type VaultReader } from "../../core/changes/overlay.js";
import { NotewellError } from "../../core/errors.js";
import { excerpt } from "../../core/text/script.js";
import { originalOf } from "../../core/vault/conflict-copy.js";
import { Layout } from "../../core/vault/layout.js";
import { isHidden, toVaultPath } from "../../core/vault/paths.js";
import type { Settings } from "../../core/vault/settings.js";
import type { Implementation } from "../../kernel/feature.js";
import type { History } from "../../kernel/ports/history.js";
import type { WriteQueue } from "../../kernel/writes/write-queue.js";
import { SYNC_OPERATIONS } from "./api.js";
import { resolveChange, runnerChange } from "./changes.js";
import { syncMessages } from "./messages.js";
import { describeConflict } from "./plan-resolve.js";
import type { Syncer } from "./platform.js";
import type { LearningHooks } from "./service.js";

export interface OperationDeps {
  files: VaultReader;
  history: Pick<History, "leftOut" | "tracks" | "noteWhenCopied">;
  writes: WriteQueue;
  learning: LearningHooks;
  deviceId: () => string;
  indexedSettings: () => Settings;
}

type Sync = Implementation<typeof SYNC_OPERATIONS>;

export function syncOperations(deps: OperationDeps, openSyncer: () => Promise<Syncer>): Sync {
  const { files, history, writes, learning, deviceId, indexedSettings } = deps;

  const sync: Sync["sync"] = async (answers) => {
    const syncer = await openSyncer();
    if (answers.allowHooks) await syncer.approveHooks();
    if (answers.remoteIsPrivate) await learning.confirmPrivate();
    const { problem, cycle } = await syncer.sync(answers);
    const overview = await syncer.overview();
    const received = [...(cycle?.received ?? [])].sort();
    const hold = overview.asksIfPrivate && (await learning.privacyHold());
    const notices = hold ? [syncMessages.conversationsHeld({ reason: hold })] : [];
    for (const path of overview.conflicts.filter((each) => received.includes(each))) {
      const { isReopened } = await syncer.conflictSides(path);
      if (isReopened) notices.push(syncMessages.reopened({ note: originalOf(path) }));
    }
    return {
      state: problem?.state ?? "synced",
      ...(problem && { reason: problem.reason }),
      ...(problem?.asks && { asks: problem.asks }),
      ...(problem?.downloadBytes && { downloadBytes: problem.downloadBytes }),
      ...overview,
      received,
      sent: cycle?.sent ?? 0,
      notices,
      heldBack: (await history.leftOut()).filter(({ path }) => !isHidden(path)),
    };
  };

  return {
    sync,
    "sync/remote": async ({ address, ...answers }) => {
      await (await openSyncer()).setRemote(address.trim());
      return sync(answers);
    },
    "sync/fetch": async ({ path }) => {
      const syncer = await openSyncer();
      const { largeFiles = [] } = await syncer.overview();
      const wanted = largeFiles.find((each) => each.normalize("NFC") === path.normalize("NFC"));
      if (wanted !== undefined) await syncer.requestFile(wanted);
      else if (!(await history.tracks(toVaultPath(path)))) {
        throw new NotewellError("not-found", syncMessages.unknownFile({ path: excerpt(path, 120) }));
      }
      return sync({});
    },
    "sync/conflicts": async () => {
      const syncer = await openSyncer();
      const context = { overlay: new Overlay(files), layout: new Layout(indexedSettings().folder), history };
      const conflicts = [];
      for (const path of await conflictPaths(syncer)) {
        const conflict = await describeConflict(context, path);
        if (conflict) conflicts.push({ ...conflict, ...(await syncer.conflictSides(path)) });
      }
      return { conflicts };
    },
    "sync/resolve": async ({ path, ...choice }) => {
      const target = path.normalize("NFC").replaceAll("\\", "/");
      // A conflict can be in a hidden file, which `toVaultPath` refuses, so the path is checked against the list.
      if (!(await conflictPaths(await openSyncer())).includes(target)) {
        throw new NotewellError("not-found", syncMessages.unknownConflict({ path: excerpt(path, 120) }));
      }
      return writes.submit(resolveChange, { target, ...choice });
    },
    "sync/runner": async ({ device = deviceId() }) => {
      const known = [...new Set([deviceId(), ...(await (await openSyncer()).recentDevices())])];
      if (!known.includes(device)) {
        throw new NotewellError("not-found", syncMessages.unknownDevice({ device: excerpt(device, 40), known }));
      }
      return writes.submit(runnerChange, { target: device });
    },
  };
}

async function conflictPaths(syncer: Syncer): Promise<string[]> {
  await syncer.scanForConflicts();
  return (await syncer.overview()).conflicts;
}
