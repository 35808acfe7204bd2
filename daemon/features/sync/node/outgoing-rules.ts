import type { Commit } from "../../../kernel/ports/history.js";
import type { Device } from "../../../node/disk/device.js";
import { storedInTheClear } from "../../../node/git/filters.js";
import { approveHooks, mayRun, unapproved } from "../../../node/git/hooks/approval.js";
import { clearChecked, runHookOnCommits, uncheckedAmong } from "../../../node/git/hooks/check-commit.js";
import { findHook, type Hook, runHook } from "../../../node/git/hooks/hook.js";
import { inHookWorkTree } from "../../../node/git/hooks/work-tree.js";
import { frozenAmong } from "../../../node/git/ignore-rules.js";
import { leftOutRecord } from "../../../node/git/left-out.js";
import type { Repository } from "../../../node/git/repository.js";
import { switchToRewritten } from "../../../node/git/sync/rewrite-unsent.js";
import { changesBetween } from "../../../node/git/sync/trees.js";
import type { Upstream } from "../../../portable/git/sync/upstream.js";
import type { OutgoingRules } from "../portable/clone.js";
import { pauseMessages } from "../portable/messages.js";
import { hookNeedsApproval, Pause } from "../portable/pauses.js";

/** The user's ignore rules, filters and hooks, as the git program applies them. */
export function outgoingRules(repository: Repository, device: Device): OutgoingRules {
  return {
    ignoredAmong: (paths, settings, layout) => frozenAmong(repository, paths, { ...settings, layout }),
    leftOut: () => Promise.resolve(leftOutRecord(repository)),
    exposedIn: async (changes, versions) => [
      ...(await refusedByPreCommit(repository, changes, device.id)),
      ...(await storedInTheClear(repository, versions)),
    ],
    switchTo: (tip, commit) => switchToRewritten(repository, tip, commit),
    allSent: () => clearChecked(repository),
    approveHooks: () => approveHooks(repository),
  };
}

function requireApproved(repository: Repository, hook: Hook): void {
  if (!mayRun(repository, hook)) throw hookNeedsApproval(hook.name, unapproved(repository, hook));
}

async function refusedByPreCommit(repository: Repository, changes: Commit[], device: string): Promise<string[]> {
  const unchecked = uncheckedAmong(repository, changes, device);
  const hook = unchecked.length > 0 ? await findHook(repository, "pre-commit") : undefined;
  if (!hook) return [];
  requireApproved(repository, hook);
  return runHookOnCommits(repository, hook, unchecked);
}

/** Runs the user's pre-push hook, as `git push` would. */
export async function requirePrePush(
  repository: Repository,
  upstream: Upstream,
  push: { branch: string; head: string; remote: string | undefined; signal: AbortSignal },
): Promise<void> {
  const hook = await findHook(repository, "pre-push");
  if (!hook) return;
  requireApproved(repository, hook);
  const { branch, head, remote, signal } = push;
  const args = [upstream.remote, await repository.git.text(["remote", "get-url", "--push", "--", upstream.remote])];
  const input = `${branch} ${head} ${upstream.branch} ${remote ?? head.replace(/./g, "0")}\n`;
  const shown = [...(await changesBetween(repository, remote, head)).paths.keys()];
  const refusal = await inHookWorkTree(repository, hook, { commit: head, shown }, (workTree) =>
    runHook(repository, hook, { ...workTree, args, input, signal }),
  );
  if (!refusal) return;
  throw new Pause(pauseMessages.hookRefused({ refusal }), { retry: "seldom" });
}
