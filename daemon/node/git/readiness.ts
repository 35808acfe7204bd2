import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../../core/i18n.js";
import type { Tip } from "../../kernel/ports/history.js";
import { OPERATION_FILES } from "../../portable/git/records.js";
import { shortBranch } from "../../portable/git/sync/upstream.js";
import { readIfThere, writeAtomically } from "../disk/files.js";
import { DamagedRepository, hasLostItsCommit } from "./damage.js";
import { lockHolder } from "./index-lock.js";
import { gitMessages } from "../../portable/git/messages.js";
import type { Repository } from "./repository.js";
import { hasStagedChanges } from "./staged.js";

type Readiness = ({ paused?: undefined } & Tip) | { paused: Message };

const branchFile = (repository: Repository) => join(repository.stateFolder, "branch");

/** Whether Notewell may commit now. Anything unusual in the repository is the user's work, and is left alone. */
export function checkRepositoryReady(repository: Repository): Promise<Readiness> {
  return inspect(repository).catch((error: unknown) => {
    if (error instanceof DamagedRepository) return { paused: gitMessages.damaged() };
    throw error;
  });
}

async function inspect(repository: Repository): Promise<Readiness> {
  const { git, gitFolder } = repository;
  if (!existsSync(join(gitFolder, "HEAD"))) {
    return { paused: gitMessages.repositoryGone() };
  }
  const operation = Object.entries(OPERATION_FILES).find(([name]) => existsSync(join(gitFolder, name)))?.[1];
  if (operation) return { paused: gitMessages.operationInProgress({ operation }) };
  if (lockHolder(repository) === "other") {
    return { paused: gitMessages.indexLocked({ file: join(gitFolder, "index.lock") }) };
  }
  const [branch, head] = await Promise.all([repository.branch(), repository.head()]);
  if (!head && (!branch || hasLostItsCommit(repository.commonFolder, branch))) return { paused: gitMessages.damaged() };
  if (!branch) return { paused: gitMessages.detachedHead() };
  const home = readIfThere(branchFile(repository))?.toString();
  if (home !== branch) {
    if (home && (await git.textIfAny(["rev-parse", "--quiet", "--verify", home]))) {
      return { paused: gitMessages.otherBranch({ current: shortBranch(branch), expected: shortBranch(home) }) };
    }
    // This is the first branch that we have seen, or ours was renamed, so remember it.
    writeAtomically(branchFile(repository), branch);
  }
  if (!(await hasStagedChanges(repository, head))) return { branch, head };
  // A conflict, as after a failed `git stash pop`, gets its own advice, because unstaging would let its markers be
  // committed.
  const isUnmerged = (await git.text(["ls-files", "--unmerged"])) !== "";
  return { paused: isUnmerged ? gitMessages.unmerged() : gitMessages.staged() };
}

export async function adoptCurrentBranch(repository: Repository): Promise<void> {
  const branch = await repository.branch();
  if (branch) writeAtomically(branchFile(repository), branch);
}
