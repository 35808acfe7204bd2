import type { DisplayText } from "../../../core/i18n.js";
import { SUBMODULE_MODE } from "../../../core/merge/tree.js";
import type { HistoryWriter, Tip } from "../../../kernel/ports/history.js";
import { detailOf } from "../../../core/errors.js";
import { checkOut, type CheckOutOptions, resumeCheckOut } from "../checkout/check-out.js";
import { CheckoutJournal } from "../checkout/journal.js";
import type { BuiltInHost } from "../host.js";
import { leftOutMessages } from "../messages.js";
import { historyQueries } from "../queries/index.js";
import { REFLOG_SYNC } from "../queries/reflog.js";
import { type LeftOut, UNSENT_REFS } from "../records.js";
import { advanceBranch, repair, unlockIndex } from "./branch.js";
import { commitEdits, commitUserEdits } from "./commit.js";
import { currentView, exposureOf, ignoredNames } from "./exposure.js";
import { listFiles } from "./listing.js";
import { builtInMessages } from "./messages.js";
import { checkReady, ourLock } from "./readiness.js";
import { restoreVitalFiles } from "./restore.js";
import { changedPaths, sortEdits } from "./user-edits.js";
import { Workspace } from "./workspace.js";

/** A file that is in git, and that was not written on this device. */
export interface WithheldFile {
  path: string;
  reason: DisplayText;
  /** The cause is temporary, so checking out the same commit again may bring the file. */
  isPassing: boolean;
  isLarge: boolean;
}

/** Whatever writes must be called with the write lock held. */
export interface BuiltInHistory extends HistoryWriter {
  /** The user's edits that the next commit would hold. */
  uncommitted(): Promise<Map<string, "added" | "changed" | "deleted">>;
  /**
   * Moves the files and the branch to a commit, which may be the present one, and tries the withheld files again.
   * Returns the changed paths, or undefined if it lost a race. It throws `UnsafeCommit` if a path leaves the vault.
   */
  checkOut(tip: Tip, options: CheckOutOptions): Promise<string[] | undefined>;
  /** How far a running check-out has come, in files. */
  progress(): { done: number; total: number } | undefined;
  withheld(): Promise<WithheldFile[]>;
  /** Brings a file that was withheld for its size. Returns false if it is not such a file, or cannot be written. */
  requestFile(path: string): Promise<boolean>;
  /** Moves the branch to a rewritten history, and touches no file. Returns false if it lost a race. */
  switchTo(tip: Tip, commit: string): Promise<boolean>;
  /** As `leftOut`, with where a missing file has moved to. */
  leftOutRecord(): Promise<LeftOut[]>;
}

