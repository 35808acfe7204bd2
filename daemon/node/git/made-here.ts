import { remoteAddresses } from "./remotes.js";
import type { Repository } from "./repository.js";
import { TRAILERS } from "../../portable/git/trailers.js";

/** The reflog messages for a move to commits from elsewhere, and for a commit that Notewell made here. */
export const REFLOG_SYNC = "notewell sync";
export const REFLOG_COMMIT = "notewell";

/**
 * Lists the commits below a path that were made in this clone, by Notewell or the user, and that write something new.
 * It reads the reflog, because anyone who can push could forge a trailer, but only this clone writes the reflog.
 */
export async function commitsMadeHere({ git }: Repository, path: string): Promise<string[]> {
  const format = `--format=%H %gs%x09%(trailers:key=${TRAILERS.action},valueonly,separator=%x2C)`;
  const listed = await git.textIfAny(["log", "--walk-reflogs", "--no-show-signature", format, "HEAD", "--", path]);
  const isOwn = new RegExp(
    `^(\\w+) (?:${REFLOG_COMMIT}|commit(?: \\(initial\\))?: .*)\\t(?!undo|resolve|accept)[^\\t]*$`,
  );
  return (listed ?? "").split("\n").flatMap((line) => isOwn.exec(line)?.[1] ?? []);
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
  return !new RegExp(`^(?:${REFLOG_SYNC}|clone|pull|merge)`, "m").test(moves ?? "");
}
