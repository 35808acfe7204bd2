import { isFromElsewhere, isOwnWriting } from "../../portable/git/queries/reflog.js";
import { remoteAddresses } from "./remotes.js";
import type { Repository } from "./repository.js";
import { TRAILERS } from "../../portable/git/trailers.js";

export { REFLOG_COMMIT, REFLOG_SYNC } from "../../portable/git/queries/reflog.js";

/**
 * Lists the commits below a path that were made in this clone, by Notewell or the user, and that write something new.
 * It reads the reflog, because anyone who can push could forge a trailer, but only this clone writes the reflog.
 */
export async function commitsMadeHere({ git }: Repository, path: string): Promise<string[]> {
  const format = `--format=%H %gs%x09%(trailers:key=${TRAILERS.action},valueonly,separator=%x2C)`;
  const listed = await git.textIfAny(["log", "--walk-reflogs", "--no-show-signature", format, "HEAD", "--", path]);
  return (listed ?? "").split("\n").flatMap((line) => {
    const [, commit, reason = "", action = ""] = /^(\w+) (.*)\t([^\t]*)$/.exec(line) ?? [];
    return commit && isOwnWriting(reason, action) ? commit : [];
  });
}

/** True if the repository has no remote, and its reflog shows that nothing ever came from one. */
export async function hasNoOtherSource(repository: Repository): Promise<boolean> {
  if ((await remoteAddresses(repository)).length > 0) return false;
  const moves = await repository.git.textIfAny([
    "log",
    "--walk-reflogs",
    "--no-show-signature",
    "--format=%gs",
    "HEAD",
    "--",
  ]);
  return !(moves ?? "").split("\n").some(isFromElsewhere);
}
