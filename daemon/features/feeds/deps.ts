import type { Adapters, Kernel } from "../../kernel/kernel.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { LearningService } from "../learning/index.js";
import type { ReadingService } from "../reading/index.js";
import type { RunnerCheck } from "../sync/index.js";
import type { FeedWords } from "./digest-words.js";
import type { DigestEntry } from "./digest/digest.js";
import type { FeedsPlatform } from "./platform.js";

/** Everything that the feature needs. Its functions name their own share with `Pick`. */
export interface FeedsDeps
  extends
    Pick<Adapters, "now" | "history" | "locks" | "state" | "deviceState" | "deviceSettings" | "index" | "http">,
    Pick<Kernel, "writes" | "warnings" | "scheduler" | "timetable" | "openView" | "stopping"> {
  runner: RunnerCheck;
  learning: Pick<LearningService, "openModel" | "handled" | "settledText">;
  reading: ReadingService;
  platform: FeedsPlatform;
  /** Called once a digest has been committed. */
  onDigest: (entries: DigestEntry[], words: FeedWords, report: RunReport) => Promise<void>;
}
