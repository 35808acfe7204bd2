import type { Feature } from "../../kernel/feature.js";
import { RunReport } from "../../kernel/run-report.js";
import { AGENT_OPERATIONS } from "./api.js";
import { highlightsChange, importChange, repeatChange } from "./changes.js";
import { exportSkills, exportStatus } from "./export/export-skills.js";
import { type ExportTimerDeps, startExportTimer } from "./export/export-timer.js";
import { agentOperations, type OperationDeps } from "./operations.js";
import { mcpTools, type ToolDeps } from "./tools/mcp-tools.js";

export type AgentsDeps = OperationDeps & ToolDeps & ExportTimerDeps;

/** Shares the vault's memory and skills with agents such as Claude Code, and imports theirs. */
export function agentsFeature(deps: AgentsDeps) {
  const feature: Feature<typeof AGENT_OPERATIONS> = {
    operations: agentOperations(deps),
    changes: [importChange, highlightsChange, repeatChange],
    tools: mcpTools(deps),
    start: (after) => startExportTimer(deps, after, () => exportSkills(deps, deps.openView(), new RunReport(false))),
  };
  return { ...feature, status: () => exportStatus(deps) };
}
