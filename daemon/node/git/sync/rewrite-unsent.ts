import type { Tip } from "../../../kernel/ports/history.js";
import { leftOutMessages } from "../../../portable/git/messages.js";
import { REFLOG_SYNC } from "../../../portable/git/queries/reflog.js";
import { UNSENT_REFS } from "../../../portable/git/records.js";
import { advanceBranch, privateIndex } from "../commit.js";
import { setEntries } from "../index-entries.js";
import { leftOutRecord, saveLeftOut } from "../left-out.js";
import type { Repository } from "../repository.js";
import { changesBetween } from "./trees.js";

/** Moves the branch and the index to the rewritten history. No file changes, and the old commits stay under a ref. */
export async function switchToRewritten(
  repository: Repository,
  tip: Tip & { head: string },
  commit: string,
): Promise<boolean> {
  await repository.git.text(["update-ref", UNSENT_REFS + tip.head.slice(0, 10), tip.head]);
  const { paths } = await changesBetween(repository, tip.head, commit);
  // Record these files, so that the next commit finds that they still exist and does not send their old names as
  // deletions.
  const takenOut = [...paths].flatMap(([path, { before }]) =>
    before ? { path, reason: leftOutMessages.removedFromUnsent() } : [],
  );
  saveLeftOut(repository, [...leftOutRecord(repository), ...takenOut]);
  await setEntries(privateIndex(repository), new Map([...paths].map(([path, { after }]) => [path, after])));
  return advanceBranch(repository, tip, commit, undefined, REFLOG_SYNC);
}
