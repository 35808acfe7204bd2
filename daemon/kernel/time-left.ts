/** The first moments of a task say little about its speed. */
const MIN_ELAPSED_MS = 2000;

/** Estimates how long a task will still take, from its speed so far. */
export class TimeLeft {
  private readonly startedAt = performance.now();
  private done = 0;

  /** Work can be counted in any unit, as long as `estimate` is given the same one. */
  add(work: number): void {
    this.done += work;
  }

  /** The result can be spread into a `Progress`. It is empty while it is too early to tell. */
  estimate(workLeft: number): { secondsLeft?: number } {
    const elapsed = performance.now() - this.startedAt;
    if (elapsed < MIN_ELAPSED_MS || this.done === 0) return {};
    return { secondsLeft: Math.ceil((elapsed * workLeft) / this.done / 1000) };
  }
}
