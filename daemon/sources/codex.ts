import { fieldsOf, isFields, parsedOr, stringOf, textsIn, timeOf } from "./fields.js";
import type { Format } from "./format.js";

const TYPES = new Set(["session_meta", "turn_context", "response_item"]);
/** What Codex puts above a command's output. */
const OUTPUT_HEADER =
  /^(?:(?:Chunk ID|Wall time|Exit code|Original token count|Total output lines|Process exited with code)\b.*\n)+Output:\n?/;

/** Only `response_item` lines are read: both history modes write them, and the events merely repeat them. */
export const codex: Format = {
  recognises: (line) => TYPES.has(String(line.type)) && "payload" in line,

  read({ type, payload, timestamp }, collector) {
    if (!isFields(payload)) return false;
    const { state } = collector.memo;
    if (type === "session_meta" && !state.hasBegun) {
      state.isSubagent = "subagent" in fieldsOf(payload.source);
      collector.open({ source: "codex", id: stringOf(payload.id), project: stringOf(payload.cwd) });
    }
    state.hasBegun = true;
    // A fork repeats its parent under new times, so a message is known by its turn, or by its place in the first thread.
    if (type === "session_meta") state.turn = stringOf(payload.forked_from_id ?? payload.id);
    if (type === "turn_context" && payload.turn_id && payload.turn_id !== state.turn) {
      Object.assign(state, { turn: stringOf(payload.turn_id), place: 0 });
    }
    if (state.isSubagent) return;
    collector.open({ source: "codex", id: undefined, project: stringOf(payload.cwd) });
    if (type !== "response_item") return;

    const [item, callId, at] = [String(payload.type), stringOf(payload.call_id), timeOf(timestamp)];
    if (item === "message" && (payload.role === "user" || payload.role === "assistant")) {
      state.place = Number(state.place ?? 0) + 1;
      collector.say(payload.role, `${state.turn} ${state.place}`, payload.content, at);
    } else if (item.endsWith("_call")) {
      collector.call(
        callId,
        payload.name ?? item.replace("_call", ""),
        payload.arguments ?? payload.input ?? payload.action,
        at,
      );
    } else if (item.endsWith("_output")) {
      const text = textsIn(payload.output).join("\n");
      const wrapped = fieldsOf(text.startsWith("{") && parsedOr(text, undefined));
      const exitCode =
        fieldsOf(wrapped.metadata).exit_code ??
        /(?:Exit code:|exited with code) (\d+)/.exec(OUTPUT_HEADER.exec(text)?.[0] ?? "")?.[1];
      collector.result(callId, wrapped.output ?? text.replace(OUTPUT_HEADER, ""), Number(exitCode ?? 0) !== 0);
    }
  },
};
