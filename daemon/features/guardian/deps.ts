import type { Adapters, Kernel } from "../../kernel/kernel.js";
import type { SkillsService } from "../skills/index.js";
import type { ToolsService } from "../tools/index.js";
import type { ReadTemplate } from "../vault/index.js";

export interface GuardianDeps
  extends Pick<Adapters, "now" | "state">, Pick<Kernel, "writes" | "warnings" | "openView" | "stopping"> {
  outside: ToolsService;
  skills: Pick<SkillsService, "countUse" | "holdsOn">;
  readTemplate: ReadTemplate;
}
