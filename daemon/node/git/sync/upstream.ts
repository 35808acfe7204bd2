import { NotewellError } from "../../../core/errors.js";
import { gitSyncMessages } from "../../../portable/git/checkout/messages.js";
import { chooseUpstream, DEFAULT_REMOTE, shortBranch, type Upstream } from "../../../portable/git/sync/upstream.js";
import { listRemotes } from "../remotes.js";
import type { Repository } from "../repository.js";

export async function upstreamOf(repository: Repository, local: string): Promise<Upstream | undefined> {
  const listed = (await repository.git.textIfAny(["config", "-z", "--get-regexp", "^(branch|remote)\\."])) ?? "";
  const config = new Map(listed.split("\0").map((pair) => pair.split("\n") as [string, string]));
  const chosen = await chooseUpstream(local, (key) => config.get(key));
  if (!chosen) return undefined;
  const places = (await listRemotes(repository)).filter(({ name }) => name === chosen.remote);
  const pushedTo = new Set(places.filter(({ isPush }) => isPush).map(({ address }) => address));
  return {
    ...chosen,
    address: [...pushedTo].sort().join(" and "),
    pushesElsewhere: new Set(places.map(({ address }) => address)).size > 1,
  };
}

/** Saves the upstream in git's settings, so that the user's own `git pull` and `git status` know it too. */
export async function setUpstream({ git }: Repository, local: string, remote: string, branch: string): Promise<void> {
  await git.setConfig(`branch.${shortBranch(local)}.remote`, remote);
  await git.setConfig(`branch.${shortBranch(local)}.merge`, branch);
}

export function requireAddress(address: string): void {
  if (/^-|^ext::|\p{Cc}/u.test(address)) {
    throw new NotewellError("invalid", gitSyncMessages.notAnAddress());
  }
}

export async function setAddress({ git }: Repository, remote: string, address: string): Promise<void> {
  const exists = (await git.remoteNames()).includes(remote);
  // `set-url` refuses a remote that has several addresses.
  if (exists) await git.text(["config", "--replace-all", `remote.${remote}.url`, address]);
  else await git.addRemote(remote, address);
  await git.attempt(["config", "--unset-all", `remote.${remote}.pushurl`]);
}

/**
 * Checks out the remote's only branch in an empty clone. A clone is empty if the remote's default branch is not the one
 * that was pushed, and setting it up afresh would start a second vault beside the first.
 */
export async function checkOutOnlyBranch(repository: Repository): Promise<void> {
  const { git } = repository;
  if (repository.prefix !== "" || (await repository.head())) return;
  const listed = await git.text(["for-each-ref", "--format=%(refname:lstrip=3)", `refs/remotes/${DEFAULT_REMOTE}/`]);
  const [only, other] = listed.split("\n").filter((name) => name !== "" && name !== "HEAD");
  if (only && !other) await git.text(["checkout", "--track", `refs/remotes/${DEFAULT_REMOTE}/${only}`]);
}
