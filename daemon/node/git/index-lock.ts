import { existsSync, linkSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { codeOf } from "../../core/system-errors.js";
import { OWN_LOCK } from "../../portable/git/objects/lock.js";
import { type LockRecord, lockRecord } from "../../portable/git/records.js";
import { readIfThere, readJsonIfValid, uniqueName, writeAtomically, renameWhenFree } from "../disk/files.js";
import type { Repository } from "./repository.js";

const lockFile = ({ gitFolder }: Repository) => join(gitFolder, "index.lock");

/** The prepared index, which replaces the real one once the branch has moved. */
export const nextIndexFile = ({ stateFolder }: Repository) => join(stateFolder, "next-index");

function ourLock(repository: Repository): LockRecord | undefined {
  const found = readJsonIfValid(lockFile(repository), lockRecord);
  return found?.notewell === repository.prefix ? found : undefined;
}

export function lockHolder(repository: Repository): "none" | "us" | "other" {
  if (ourLock(repository)) return "us";
  return existsSync(lockFile(repository)) ? "other" : "none";
}

export function lockIndex(repository: Repository, branch: string, commit: string): boolean {
  const content = JSON.stringify({ notewell: repository.prefix, branch, commit } satisfies LockRecord);
  // The lock is written elsewhere and then hard-linked, because one that a crash left empty would look like another
  // program's.
  const ready = join(repository.stateFolder, "scratch", uniqueName());
  writeAtomically(ready, content);
  try {
    try {
      linkSync(ready, lockFile(repository));
    } catch {
      writeFileSync(lockFile(repository), content, { flag: "wx" });
    }
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(ready);
  }
}

/**
 * Finishes `advanceBranch` and releases the lock, also after a crash. Call it only while holding the vault's write
 * lock. Pass `isBranchMoved` if git finished moving the branch: any lock on the branch then belongs to another program.
 */
export async function unlockIndex(repository: Repository, { isBranchMoved = false } = {}): Promise<void> {
  const lock = ourLock(repository);
  if (!lock) return;
  const next = nextIndexFile(repository);
  if (existsSync(next) && (await repository.head()) === lock.commit) {
    renameWhenFree(next, join(repository.gitFolder, "index"));
  }
  if (!isBranchMoved) await clearRefLocks(repository, lock);
  rmSync(lockFile(repository));
}

/** Removes the ref locks that a killed `update-ref` leaves. A lock that names another commit belongs to another program. */
async function clearRefLocks({ git, top }: Repository, { branch, commit }: LockRecord): Promise<void> {
  const files = await git.text(["rev-parse", "--git-path", `${branch}.lock`, "--git-path", "HEAD.lock"]);
  for (const file of files.split("\n").map((path) => resolve(top, path))) {
    const held = readIfThere(file)?.toString().trim();
    if (held === "" || held === commit || held === OWN_LOCK.trim()) rmSync(file, { force: true });
  }
}
