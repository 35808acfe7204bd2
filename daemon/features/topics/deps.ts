import type { Adapters, Kernel } from "../../kernel/kernel.js";
import type { LearningService } from "../learning/index.js";

export interface TopicsDeps
  extends Pick<Adapters, "index" | "history" | "state">, Pick<Kernel, "writes" | "openView" | "scheduler"> {
  learning: Pick<LearningService, "handled" | "settledText">;
}