/** The `HistoryWriter` port on the built-in git. */
export function builtInHistory(host: BuiltInHost): BuiltInHistory {
  const workspace = new Workspace(host);
  const { records } = workspace;
  const isCheckingOut = () => new CheckoutJournal(host.repository.storage).isOpen();
  let progress: ReturnType<BuiltInHistory["progress"]>;
  const onProgress = (done: number, total: number) => void (progress = { done, total });
  const watched = <T>(work: Promise<T>) => work.finally(() => (progress = undefined));

  return {
    ...historyQueries(host),
    isOpen: true,
    pauseReason: () => pauseReason(workspace).catch(detailOf),
    async leftOut() {
      // Reading the whole tree would slow down a phone's start, and it cannot have a submodule of its own making.
      const submodules = [...(host.isShared ? await workspace.tracked() : [])].flatMap(([path, { mode }]) =>
        mode === SUBMODULE_MODE ? { path: `${path}/`, reason: leftOutMessages.submodule() } : [],
      );
      return [...(await records.leftOut.read()).map(({ path, reason }) => ({ path, reason })), ...submodules];
    },
    exposure: (layout) => exposureOf(workspace, layout),
    recover: () => unlockIndex(workspace),
    ready: () => checkReady(workspace),
    isCheckingOut,
    finishCheckOut: (tip) => watched(resumeCheckOut(workspace, tip, onProgress)),
    restoreOwnFiles: () => restoreVitalFiles(workspace),
    commitUserEdits: (tip, isAdopting) => commitUserEdits(workspace, tip, isAdopting),
    ignored: (names, settings) => ignoredNames(workspace, names, settings),
    async lockedReason(path) {
      const { filter } = await (await currentView(workspace)).rules.attributesOf(path);
      return filter ? builtInMessages.filter({ name: filter }) : undefined;
    },
    commit: (tip, edits, about, writeFiles) => commitEdits(workspace, tip, edits, about, writeFiles),
    repair: () => repair(workspace),

    // The files that a check-out has brought so far are not the user's edits.
    uncommitted: async () => ((await isCheckingOut()) ? new Map() : workspace.inTurn(() => uncommitted(workspace))),
    checkOut(tip, options) {
      const tellBoth = (done: number, total: number) => {
        onProgress(done, total);
        options.onProgress?.(done, total);
      };
      return watched(checkOut(workspace, tip, { ...options, onProgress: tellBoth }));
    },
    progress: () => progress,
    withheld: async () =>
      (await records.withheld.read()).map(({ path, reason, isPassing = false, isLarge = false }) => ({
        path,
        reason,
        isPassing,
        isLarge,
      })),
    requestFile: (path) => requestFile(workspace, path),
    switchTo: (tip, to) => switchTo(workspace, tip, to),
    leftOutRecord: () => records.leftOut.read(),
  };
}

async function pauseReason(workspace: Workspace): Promise<DisplayText | undefined> {
  // Halfway through our own commit, the index and the branch disagree as if something were staged.
  const [isOurs, head] = [await ourLock(workspace), await workspace.host.repository.head().catch(() => undefined)];
  const ready = isOurs ? undefined : await checkReady(workspace);
  if (!ready || ready.ok || (await ourLock(workspace))) return undefined;
  return head === (await workspace.host.repository.head().catch(() => undefined)) ? ready.reason : undefined;
}

async function uncommitted(workspace: Workspace): ReturnType<BuiltInHistory["uncommitted"]> {
  const tracked = await workspace.tracked();
  const listing = await listFiles(workspace, tracked);
  const { edits } = await sortEdits(listing, await changedPaths(listing));
  return new Map(
    [...edits].map(([path, entry]) => [path, !entry ? "deleted" : tracked.has(path) ? "changed" : "added"]),
  );
}

async function requestFile(workspace: Workspace, name: string): Promise<boolean> {
  const isNamed = ({ path }: { path: string }) => path.normalize("NFC") === name.normalize("NFC");
  const requested = (await workspace.records.withheld.read()).find((each) => each.isLarge && isNamed(each))?.path;
  const ready = await checkReady(workspace);
  if (requested === undefined || !ready.ok || !ready.value.head) return false;
  // A hidden file is withheld for its size only after it has been allowed.
  const options = { to: ready.value.head, isCautious: false, allowHidden: true, requested };
  return (await checkOut(workspace, ready.value, options))?.includes(requested) ?? false;
}

/** The old commits stay under a ref, so that no version of a note is lost. */
async function switchTo(workspace: Workspace, tip: Tip, to: string): Promise<boolean> {
  const { records, host } = workspace;
  await host.repository.refs.move(UNSENT_REFS + tip.head!.slice(0, 10), undefined, tip.head, REFLOG_SYNC);
  const { paths } = await host.repository.graph.changesBetween(tip.head, to);
  // With this record, the next commit finds that these files still exist, and sends no old name as a deletion.
  const takenOut = [...paths].flatMap(([path, { before }]) =>
    before ? { path, reason: leftOutMessages.removedFromUnsent() } : [],
  );
  await records.leftOut.save([...(await records.leftOut.read()), ...takenOut]);
  return advanceBranch(workspace, { tip, to, reason: REFLOG_SYNC });
}
