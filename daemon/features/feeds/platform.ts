import type { Jobs } from "./parse/jobs.js";

/** Parses untrusted text away from the engine's thread, within limits on time and memory. */
export interface FeedParser {
  run<Job extends keyof Jobs>(job: Job, input: Parameters<Jobs[Job]>[0]): Promise<ReturnType<Jobs[Job]>>;
  close(): Promise<void>;
}

/** The parts of this feature that need a real computer. `node/index.ts` implements them for the daemon. */
export interface FeedsPlatform {
  /** It decides the language of new notes while the vault has none of the user's own. */
  locale: string | undefined;
  /** Another address for arXiv's API, such as a mirror, which the user gave on this device. */
  arxivApi: string | undefined;
  /** True on a device that cannot fetch, which leaves the scheduled work to a computer. */
  cannotFetch?: boolean;
  openParser(stopping: AbortSignal): FeedParser;
  /** Reads a file inside or outside the vault. It returns nothing if the file is larger than `maxBytes`. */
  readFile(path: string, maxBytes: number): Uint8Array | undefined;
}
