import { NotewellError } from "../../core/errors.js";
import type { Implementation } from "../../kernel/feature.js";
import { type History, requireRepository } from "../../kernel/ports/history.js";
import { RunReport } from "../../kernel/run-report.js";
import { type Tool, ToolRegistry } from "../../kernel/tools.js";
import type { VaultView } from "../../kernel/vault-view.js";
import { AGENT_OPERATIONS } from "./api.js";
import { type ContextDeps, HookContext } from "./context.js";
import { type ExportDeps, exportSkills } from "./export/export-skills.js";
import { type ImportDeps, importFrom } from "./import/import.js";
import { SkillApprovals } from "./skill-approvals.js";
import { MCP, type McpCaller } from "./tools/caller.js";
import { agentName, forAgent } from "./wording.js";

export type OperationDeps = ContextDeps &
  ExportDeps &
  ImportDeps & {
    history: Pick<History, "head">;
    tools: ToolRegistry;
    openView: () => VaultView;
  };

export function agentOperations(deps: OperationDeps): Implementation<typeof AGENT_OPERATIONS> {
  const { history, settings, writes, tools } = deps;
  const hooks = new HookContext(deps);

  async function openView(): Promise<VaultView> {
    await settings.followPrivate();
    await requireRepository(history);
    return deps.openView();
  }

  return {
    "agent/tool": async ({ agent, tool, input = {}, folder }) => {
      const view = await openView();
      const caller = { agent: agentName(agent), folder, view, report: new RunReport(true) };
      const text = await callTool(tools.find(MCP, tool)!, caller, input).catch((error: unknown) => {
        throw error instanceof NotewellError ? new NotewellError(error.code, view.policy.mask(error.message)) : error;
      });
      return { text: forAgent(view.policy.mask(text)) };
    },
    "agent/context": async (input) => {
      // A prompt is answered from the index, which follows moved private folders itself.
      if (input.prompt === undefined) await settings.followPrivate();
      const text = await hooks.textFor(input);
      // Invalid settings throw here, since they may name a private folder that the last valid ones did not.
      return { text: settings.policy(settings.read()).mask(text) };
    },
    "skill/export": async () => {
      const view = await openView();
      // A script counts as this device's own once it has been committed here.
      await writes.flush("commit");
      return exportSkills(deps, view, new RunReport(true));
    },
    "skill/accept": async ({ name, shown }) => {
      const view = await openView();
      const skill = await view.skills().named(name);
      const accepted = await new SkillApprovals(deps, view).accept(skill, shown);
      await exportSkills(deps, view, new RunReport(true));
      return { name: skill.name, accepted };
    },
    import: async ({ path }) => importFrom(deps, await openView(), path),
  };
}

async function callTool(tool: Tool<McpCaller>, caller: McpCaller, input: object): Promise<string> {
  const parsed = tool.input.safeParse(input);
  if (parsed.success) return tool.run(caller, parsed.data);
  const { path, message } = parsed.error.issues[0]!;
  throw new NotewellError("invalid", `"${path.join(".")}": ${message}.`);
}
