import { type Tool, defineTool } from "../../../kernel/tools.js";
import type { LearningService } from "../../learning/index.js";
import type { ModelDeps } from "../../vault/index.js";
import { AGENT_TOOLS, TOOL_NAMES, type ToolInput, type ToolName } from "../api.js";
import { MCP, type McpCaller, type ScopedCaller } from "./caller.js";
import { listSkills, type ReadingDeps, readMemory, readNote, viewSkill } from "./reading.js";
import { scoped } from "./scope.js";
import { ask, recall } from "./searching.js";
import { capture, createSkill, forget, giveFeedback, patchSkill, remember, type WritingDeps } from "./writing.js";

export type ToolDeps = ModelDeps &
  ReadingDeps &
  WritingDeps & { learning: Pick<LearningService, "nextConversation" | "submitLessons"> };

const HANDLERS: {
  [Name in ToolName]: (deps: ToolDeps, caller: ScopedCaller, input: ToolInput<Name>) => Promise<string>;
} = {
  recall,
  ask,
  read_note: readNote,
  read_memory: readMemory,
  remember,
  forget,
  capture,
  list_skills: listSkills,
  view_skill: viewSkill,
  create_skill: createSkill,
  patch_skill: patchSkill,
  skill_feedback: giveFeedback,
  next_conversation: ({ learning }, { report, project, isWorkingThere }) =>
    learning.nextConversation(report, isWorkingThere ? project : undefined),
  submit_lessons: ({ learning }, { agent, report }, input) => learning.submitLessons(agent, input, report),
};

/** The schemas are in `api.ts`, because the MCP server lists them without opening the engine. */
export function mcpTools(deps: ToolDeps): Tool[] {
  const toolNamed = <Name extends ToolName>(name: Name) =>
    defineTool<McpCaller, unknown>({
      audience: MCP,
      name,
      description: AGENT_TOOLS[name].about,
      input: AGENT_TOOLS[name].input,
      run: async (caller, input) => {
        const { project } = input as { project?: string };
        return HANDLERS[name](deps, await scoped(deps.projects, caller, project), input as ToolInput<Name>);
      },
    });
  return TOOL_NAMES.map(toolNamed);
}
