import { detailOf } from "../../core/errors.js";
import { DAY_MS } from "../../core/notes/dates.js";
import { RunReport } from "../../kernel/run-report.js";
import { pollMs } from "./archive/transcript-sources.js";
import type { LearningDeps, OpenVault } from "./deps.js";
import { type LapseDeps, lapseUnanswered } from "./lapse.js";
import type { Curate } from "./lessons/curator.js";
import type { LearningLoop } from "./loop.js";
import { learningMessages } from "./messages.js";
import type { LearningRecords } from "./records.js";
import { tallyOf } from "./tally.js";

const AFTER_CHANGE_MS = 1000;
const CURATE = { everyMs: DAY_MS, idleMs: 10 * 60_000 };
const WARNING_SUBJECTS = { rules: "learning", model: "learning with the model" };

interface ScheduleDeps extends LapseDeps, Pick<LearningDeps, "now" | "history" | "indexedSettings" | "warnings"> {
  openVault: OpenVault;
  records: LearningRecords;
  loop: LearningLoop;
  curate: Curate;
}

/** Decides when a daemon learns and curates. New conversations are imported between the model's pieces of work. */
export class LearningSchedule {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private dueAt = Infinity;
  private lastActiveAt: number;
  private rulesRun: Promise<void>;
  private modelRun: Promise<void> | undefined;
  private isClosed = false;
  /** Files that could not be read, which `status` names until they change or are removed. */
  private skipped: string[] = [];

  constructor(
    private readonly deps: ScheduleDeps,
    after: Promise<void>,
  ) {
    this.rulesRun = after;
    this.lastActiveAt = deps.now().getTime();
    this.runIn(0);
  }

  vaultChanged(): void {
    this.lastActiveAt = this.deps.now().getTime();
    this.runIn(AFTER_CHANGE_MS);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await this.rulesRun;
    await this.modelRun;
  }

  private runIn(ms: number): void {
    if (this.isClosed || Date.now() + ms >= this.dueAt) return;
    clearTimeout(this.timer);
    this.dueAt = Date.now() + ms;
    this.timer = setTimeout(() => {
      this.rulesRun = this.rulesRun.then(async () => {
        this.dueAt = Infinity;
        await this.warnOnFailure(WARNING_SUBJECTS.rules, () => this.runRules());
        this.runIn(pollMs(this.deps.indexedSettings()));
      });
    }, ms);
  }

  private async runRules(): Promise<void> {
    const { loop, warnings, now } = this.deps;
    const report = new RunReport(false);
    await loop.runRules(report);

    for (const path of this.skipped) warnings.clear(path);
    for (const skipped of report.skipped) warnings.set(skipped.path, learningMessages.notImported(skipped));
    this.skipped = report.skipped.map(({ path }) => path);
    const { turns, dueInMs } = tallyOf(report);
    if (turns > 0) this.lastActiveAt = now().getTime();
    this.runIn(dueInMs + 50);
    this.modelRun ??= this.warnOnFailure(WARNING_SUBJECTS.model, () => this.runModel()).finally(
      () => (this.modelRun = undefined),
    );
  }

  private async runModel(): Promise<void> {
    const { loop, records, curate, openVault } = this.deps;
    const report = new RunReport(false);
    await loop.runModel(report);
    const now = this.deps.now().getTime();
    const { curatedAt = 0 } = records.progress.read();
    const isDue = now - this.lastActiveAt >= CURATE.idleMs && Math.abs(now - curatedAt) >= CURATE.everyMs;
    if (!isDue) return;
    const view = await openVault();
    await lapseUnanswered(this.deps, view, report);
    await curate(view, report);
  }

  private async warnOnFailure(subject: string, work: () => Promise<void>): Promise<void> {
    const { history, warnings } = this.deps;
    try {
      if (!this.isClosed) await work();
      warnings.clear(subject);
    } catch (error) {
      // `status` already shows a pause or a missing repository, and learning resumes after either.
      const isPaused = await history.pauseReason().catch(() => !history.isOpen);
      if (!isPaused && !this.isClosed) warnings.set(subject, learningMessages.stopped({ cause: detailOf(error) }));
    }
  }
}
