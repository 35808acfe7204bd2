import type { DisplayText } from "../../core/i18n.js";
import type { ChangeReply } from "../../core/schemas.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { SyncStatus } from "./api.js";

/** Whether this device does the work that every device can see the need for, such as the curator and the schedules. */
export interface RunnerCheck {
  /** If another device is the runner, the report gets a notice that names it. */
  isThisDevice(report?: RunReport): Promise<boolean>;
}

/** What sync needs from the learning feature, which comes later and so cannot be imported. */
export interface LearningHooks {
  /** Why conversations are kept out of git, if the remote has not been confirmed as private. */
  privacyHold(): Promise<DisplayText | undefined>;
  confirmPrivate(): Promise<void>;
  /** The keys of work that this device has done and has not yet told the others about. */
  unsharedProgress(): Promise<string[]>;
  shareProgress(keys: string[]): Promise<ChangeReply>;
}

/** Why a sync did not finish. */
export interface SyncProblem {
  state: "paused" | "offline";
  reason: DisplayText;
  asks?: SyncStatus["asks"];
  downloadBytes?: number | undefined;
  /** `soon`: it should pass by itself. `seldom`: frequent retries would not help, and might get the user locked out. */
  retry?: "soon" | "seldom" | undefined;
}

/** How one of the daemon's cycles ended, with the number of files received and of commits sent. */
export interface SyncReport {
  problem: SyncProblem | undefined;
  received: number;
  sent: number;
}
