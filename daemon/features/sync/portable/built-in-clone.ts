import { NotewellError } from "../../../core/errors.js";
import type { DisplayText } from "../../../core/i18n.js";
import { isConflictCopy, originalOf } from "../../../core/vault/conflict-copy.js";
import { Layout } from "../../../core/vault/layout.js";
import { SETTINGS_PATH } from "../../../core/vault/settings.js";
import type { WriteQueue } from "../../../kernel/writes/write-queue.js";
import type { BuiltInHistory } from "../../../portable/git/history/index.js";
import type { BuiltInHost } from "../../../portable/git/host.js";
import { blobId } from "../../../portable/git/open.js";
import { builtInSyncGraph } from "../../../portable/git/sync/built-in-sync-graph.js";
import { MergeBlobs } from "../../../portable/git/sync/merge-context.js";
import type { RecentArrivals } from "../../../portable/git/sync/recent-arrivals.js";
import { DEFAULT_REMOTE } from "../../../portable/git/sync/upstream.js";
import { syncMessages } from "../messages.js";
import { builtInDevices } from "./built-in-devices.js";
import { builtInFiles } from "./built-in-files.js";
import { builtInMessages, builtInProblemOf } from "./built-in-messages.js";
import { BuiltInRemote, type RemoteAccess } from "./built-in-remote.js";
import type { Clone } from "./clone.js";
import { Pause } from "./pauses.js";
import { syncRecord } from "./record.js";

export interface BuiltInSyncOptions extends RemoteAccess {
  /** Why this device does not sync. If it is set, the network is never used. */
  offReason?: DisplayText | undefined;
}

/** A check-out of fewer files is over before a screen could show it. */
const MIN_FOR_PROGRESS = 20;

/** The vault's repository, through the built-in git. */
export function builtInClone(
  host: BuiltInHost,
  history: BuiltInHistory,
  arrivals: RecentArrivals,
  { offReason, ...access }: BuiltInSyncOptions,
): Clone {
  const { repository } = host;
  const { graph, objects, refs } = repository;
  const record = host.state.open("sync/record", syncRecord);
  const devices = builtInDevices(repository);
  const remote = new BuiltInRemote(host, record, access);
  if (!offReason) remote.serveMissingBlobs();

  /** The built-in git runs no filter, and a rule that asks for one can arrive after a file was committed here. */
  async function meantToBeEncrypted(paths: string[]): Promise<string[]> {
    const exposure = history.exposure(new Layout(host.settings.lastValid().folder));
    const found = [];
    for (const path of new Set(paths)) {
      if (
        (await exposure.isEncrypted(path)) ||
        (isConflictCopy(path) && (await exposure.isEncrypted(originalOf(path))))
      ) {
        found.push(path);
      }
    }
    return found;
  }

  async function requestFile(path: string, writes: WriteQueue): Promise<void> {
    try {
      // The download comes first, so that the write queue does not wait for it.
      const entry = await graph.entryAt((await repository.head())!, path);
      if (entry && (await objects.missing([entry.id])).length > 0) await objects.fetchMissing?.([entry.id]);
      const outcome = await writes.atTip(async () => ({ isWritten: await history.requestFile(path) }));
      if (!outcome.ok) throw new Pause(outcome.reason);
      if (!outcome.value.isWritten) throw new Pause(builtInMessages.notWritten());
    } catch (error) {
      const upstream = (await remote.upstreamOf()) ?? { remote: DEFAULT_REMOTE, address: DEFAULT_REMOTE };
      const { reason } = builtInProblemOf(error, upstream);
      throw new NotewellError("unavailable", builtInMessages.notFetched({ path, reason }));
    }
  }

  return {
    graph: builtInSyncGraph(repository),
    record,
    files: builtInFiles(host, history, arrivals),
    rules: {
      ignoredAmong: async (paths, settings) => new Set(await history.ignored(paths, settings)),
      leftOut: () => history.leftOutRecord(),
      exposedIn: (_, versions) => meantToBeEncrypted(versions.map(([path]) => path)),
      switchTo: (tip, commit) => history.switchTo(tip, commit),
      allSent: () => undefined,
      approveHooks: () => Promise.resolve(),
    },
    offReason,
    joinsUnasked: true,
    isPartial: !host.isShared,
    newBlobs: () => new MergeBlobs(graph, blobId),
    head: () => repository.head(),
    commitAt: (ref) => refs.read(ref),
    remoteStatus: {
      read: async () => ({
        upstream: offReason ? undefined : await remote.upstreamOf(),
        head: await repository.head(),
      }),
      forget: () => undefined,
    },
    upstreamOf: (branch) => remote.upstreamOf(branch),
    saveUpstream: (branch, upstream) => remote.saveUpstream(branch, upstream),
    async setRemote(address, signal) {
      const ready = await history.ready();
      if (!ready.ok) throw new NotewellError("unavailable", syncMessages.remoteBlocked({ reason: ready.reason }));
      await remote.set(address, ready.value.branch, signal);
    },
    async cameFrom({ tracking }) {
      // A repository of Notewell's own has no remote but the one that the user gave it.
      if (!host.isShared) return true;
      if ((await devices.setUps()).some(({ device }) => device === host.deviceId())) return false;
      const tracked = await refs.read(tracking);
      return tracked !== undefined && (await graph.entryAt(tracked, SETTINGS_PATH)) !== undefined;
    },
    connect: (signal, asked) => remote.connect(signal, asked),
    ...devices,
    isDamage: () => false,
    problemOf: builtInProblemOf,
    requestFile,
    progress() {
      const counts = remote.progress ?? history.progress();
      return counts && counts.total >= MIN_FOR_PROGRESS ? { task: "fetching", ...counts } : undefined;
    },
  };
}
