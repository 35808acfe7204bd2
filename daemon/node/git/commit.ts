import { copyFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { Tip } from "../../kernel/ports/history.js";
import { checkRepositoryReady } from "./readiness.js";
import type { Git } from "./git.js";
import { lockIndex, nextIndexFile, unlockIndex } from "./index-lock.js";
import { REFLOG_COMMIT } from "../../portable/git/queries/reflog.js";
import type { Repository } from "./repository.js";
import { makeFolder } from "../disk/files.js";

/** A commit is built in a private copy of the index, so that nothing is visible until the branch moves. */
export function privateIndex(repository: Repository): Git {
  const [real, next] = [join(repository.gitFolder, "index"), nextIndexFile(repository)];
  makeFolder(repository.stateFolder);
  for (const leftover of [next, `${next}.lock`]) rmSync(leftover, { force: true });
  const stats = statSync(real, { throwIfNoEntry: false });
  if (stats) {
    copyFileSync(real, next);
    // Git rereads any file that is as new as the index. The copy keeps the original's time, because with a fresh time
    // git would miss an edit made in that same second.
    utimesSync(next, stats.atime, Math.floor(stats.mtimeMs / 1000));
  }
  return repository.git.with(repository.top, { GIT_INDEX_FILE: next });
}

const FALLBACK_IDENTITY = {
  GIT_AUTHOR_NAME: "Notewell",
  GIT_AUTHOR_EMAIL: "notewell@localhost",
  GIT_COMMITTER_NAME: "Notewell",
  GIT_COMMITTER_EMAIL: "notewell@localhost",
};

/** The date has no time zone, so git uses the local one. */
const gitDate = (date: Date) => `@${Math.floor(date.getTime() / 1000)}`;

/** Returns git's committer line: name, address and time. */
export async function committerOf({ git }: Repository): Promise<string> {
  const args = ["var", "GIT_COMMITTER_IDENT"];
  return (
    (await git.textIfAny(args, { config: ["user.useConfigOnly=true"] })) ?? git.text(args, { env: FALLBACK_IDENTITY })
  );
}

export async function commitTree(
  { git }: Repository,
  tip: Tip,
  tree: string,
  message: string,
  date?: Date,
): Promise<string> {
  const args = ["commit-tree", tree, ...(tip.head ? ["-p", tip.head] : [])];
  const env: Record<string, string> = date ? { GIT_AUTHOR_DATE: gitDate(date) } : {};
  const asUser = await git.textIfAny(args, { input: message, env, config: ["user.useConfigOnly=true"] });
  return asUser ?? git.text(args, { input: message, env: { ...env, ...FALLBACK_IDENTITY } });
}

/**
 * Moves the branch and the index to the commit while holding git's index lock. `writeFiles` runs inside the lock, and
 * cancels the move by returning false. Returns false if something else changed first, so the caller should retry.
 */
export async function advanceBranch(
  repository: Repository,
  tip: Tip,
  commit: string,
  writeFiles?: () => Promise<boolean>,
  reflog = REFLOG_COMMIT,
): Promise<boolean> {
  if (!lockIndex(repository, tip.branch, commit)) return false;
  let isBranchMoved = false;
  try {
    const readiness = await checkRepositoryReady(repository);
    const isAsExpected =
      readiness.paused === undefined && readiness.branch === tip.branch && readiness.head === tip.head;
    if (!isAsExpected || (writeFiles && !(await writeFiles()))) {
      // Delete the prepared index. If the branch is already at this commit, `unlockIndex` would otherwise install it.
      rmSync(nextIndexFile(repository), { force: true });
      return false;
    }
    await repository.git.text(["update-ref", "-m", reflog, tip.branch, commit, tip.head ?? ""]);
    isBranchMoved = true;
    return true;
  } finally {
    await unlockIndex(repository, { isBranchMoved });
  }
}
