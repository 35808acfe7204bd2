import { messageOf } from "../../../core/errors.js";
import { type DisplayText, english, isMessage, type Message, withoutFullStop } from "../../../core/i18n.js";
import { causeOf } from "../../../core/system-errors.js";
import { excerpt } from "../../../core/text/script.js";
import { UnsafeCommit } from "../../../portable/git/checkout/unsafe-commit.js";
import { shortBranch, type Upstream } from "../../../portable/git/sync/upstream.js";
import { RemoteFailure } from "../../../portable/git/transport/failure.js";
import type { SyncProblem } from "../service.js";
import { pauseMessages } from "./messages.js";

/** Ends a cycle that must not go on. Its reason says why, and what to do. */
export class Pause extends Error {
  readonly problem: SyncProblem;

  constructor(reason: DisplayText, more: Pick<SyncProblem, "asks" | "retry"> = {}) {
    super(english(reason));
    this.problem = { state: "paused", reason, ...more };
  }
}

const MAX_NAMED = 3;
const MAX_NAMED_SCRIPTS = 30;
const DISK_FULL = /ENOSPC|EDQUOT|No space left|diskspace|disk is full|unable to write file|couldn't write/i;

const firstOf = (paths: string[], max = MAX_NAMED) => paths.slice(0, max).map((path) => excerpt(path, 60));

const examplesOf = (paths: string[], max = MAX_NAMED) =>
  paths.length > max ? pauseMessages.andMore({ paths: firstOf(paths, max) }) : firstOf(paths, max);

export const firstSync = ({ address }: Upstream) =>
  new Pause(pauseMessages.firstSync({ address }), { asks: "first-sync" });

export const holdsBarred = (paths: string[]) =>
  new Pause(pauseMessages.holdsBarred({ paths: examplesOf(paths) }), { asks: "unsent" });

export const hookNeedsApproval = (hook: string, scripts: string[]) =>
  new Pause(pauseMessages.hookNeedsApproval({ hook, paths: examplesOf(scripts, MAX_NAMED_SCRIPTS) }), {
    asks: "hooks",
  });

export const rewritten = ({ remote, branch }: Upstream, isGone: boolean) =>
  new Pause(
    isGone ? pauseMessages.branchGone({ remote, branch: shortBranch(branch) }) : pauseMessages.rewritten({ remote }),
    { asks: "histories" },
  );

export const unrelated = ({ address }: Upstream) =>
  new Pause(pauseMessages.unrelated({ address }), { asks: "histories" });

export const deletions = (paths: string[], where: Message) =>
  new Pause(pauseMessages.deletions({ count: paths.length, where, paths: firstOf(paths) }), { asks: "deletions" });

export const hasReason = (problem: SyncProblem | undefined, { id }: Message) =>
  isMessage(problem?.reason) && problem.reason.id === id;

/** Words any failure for the user. `withNextStep` finishes the advice for a failure that they must fix themselves. */
export function syncProblemOf(
  error: unknown,
  { remote, address }: Pick<Upstream, "remote" | "address">,
  withNextStep = (advice: Message) => pauseMessages.thenSync({ advice }),
): SyncProblem {
  const state = "paused";
  if (error instanceof Pause) return error.problem;
  if (error instanceof UnsafeCommit) {
    return { state, reason: pauseMessages.unsafeCommit({ remote, entry: error.detail }) };
  }
  if (!(error instanceof RemoteFailure)) {
    return {
      state,
      reason: DISK_FULL.test(messageOf(error)) ? pauseMessages.diskFull() : withoutFullStop(causeOf(error)),
    };
  }
  const failure = { address, cause: error.detail };
  switch (error.kind) {
    case "disk":
      return { state, reason: pauseMessages.diskFull() };
    case "unreachable":
      return { state: "offline", reason: pauseMessages.unreachable(failure), retry: "seldom" };
    case "sign-in":
      return { state, reason: withNextStep(pauseMessages.signInFailed(failure)), retry: "seldom" };
    case "moved":
      return { state, reason: pauseMessages.keptMoving(), retry: "soon" };
    default:
      return { state, reason: withNextStep(pauseMessages.refused(failure)), retry: "seldom" };
  }
}
