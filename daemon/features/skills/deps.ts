import type { SavedRun } from "../../core/skills/saved-run.js";
import type { History } from "../../kernel/ports/history.js";
import type { Locks } from "../../kernel/ports/locks.js";
import type { Models } from "../../kernel/ports/models.js";
import type { NoteIndex } from "../../kernel/ports/note-index.js";
import type { State } from "../../kernel/ports/state.js";
import type { RunReport } from "../../kernel/run-report.js";
import type { Timetable } from "../../kernel/scheduling/timetable.js";
import type { ToolRegistry } from "../../kernel/tools.js";
import type { VaultView } from "../../kernel/vault-view.js";
import type { Warnings } from "../../kernel/warnings.js";
import type { WriteQueue } from "../../kernel/writes/write-queue.js";
import type { LearningService } from "../learning/index.js";
import type { RunnerCheck } from "../sync/index.js";
import type { ToolsService } from "../tools/index.js";
import type { SkillsPlatform } from "./platform.js";
import type { Occasion } from "./service.js";

/** Everything that the feature needs. Each function names its own part with `Pick`. */
export interface SkillsDeps {
  deviceId: () => string;
  now: () => Date;
  isDaemon: () => boolean;
  openView: () => VaultView;
  stopping: AbortSignal;
  history: Pick<History, "isOpen" | "head" | "log" | "pauseReason">;
  index: NoteIndex;
  locks: Locks;
  models: Pick<Models, "connection">;
  state: State;
  timetable: Timetable;
  tools: Pick<ToolRegistry, "list">;
  warnings: Warnings;
  writes: WriteQueue;
  runner: RunnerCheck;
  learning: Pick<
    LearningService,
    | "propose"
    | "dryRun"
    | "visibleKnowledge"
    | "openModel"
    | "privacyHold"
    | "isExcluded"
    | "isRawTranscript"
    | "archiveIfTranscript"
  >;
  outside: Pick<ToolsService, "list" | "find" | "open" | "submit" | "writes" | "trusted">;
  platform: SkillsPlatform;
  /** Lets a later feature finish an unattended run in code. It returns false if the run needs the model. */
  runWithoutModel: (occasion: Occasion, key: string) => Promise<boolean>;
  /** Called once a finished run's note has been committed. */
  onOutput: (saved: SavedRun, report: RunReport) => Promise<void>;
}
