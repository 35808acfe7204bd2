import * as z from "zod";
import { messageOf } from "../../../core/errors.js";
import { listOf } from "../../../core/json-fields.js";
import { clipped, tagged } from "../../../kernel/model/material.js";
import type { Arguments, OutsideTool } from "../../tools/index.js";
import type { NeededTools } from "./needed-tools.js";
import type { OutsideCall } from "./outside-audience.js";
import { bind, type BoundTool } from "./tool-loop.js";

/** A built-in tool has already chosen what is worth reading, so it may say more than a server. */
const MAX = { writes: 50, writeCharacters: 70_000, fromServer: 20_000, builtIn: 60_000, description: 2000 };

const anyArguments = z.record(z.string(), z.unknown());

/** If the schema uses what zod cannot express, only the required arguments are checked here, and the server checks the rest. */
function checkerOf({ inputSchema }: OutsideTool): z.ZodType {
  try {
    return z.fromJSONSchema(inputSchema);
  } catch {
    const required = listOf(inputSchema.required).map(String);
    return anyArguments.refine((given) => required.every((name) => name in given), `Give ${required.join(", ")}.`);
  }
}

function addWrite({ writes }: OutsideCall, tool: OutsideTool, input: Arguments): string {
  const checked = checkerOf(tool).safeParse(input);
  if (!checked.success) throw new Error(z.prettifyError(checked.error));
  const written = JSON.stringify(input);
  if (written.length > MAX.writeCharacters) {
    throw new Error(`The arguments are over ${MAX.writeCharacters} characters.`);
  }
  if (!writes.some((each) => each.tool === tool.id && JSON.stringify(each.arguments) === written)) {
    if (writes.length >= MAX.writes) throw new Error(`A run can ask for at most ${MAX.writes} writes.`);
    writes.push({ tool: tool.id, arguments: input });
  }
  return "It is noted, and has not been done. It needs the user's permission, so say only that you have asked for it.";
}

/** Marks all that a tool says as a stranger's text, its errors included. */
function asOutsideText(tool: BoundTool, limit: number, isFatal: (error: unknown) => boolean): BoundTool {
  const mark = (text: string) => tagged("outside", clipped(text, limit), { from: tool.name });
  return {
    ...tool,
    call: (input) =>
      tool.call(input).then(mark, (error: unknown) => {
        throw isFatal(error) ? error : new Error(mark(messageOf(error)));
      }),
  };
}

/** The tools of the outside stage, under names that every model's protocol accepts. */
export function outsideTools(
  { builtIn, fromServers }: NeededTools,
  call: OutsideCall,
  isFatal: (error: unknown) => boolean,
): BoundTool[] {
  const tools = builtIn.map((tool) => asOutsideText(bind(tool, call), MAX.builtIn, isFatal));
  for (const tool of fromServers) {
    const isAmbiguous = [...builtIn, ...fromServers].filter(({ name }) => name === tool.name).length > 1;
    let name = (isAmbiguous ? tool.id : tool.name).replace(/[^\w-]/g, "_").slice(0, 60);
    if (tools.some((each) => each.name === name)) name += `_${tools.length}`;
    const bound: BoundTool = {
      name,
      description: `${tool.id}: ${clipped(tool.description, MAX.description)}`,
      input: anyArguments,
      jsonSchema: { properties: {}, ...tool.inputSchema, type: "object" },
      call: async (given) => {
        const input = anyArguments.parse(given);
        return tool.access === "read" ? call.session.read(tool.id, input) : addWrite(call, tool, input);
      },
    };
    tools.push(tool.access === "read" ? asOutsideText(bound, MAX.fromServer, isFatal) : bound);
  }
  return tools;
}
