import type { Project } from "../../../core/projects/project.js";
import type { RunReport } from "../../../kernel/run-report.js";
import type { Audience } from "../../../kernel/tools.js";
import type { VaultView } from "../../../kernel/vault-view.js";

/** What an MCP tool is told about each call. */
export interface McpCaller {
  agent: string;
  /** The folder that the agent works in. */
  folder: string | undefined;
  view: VaultView;
  report: RunReport;
}

export interface ScopedCaller extends McpCaller {
  project: Project | undefined;
  /** False if the call says nothing of where the agent works, so that the project is at most the vault. */
  isWorkingThere: boolean;
  /** The folder or name that the agent gave as `project`. */
  named?: string;
}

export const MCP: Audience<McpCaller> = { name: "mcp" };
