import picocolors from "picocolors";
import { MEGABYTE } from "../../core/limits.js";
import type { Progress } from "../../core/schemas.js";
import { withTimeLeft } from "../../core/text/time-left.js";
import { translate } from "./language.js";
import { progressMessages } from "./messages.js";

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const wantsColour = FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY && TERM !== "dumb";

// A pipe's `isTTY` is undefined. Given that, picocolors would guess, and it colours pipes on Windows and in CI.
export const colours = picocolors.createColors(Boolean(!NO_COLOR && wantsColour));

/** Replaces control characters, so that a note's text cannot send commands to the terminal. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

const BAR_WIDTH = 24;
const LOG_EVERY_MS = 10_000;

/** Shows progress on standard error. A terminal gets a bar that is redrawn, and a log gets a line now and then. */
export class ProgressLine {
  private isShown = false;
  private loggedAt = performance.now();

  show(progress?: Progress): void {
    if (!progress || progress.total === 0) return this.clear();
    const { task, done, total, secondsLeft } = progress;
    const isBytes = task === "downloading" || task === "reading";
    if (isBytes && total < MEGABYTE) return this.clear();
    const amount = (value: number) => (isBytes ? Math.round(value / MEGABYTE) : value).toLocaleString("en");
    const counts =
      translate(progressMessages.figures({ done: amount(done), total: amount(total) })) + (isBytes ? " MB" : "");
    const figures = translate(withTimeLeft(counts, secondsLeft));
    const label = translate(progressMessages[task]());
    if (process.stderr.isTTY) {
      const filled = Math.round(BAR_WIDTH * Math.min(1, done / total));
      process.stderr.write(`\r\x1b[K${label} ${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${figures}`);
      this.isShown = true;
    } else if (performance.now() - this.loggedAt > LOG_EVERY_MS) {
      this.loggedAt = performance.now();
      process.stderr.write(`${label}: ${figures}\n`);
    }
  }

  clear(): void {
    if (this.isShown) process.stderr.write("\r\x1b[K");
    this.isShown = false;
  }
}
