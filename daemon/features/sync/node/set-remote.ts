import { NotewellError } from "../../../core/errors.js";
import { checkRepositoryReady } from "../../../node/git/readiness.js";
import type { Repository } from "../../../node/git/repository.js";
import type { Transport } from "../../../node/git/sync/transport.js";
import { requireAddress, setAddress, setUpstream, upstreamOf } from "../../../node/git/sync/upstream.js";
import { DEFAULT_REMOTE, withoutLogin } from "../../../portable/git/sync/upstream.js";
import { syncMessages } from "../messages.js";
import { syncProblemOf } from "../portable/pauses.js";

export async function setRemote(repository: Repository, transport: Transport, address: string): Promise<void> {
  requireAddress(address);
  const ready = await checkRepositoryReady(repository);
  if (ready.paused !== undefined) {
    throw new NotewellError("unavailable", syncMessages.remoteBlocked({ reason: ready.paused }));
  }
  const { remote = DEFAULT_REMOTE, branch = ready.branch } = (await upstreamOf(repository, ready.branch)) ?? {};
  const remoteBranch = await transport.branchAt(address, branch).catch((error: unknown) => {
    // The usual advice ends with running `notewell sync`, which cannot help before there is a remote.
    const { reason } = syncProblemOf(error, { remote, address: withoutLogin(address) }, (advice) => advice);
    throw new NotewellError("unavailable", syncMessages.remoteNotSet({ reason }));
  });
  await setAddress(repository, remote, address);
  await setUpstream(repository, ready.branch, remote, remoteBranch);
}
