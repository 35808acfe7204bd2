import type { Tip } from "../../../kernel/ports/history.js";
import { gitMessages } from "../messages.js";
import { OWN_LOCK } from "../objects/lock.js";
import type { LockRecord } from "../records.js";
import { shortBranch } from "../sync/upstream.js";
import { indexBytes } from "./git-index.js";
import { checkReady, commitOf, isUnreadable, LOCK, ourLock } from "./readiness.js";
import { RECORDS, textOf } from "./saved.js";
import { bytesOf } from "../objects/ids.js";
import type { Workspace } from "./workspace.js";

/** The prepared index, which replaces the real one once the branch has moved. */
const NEXT_INDEX = `${RECORDS}/next-index`;

interface Move {
  tip: Tip;
  to: string;
  reason: string;
  /** Runs just before the branch moves, and calls the move off by returning false. */
  writeFiles?: () => Promise<boolean>;
  /** The files that are withheld once `writeFiles` has run, if it changes them. */
  withheld?: () => { path: string }[];
}

/**
 * Moves the branch, and in a shared repository the index too. It takes the same steps as the git program's side, so
 * either can finish them after a crash. Returns false if something else changed first.
 */
export async function advanceBranch(workspace: Workspace, move: Move): Promise<boolean> {
  const { repository, isShared } = workspace.host;
  const { tip, to } = move;
  if (isShared && !(await lockIndex(workspace, { notewell: "", branch: tip.branch, commit: to }))) return false;
  try {
    const ready = await checkReady(workspace);
    if (!ready.ok || ready.value.branch !== tip.branch || ready.value.head !== tip.head) return false;
    const flags = await workspace.usersFlags();
    if (move.writeFiles && !(await move.writeFiles())) return false;
    if (isShared) {
      const withheld = move.withheld?.() ?? (await workspace.records.withheld.read());
      for (const { path } of withheld) flags.set(path, "skip-worktree");
      await repository.storage.write(NEXT_INDEX, indexBytes(await workspace.filesOf(to), flags));
    }
    return to === tip.head || (await repository.refs.move(tip.branch, tip.head, to, move.reason));
  } finally {
    await unlockIndex(workspace);
  }
}

async function lockIndex({ host }: Workspace, record: LockRecord): Promise<boolean> {
  const { storage } = host.repository;
  if (await storage.read(LOCK)) return false;
  await storage.remove(NEXT_INDEX);
  const bytes = bytesOf(JSON.stringify(record));
  return storage.create ? storage.create(LOCK, bytes) : storage.write(LOCK, bytes).then(() => true);
}

/** Finishes `advanceBranch` and releases the lock, also after a crash. Call it only while holding the write lock. */
export async function unlockIndex(workspace: Workspace): Promise<void> {
  const { repository } = workspace.host;
  const { storage } = repository;
  const lock = await ourLock(workspace);
  if (!lock) return;
  const next = await storage.read(NEXT_INDEX);
  if (next && (await repository.head()) === lock.commit) await storage.write("index", next);
  // A killed move leaves these. One that names another commit belongs to another program.
  for (const file of [`${lock.branch}.lock`, "HEAD.lock"]) {
    const held = textOf(await storage.read(file))?.trim();
    if (held === "" || held === lock.commit || held === OWN_LOCK.trim()) await storage.remove(file);
  }
  await storage.remove(LOCK);
  await storage.remove(NEXT_INDEX);
}

/** Mends what a power cut does most often: an emptied branch, a last commit that was not written, and the index. */
export async function repair(workspace: Workspace): Promise<boolean> {
  const { repository, addNotice } = workspace.host;
  const { refs, storage } = repository;
  const branch = await refs.branch();
  if (!branch) return false;
  const found = await commitOf(workspace, branch);
  let head = found && !(await isUnreadable(workspace, found)) ? found : undefined;
  const moves = head ? "" : (textOf(await storage.read(`logs/${branch}`)) ?? "");
  for (const commit of (moves.match(/(?<=^\w{40} )\w{40}/gm) ?? []).reverse()) {
    if (!head && !(await isUnreadable(workspace, commit))) head = commit;
  }
  if (!head || (head === found && (await workspace.index()))) return false;
  if (workspace.host.isShared) {
    const withheld = await workspace.records.withheld.read();
    const flags = await workspace.usersFlags();
    for (const { path } of withheld) flags.set(path, "skip-worktree");
    await storage.write("index", indexBytes(await workspace.filesOf(head), flags));
  }
  if (head !== found) await storage.write(branch, bytesOf(`${head}\n`));
  const name = shortBranch(branch);
  const repairs = head === found ? gitMessages.rebuiltIndex() : gitMessages.restoredBranch({ name });
  addNotice?.(".git", gitMessages.repaired({ repairs }));
  return true;
}
