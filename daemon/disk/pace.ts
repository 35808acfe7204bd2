import { setImmediate } from "node:timers/promises";

const SLICE_MS = 10;

/** Lets long work on the main thread make way for queries. */
export class Pace {
  private sliceStart = performance.now();

  get isDue(): boolean {
    return performance.now() - this.sliceStart > SLICE_MS;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.sliceStart = performance.now();
  }

  async run(steps: Iterator<void>): Promise<void> {
    while (!steps.next().done) if (this.isDue) await this.pause();
  }
}
