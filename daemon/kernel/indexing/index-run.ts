import type { Progress } from "../../core/schemas.js";
import type { Layout } from "../../core/vault/layout.js";
import { isWithin } from "../../core/vault/paths.js";
import type { BuiltSegment, FileToIndex, IndexWorker, IndexWorkers } from "../ports/index-workers.js";
import type { NoteSource } from "../ports/note-source.js";
import { TimeLeft } from "../time-left.js";
import { equalBatches, growingBatches, MIN_BATCH_BYTES, workOf } from "./batches.js";
import { buildSegment } from "./build-segment.js";

interface RunHost {
  layout: Layout;
  maxSegmentSize: number;
  source: Pick<NoteSource, "read">;
  workers: IndexWorkers | undefined;
  onBuilt(segment: BuiltSegment): Promise<void>;
}

/** Indexes a list of changed files: a few on this thread, and many on every core. */
export class IndexRun {
  private done = 0;
  private workLeft: number;
  private readonly timeLeft = new TimeLeft();
  private readonly running = new Set<IndexWorker>();
  private isHalted = false;

  constructor(
    private readonly files: FileToIndex[],
    private readonly host: RunHost,
  ) {
    this.workLeft = workOf(files);
  }

  get progress(): Progress {
    const total = this.files.length;
    return { task: "indexing", done: Math.min(this.done, total), total, ...this.timeLeft.estimate(this.workLeft) };
  }

  async run(): Promise<void> {
    const { workers, maxSegmentSize, layout } = this.host;
    // The user's notes come first, because years of conversations can take many times longer.
    const isConversation = ({ path }: FileToIndex) => isWithin(path, layout.conversations);
    for (const files of [this.files.filter((file) => !isConversation(file)), this.files.filter(isConversation)]) {
      if (!workers || workOf(files) < 2 * MIN_BATCH_BYTES) await this.buildAll(growingBatches(files, maxSegmentSize));
      else await this.buildOnWorkers(workers, equalBatches(files, maxSegmentSize, workers.count));
    }
  }

  /** What has been read so far is still added to the index. */
  halt(): void {
    this.isHalted = true;
    for (const worker of this.running) worker.halt();
  }

  private async buildOnWorkers(workers: IndexWorkers, batches: FileToIndex[][]): Promise<void> {
    const work = async () => {
      const worker = workers.start(this.onIndexed);
      this.running.add(worker);
      try {
        await this.buildAll(batches, worker);
      } finally {
        this.running.delete(worker);
        worker.close();
      }
    };
    if (!this.isHalted) await Promise.allSettled(batches.slice(0, workers.count).map(work));
    // A worker that failed, perhaps for lack of memory, has put its batch back.
    await this.buildAll(batches);
  }

  /** Takes batches from the list until it is empty. */
  private async buildAll(batches: FileToIndex[][], worker?: IndexWorker): Promise<void> {
    const { layout, source } = this.host;
    const host = { read: source.read.bind(source), onIndexed: this.onIndexed, isHalted: () => this.isHalted };
    for (let batch; !this.isHalted && (batch = batches.shift());) {
      try {
        await this.host.onBuilt(await (worker?.build(layout.folder, batch) ?? buildSegment(layout, batch, host)));
      } catch (error) {
        batches.push(batch);
        throw error;
      }
    }
  }

  private readonly onIndexed = (files: number, bytes: number) => {
    this.done += files;
    this.workLeft = Math.max(0, this.workLeft - bytes);
    this.timeLeft.add(bytes);
  };
}
