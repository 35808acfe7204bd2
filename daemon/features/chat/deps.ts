import type { Implementation } from "../../kernel/feature.js";
import type { Adapters, Kernel } from "../../kernel/kernel.js";
import type { feedsFeature } from "../feeds/index.js";
import type { LEARNING_OPERATIONS } from "../learning/api.js";
import type { SKILL_OPERATIONS } from "../skills/api.js";
import type { RunnerCheck } from "../sync/index.js";
import type { TOOL_OPERATIONS } from "../tools/api.js";
import type { ToolsService } from "../tools/index.js";
import type { ChatPlatform } from "./platform.js";

type Outside = Pick<Implementation<typeof TOOL_OPERATIONS>, "tool/approve" | "tool/decline">;

export interface ChatDeps
  extends
    Pick<Adapters, "now" | "isDaemon" | "history" | "locks" | "state" | "deviceSettings" | "index" | "models">,
    Pick<Kernel, "writes" | "warnings" | "openView" | "stopping"> {
  runner: RunnerCheck;
  feeds: Pick<ReturnType<typeof feedsFeature>, "keepPage" | "latestDigest">;
  skills: { operations: Pick<Implementation<typeof SKILL_OPERATIONS>, "skill/run"> };
  reviews: Pick<Implementation<typeof LEARNING_OPERATIONS>, "review" | "review/accept" | "review/reject">;
  outside: { operations: Outside; service: Pick<ToolsService, "writes"> };
  platform: ChatPlatform;
}
