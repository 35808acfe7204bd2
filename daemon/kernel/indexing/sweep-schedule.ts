import type { Indexer } from "./indexer.js";

const TICK_MS = 60_000;
/** A sweep looks at every file, so a larger vault waits one more tick for every this many notes. */
const NOTES_PER_TICK = 20_000;
/** Sweeps are most of what an idle daemon does. After this many unused ticks, they run this many times less often. */
const IDLE_TICKS = 10;

/** Decides when to look at every file. Watchers drop events now and then, and see none on some network drives. */
export class SweepSchedule {
  /** With no watcher, only sweeps find changes, so one runs at every tick. */
  isWatchBroken = false;
  private readonly clock = setInterval(() => this.tick(), TICK_MS);
  private ticksSinceSweep = 0;
  private ticksSinceUse = 0;

  constructor(private readonly indexer: Indexer) {}

  /** Call this when a note changes or someone searches. */
  vaultUsed(): void {
    this.ticksSinceUse = 0;
  }

  close(): void {
    clearInterval(this.clock);
  }

  private tick(): void {
    const ticksInUse = Math.ceil((this.indexer.catalog.noteCount + 1) / NOTES_PER_TICK);
    const isIdle = ++this.ticksSinceUse > IDLE_TICKS;
    const ticks = this.isWatchBroken ? 1 : isIdle ? IDLE_TICKS * ticksInUse : ticksInUse;
    if (++this.ticksSinceSweep < ticks) return;
    this.ticksSinceSweep = 0;
    void this.indexer.sweep();
  }
}
