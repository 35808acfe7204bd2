import type { TreeEdits } from "../../../core/merge/tree.js";
import { count } from "../../../core/text/script.js";
import type { Tip } from "../../../kernel/ports/history.js";
import { advanceBranch, privateIndex } from "../commit.js";
import { leftOutMessages } from "../../../portable/git/messages.js";
import { setEntries } from "../index-entries.js";
import { leftOutRecord, saveLeftOut } from "../left-out.js";
import { REFLOG_SYNC } from "../made-here.js";
import type { Repository } from "../repository.js";
import { readTrailers } from "../../../portable/git/trailers.js";
import { replayable, syncCommitMessage, UNSENT_REFS, type MergeContext } from "./combine.js";
import { changesBetween, type Step, type TreeChanges } from "./trees.js";
import { type NewCommit, writeCommits } from "./write-commits.js";

/** Commits that no remote has seen, and the files whose changes must not leave with them. */
export interface Unsent {
  remote: string | undefined;
  head: string;
  steps: Step[];
  barred: Set<string>;
}

function allowedEdits({ paths }: TreeChanges, barred: Set<string>): TreeEdits {
  return new Map([...paths].flatMap(([path, { after }]) => (barred.has(path) ? [] : [[path, after]])));
}

/**
 * Rewrites the commits without the barred files, keeping their change ids. Returns undefined unless Notewell made them
 * all on this device.
 */
export async function withoutBarredFiles(
  context: MergeContext,
  { head, steps, barred }: Unsent,
): Promise<string | undefined> {
  const { repository, blobs, device } = context;
  const affected = steps.slice(steps.findIndex(({ paths }) => [...paths.keys()].some((path) => barred.has(path))));
  const base = await repository.git.textIfAny(["rev-parse", "--quiet", "--verify", `${affected[0]!.commit}^`]);
  const originals = await replayable(repository, base, head);
  const commits: NewCommit[] = [];
  for (const step of affected) {
    const { action, ...original } = originals?.get(step.commit) ?? {};
    if (!("message" in original)) return undefined;
    const trailers = readTrailers(original.message.toString().split("\n"));
    if (trailers.device !== device) return undefined;
    const edits = allowedEdits(step, barred);
    if (edits.size === step.paths.size) commits.push({ ...original, edits });
    else if (edits.size > 0 || trailers.undoes) {
      // The message may name a barred file, or quote it.
      const summary = `${action === "adopt" ? "Adopt the vault:" : "Change"} ${count(edits.size, "file")}`;
      const kept = original.message
        .toString()
        .replace(/^.*/, summary)
        .replace(/^Notewell-(?:Subject|Lesson|Reason|Evidence|Quote|Sealed): .*\n/gm, "");
      commits.push({ ...original, message: kept, edits });
    }
  }
  if (!base && commits.length === 0) return undefined;
  return writeCommits(repository, blobs, base, commits);
}

/** Replaces all the unsent history with one commit of the current files, without the barred ones. */
export async function asOneCommit(context: MergeContext, { remote, head, barred }: Unsent): Promise<string> {
  const { repository, blobs } = context;
  const edits = allowedEdits(await changesBetween(repository, remote, head), barred);
  // The commit that sets a vault up also names its runner, and cannot be undone.
  const message = syncCommitMessage(context, "Send the vault without its earlier history", remote ? "sync" : "setup");
  return writeCommits(repository, blobs, remote, [{ message, edits }]);
}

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
