import { isInConflict } from "../../core/merge/markers.js";
import { isWithin, type VaultPath } from "../../core/vault/paths.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { LearningDeps } from "./deps.js";
import { tallyOf } from "./tally.js";

/** Tells which files have stopped changing, so that nothing is learned from a half-written one. */
export class SettledFiles {
  private readonly firstSeen = new Map<string, { stamp: string; at: number }>();

  constructor(private readonly deps: Pick<LearningDeps, "now" | "files" | "unsaved" | "platform">) {}

  /** True if `seconds` have passed since the file changed, or if the user asked for this run. */
  isQuiet(modifiedMs: number, seconds: number, report: RunReport): boolean {
    // A time far in the future comes from another machine's clock.
    const left = seconds * 1000 - Math.abs(this.deps.now().getTime() - modifiedMs);
    if (left > 0) tallyOf(report).dueInMs = Math.min(tallyOf(report).dueInMs, left);
    return report.isAsked || left <= 0;
  }

  /** Measures from when we first saw this version, because copies can keep old timestamps. */
  isUnchangedFor(file: string, stamp: string, seconds: number, report: RunReport): boolean {
    const { firstSeen } = this;
    if (firstSeen.get(file)?.stamp !== stamp) firstSeen.set(file, { stamp, at: this.deps.now().getTime() });
    return this.isQuiet(firstSeen.get(file)!.at, seconds, report);
  }

  /** A note's text, unless someone may still be typing in it, or it holds a sync conflict or a raw transcript. */
  async text(path: VaultPath, seconds: number, view: VaultView, report: RunReport): Promise<string | undefined> {
    const { files, unsaved, platform } = this.deps;
    const stats = await files.stat(path);
    const isRaw = isWithin(path, view.layout.inbox) && (await platform.whyUnsafeToCommit(path)) !== undefined;
    const isSettled = stats && !unsaved.has(path) && this.isQuiet(stats.modifiedMs, seconds, report);
    const text = isSettled && !isRaw ? await view.overlay().readable(path) : undefined;
    return text === undefined || isInConflict(path, text) ? undefined : text;
  }
}
