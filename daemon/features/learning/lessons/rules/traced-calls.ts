import type { ArchivedTurn } from "../../../../core/conversations/read-archived.js";
import { TRACE_MARK } from "../../../../core/conversations/write-turns.js";

export interface TracedCall {
  /** The position of its turn in the conversation. */
  at: number;
  tool: string;
  input: string;
  /** Only the start of a result is archived. */
  result: string;
  failed: boolean;
}

const TRACE = new RegExp(`^${TRACE_MARK}([^\`→]+?) (\`+) ?(.+?) ?\\2(?: →( failed)?(?: (\`+) ?(.+?) ?\\5)?)?$`, "gm");
const SHELL = /bash|shell|terminal|exec|command/i;

export const isShell = ({ tool }: TracedCall) => SHELL.test(tool);

/** Reads back the tool calls that the archive traced under the assistant's turns. */
export function tracedCalls(turns: ArchivedTurn[]): TracedCall[] {
  return turns.flatMap(({ role, text }, at) =>
    Array.from(role === "assistant" ? text.matchAll(TRACE) : [], ([, tool, , input, failed, , result]) => ({
      at,
      tool: tool!,
      input: input!,
      result: result ?? "",
      failed: failed !== undefined,
    })),
  );
}
