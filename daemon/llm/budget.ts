import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { localDate } from "../core/notes/dates.js";
import { dollars } from "../core/text/script.js";
import { ModelFailure } from "../learn/model.js";

/**
 * The day's spending on this device, over all vaults and processes: one file a day, one amount a line. A call's
 * highest possible cost is written before it is made, so neither a crash nor a race can go past the cap.
 */
export class Budget {
  constructor(
    private readonly folder: string,
    private readonly now: () => Date,
  ) {}

  spentToday(): number {
    return this.spentIn(this.todaysFile());
  }

  /** Gives a way to put the true cost in the place of the highest. */
  reserve(highest: number, cap: number, model: string): (cost: number) => void {
    const file = this.todaysFile();
    const note = (amount: number) => {
      if (amount === 0) return;
      mkdirSync(this.folder, { recursive: true });
      appendFileSync(file, `${amount.toFixed(9)} ${model}\n`);
    };
    const isOver = (more: number) => highest > 0 && this.spentIn(file) + more > cap + 1e-9;
    if (!isOver(highest)) {
      note(highest);
      // Another process may have reserved at the same moment.
      if (!isOver(0)) return (cost) => note(cost - highest);
      note(-highest);
    }
    const when = highest > cap ? "Raise it with" : "It goes on tomorrow, or raise the cap with";
    throw new ModelFailure(
      "cap",
      `the next call could cost ${dollars(highest)}, and ${dollars(this.spentIn(file))} of the daily cap of ${dollars(cap)} is spent. ${when} \`notewell connect model --daily-cap\``,
    );
  }

  private todaysFile(): string {
    return join(this.folder, `${localDate(this.now())}.txt`);
  }

  private spentIn(file: string): number {
    const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
    return Math.max(0, Number(lines.reduce((sum, line) => sum + (Number.parseFloat(line) || 0), 0).toFixed(6)));
  }
}
