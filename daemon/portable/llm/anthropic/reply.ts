import * as z from "zod";
import { ModelFailure, type Reply, type Usage } from "../../../kernel/ports/model.js";
import { llmMessages } from "../messages.js";

/** A gateway may turn prompt caching on, and writing to the cache costs this much more than plain input. */
const CACHE_WRITE_FACTOR = 1.25;

const tokens = z.number().min(0);
export const messageReply = z.object({
  model: z.string().optional().catch(undefined),
  content: z.array(
    z.looseObject({
      type: z.string(),
      text: z.string().optional(),
      id: z.string().optional(),
      name: z.string().optional(),
    }),
  ),
  stop_reason: z.string().nullish(),
  usage: z
    .object({
      input_tokens: tokens,
      output_tokens: tokens,
      cache_creation_input_tokens: tokens.nullish(),
      cache_read_input_tokens: tokens.nullish(),
    })
    .optional()
    .catch(undefined),
});
type MessageReply = z.infer<typeof messageReply>;

/** Some gateways report no usage, or zeros. Then all that was reserved for the call is counted. */
export function usageOf({ usage, content }: MessageReply, reserved: Usage): Usage {
  if (!usage) return reserved;
  const cached = CACHE_WRITE_FACTOR * (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0);
  return {
    input: Math.ceil(usage.input_tokens + cached) || reserved.input,
    output: usage.output_tokens || (content.length > 0 ? reserved.output : 0),
  };
}

export function replyOf(
  { content, stop_reason: reason }: MessageReply,
  { input, output }: Usage,
): Reply | ModelFailure {
  const tokens = input + output;
  if (reason === "model_context_window_exceeded") {
    return new ModelFailure("reply", llmMessages.contextExceeded());
  }
  // The service says to discard such a reply, and not to run its tool calls.
  if (reason === "schema_enforcement_failed") return { text: "", calls: [], stop: "malformed", tokens, content: [] };
  const calls = content.flatMap(({ type, id = "", name = "", input: given }) =>
    type === "tool_use" ? { id, name, input: given } : [],
  );
  const isWhole = ["end_turn", "stop_sequence", "tool_use"].includes(reason ?? "end_turn");
  return {
    text: content.flatMap(({ type, text = "" }) => (type === "text" ? text : [])).join(""),
    calls,
    stop: isWhole ? (calls.length > 0 ? "tools" : "done") : reason === "refusal" ? "refused" : "cut-off",
    tokens,
    content,
  };
}
