import * as z from "zod";
/** Who may call a tool. The type parameter is what the tool is told about each caller. */
export interface Audience<Caller> {
  name: "mcp" | "skill-run" | "outside-run";
  /** Never set. It only carries the type. */
  caller?: Caller;
}

/** Something that an agent or a model can call. It answers in English text. */
export interface Tool<Caller = unknown, Input = unknown> {
  audience: Audience<Caller>;
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** The outside tools that its code calls. A skill that names this tool needs them, but its model is not given them. */
  uses?: string[];
  run(caller: Caller, input: Input): Promise<string>;
}

export const defineTool = <Caller, Input>(tool: Tool<Caller, Input>): Tool<Caller, Input> => tool;

/** Every feature's tools. Two audiences may each have a tool of the same name, with different schemas. */
export class ToolRegistry {
  private readonly tools: Tool[] = [];

  register(tools: Tool[]): void {
    this.tools.push(...tools);
  }

  list<Caller>(audience: Audience<Caller>): Tool<Caller>[] {
    return this.tools.filter((tool) => tool.audience.name === audience.name) as Tool<Caller>[];
  }

  find<Caller>(audience: Audience<Caller>, name: string): Tool<Caller> | undefined {
    return this.list(audience).find((tool) => tool.name === name);
  }
}
