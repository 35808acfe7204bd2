import PQueue from "p-queue";
import pTimeout from "p-timeout";
import { NotewellError } from "../../core/errors.js";
import type { Rpc } from "../../kernel/rpc.js";
import { webMessages } from "./messages.js";
import type { Jobs } from "./parse/jobs.js";
import type { FeedParser } from "./platform.js";

const MAX_SECONDS = 30;

export type RemoteJobs = Record<keyof Jobs, (input: unknown) => unknown>;

export interface ParserThread {
  remote: Rpc<RemoteJobs>;
  end(): unknown;
}

/** Parses on a thread of its own, so that no page can hold up recall or take the daemon's memory. */
export class Parser implements FeedParser {
  private thread: ParserThread | undefined;
  /** Jobs run one at a time, so that the limits are charged to the page that broke them. */
  private readonly queue = new PQueue({ concurrency: 1 });

  constructor(
    private readonly start: () => ParserThread,
    private readonly stopping: AbortSignal,
  ) {}

  run<Job extends keyof Jobs>(job: Job, input: Parameters<Jobs[Job]>[0]): Promise<ReturnType<Jobs[Job]>> {
    return this.queue.add(() => this.call(job, input)) as Promise<ReturnType<Jobs[Job]>>;
  }

  async close(): Promise<void> {
    const { thread } = this;
    this.thread = undefined;
    thread?.remote.$close();
    await thread?.end();
  }

  private async call(job: keyof Jobs, input: unknown): Promise<unknown> {
    const signal = this.stopping;
    signal.throwIfAborted();
    const { remote } = (this.thread ??= this.start());
    const tooSlow = new NotewellError("too-large", webMessages.tooSlowToParse());
    try {
      return await pTimeout(remote[job](input), { milliseconds: MAX_SECONDS * 1000, message: tooSlow, signal });
    } catch (error) {
      // The thread is kept only if it answered with the error itself. Otherwise it is dead or still busy.
      if (error === tooSlow || signal.aborted || remote.$closed) await this.close();
      signal.throwIfAborted();
      throw error;
    }
  }
}
