/** Work that can be paused at each `yield`. */
export type Steps<Result = void> = Generator<void, Result>;

/** Runs all the steps without pausing. Use it only for work that is known to be short. */
export function atOnce<Result>(steps: Steps<Result>): Result {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

export function* mapInSteps<Item, Result>(items: Item[], map: (item: Item, at: number) => Result): Steps<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(map(item, results.length));
    yield;
  }
  return results;
}

/** Cuts long work into short slices, so that queries and typing get their turn between them. */
export class Slices {
  private sliceStart = performance.now();

  constructor(
    private readonly makeWay: () => Promise<unknown>,
    private readonly sliceMs = 10,
  ) {}

  get isDue(): boolean {
    return performance.now() - this.sliceStart > this.sliceMs;
  }

  async pause(): Promise<void> {
    await this.makeWay();
    this.sliceStart = performance.now();
  }

  async run<Result>(steps: Iterator<void, Result>): Promise<Result> {
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value;
      if (this.isDue) await this.pause();
    }
  }
}
