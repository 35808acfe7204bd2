import { count } from "../../../core/text/script.js";
import { combine } from "../../../portable/git/sync/combine.js";
import { massDeletion } from "../../../portable/git/sync/deletions.js";
import { isSafeToJoin, join } from "../../../portable/git/sync/join.js";
import { withinMemoryLimits } from "../../../portable/git/sync/memory-limits.js";
import { type MergeContext, syncCommitMessage, writeCommits } from "../../../portable/git/sync/merge-context.js";
import { withOppositeChoicesReopened } from "../../../portable/git/sync/opposite-choices.js";
import { withDroppedEdits } from "../../../portable/git/sync/stale-phone.js";
import { isAncestor } from "../../../portable/git/sync/sync-graph.js";
import { withoutDamage } from "../../../portable/git/sync/undamaged.js";
import type { Upstream } from "../../../portable/git/sync/upstream.js";
import type { SyncAnswers } from "../api.js";
import { pauseMessages } from "./messages.js";
import { deletions, rewritten, unrelated } from "./pauses.js";
import { requireKnownFormat, requireValidSettings } from "./settings-check.js";

interface Branches {
  upstream: Upstream;
  head: string;
  /** The remote's branch, if it has one. */
  remote: string | undefined;
  wasRewritten: boolean;
  /** This device has never synced, and has no other way to get a vault from the remote. */
  isNewcomer: boolean;
  isPartial: boolean;
}

/** Whether the remote has dropped commits that it once had, and that this device still has. */
export async function isRewritten(
  { graph }: MergeContext,
  { head, remote }: Pick<Branches, "head" | "remote">,
  seen: string[],
) {
  for (const earlier of new Set(seen.filter((commit) => commit !== remote))) {
    const shared = await graph.mergeBase(earlier, head);
    if (shared && !(remote && (await isAncestor(graph, shared, remote)))) return true;
  }
  return false;
}

/** Returns the commit that both this device and the remote should end up at. No branch or file changes yet. */
export async function planSync(context: MergeContext, branches: Branches, answers: SyncAnswers): Promise<string> {
  const { upstream, head, remote, wasRewritten } = branches;
  if (wasRewritten && !answers.mergeHistories) throw rewritten(upstream, remote === undefined);
  if (remote === head) return head;
  if (remote === undefined) {
    await requireValidSettings(context.graph, { head, remote, target: head });
    return head;
  }
  const base = await context.graph.mergeBase(head, remote);
  if (base === undefined) {
    const isJoining = branches.isNewcomer && (await isSafeToJoin(context, head, remote));
    if (!isJoining && !answers.mergeHistories) throw unrelated(upstream);
    // A shallow history cannot be pushed, so it cannot be one side of a merge.
    if (isJoining || branches.isPartial) {
      await requireKnownFormat(context.graph, remote);
      await requireValidSettings(context.graph, { head, remote, target: remote });
      const target = await join(context, head, remote);
      await requireValidSettings(context.graph, { head, remote, target });
      return target;
    }
  }

  let target = head;
  if (base !== remote) {
    await requireKnownFormat(context.graph, remote);
    const restored = await withDroppedEdits(context, head, remote);
    const theirs = base ? await withoutDamage(context, base, restored) : restored;
    let merged = base === head ? theirs : await combine(context, { base, theirs, ours: head, keepsOurs: wasRewritten });
    if (base && base !== head) {
      merged = await withOppositeChoicesReopened(context, { base, theirs, ours: head, merged });
    }
    target = merged === theirs ? merged : await withinMemoryLimits(context, theirs, merged);
  }
  await requireValidSettings(context.graph, { head, remote, target });
  return answers.deletions === "allow" ? target : withoutMassDeletion(context, { head, remote, target }, answers);
}

async function withoutMassDeletion(
  context: MergeContext,
  { head, remote, target }: { head: string; remote: string; target: string },
  answers: SyncAnswers,
): Promise<string> {
  let restored = target;
  for (const [from, where] of [
    [head, pauseMessages.here()],
    [remote, pauseMessages.onRemote()],
  ] as const) {
    const lost = from === restored ? undefined : await massDeletion(context, from, restored);
    if (!lost) continue;
    if (answers.deletions !== "restore") throw deletions([...lost.keys()], where);
    const message = syncCommitMessage(context, `Restore ${count(lost.size, "deleted file")}`);
    restored = await writeCommits(context, restored, [{ message, edits: lost }]);
  }
  return restored;
}
