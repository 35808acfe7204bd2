import type { Adapters, Kernel } from "../../kernel/kernel.js";
import type { FeedsService } from "../feeds/index.js";
import type { SKILL_RUN } from "../skills/index.js";
import type { ToolsService } from "../tools/index.js";

/** Everything that the feature needs. Its functions name their own share with `Pick`. */
export interface ResearchDeps extends Pick<Adapters, "index">, Pick<Kernel, "writes" | "openView"> {
  outside: Pick<ToolsService, "list">;
  feeds: { service: FeedsService };
}

/** What a tool is told in the stage of a run that reads the vault. */
export type SkillCall = NonNullable<(typeof SKILL_RUN)["caller"]>;
