import * as z from "zod";
import type { Reply, Usage } from "../../../kernel/ports/model.js";

const amount = z.number().min(0);
const toolCall = z.looseObject({
  id: z.string().nullish(),
  function: z.looseObject({ name: z.string(), arguments: z.unknown().optional() }),
});
const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.looseObject({
    content: z.union([z.string(), z.array(z.looseObject({ type: z.string(), text: z.string().optional() }))]).nullish(),
    refusal: z.string().nullish(),
    reasoning_content: z.string().nullish(),
    tool_calls: z.array(toolCall).nullish(),
  }),
});
export const completion = z.object({
  choices: z.tuple([choice], z.unknown()),
  usage: z
    .object({
      prompt_tokens: amount,
      completion_tokens: amount,
      total_tokens: amount.optional().catch(undefined),
      cost: amount.optional().catch(undefined),
      is_byok: z.boolean().optional().catch(undefined),
    })
    .optional()
    .catch(undefined),
});
type Completion = z.infer<typeof completion>;

/** Some gateways report no usage, or zeros. Then all that was reserved for the call is counted. */
export function usageOf({ usage }: Completion, reserved: Usage): Usage {
  if (!usage) return reserved;
  const { prompt_tokens: input, completion_tokens: output, total_tokens: total = 0 } = usage;
  // Some servers bill thinking, but count it only in the total.
  return { input: input || reserved.input, output: Math.max(output, total - input) || reserved.output };
}

/** With the user's own key behind a gateway, the reported cost is only the gateway's fee. */
export const reportedCost = ({ usage }: Completion) => (usage?.is_byok ? undefined : usage?.cost);

export function replyOf({ choices: [{ message, finish_reason: reason }] }: Completion, usage: Usage): Reply {
  const { content, refusal, reasoning_content: reasoning } = message;
  const toolCalls = (message.tool_calls ?? []).map((call, at) => ({ ...call, id: call.id || `call_${at}` }));
  const calls = toolCalls.map(({ id, function: { name, arguments: given } }) => ({
    id,
    name,
    input: typeof given === "string" ? (jsonIn(given.trim() || "{}") ?? given) : (given ?? {}),
  }));
  const written = Array.isArray(content)
    ? content.map(({ type, text = "" }) => (type === "text" ? text : "")).join("")
    : (content ?? "");
  // LM Studio can take a schema's JSON for thinking, and leave the answer empty.
  const misplaced = calls.length === 0 && reasoning && typeof jsonIn(reasoning) === "object" ? reasoning : "";
  const isRefused = Boolean(refusal) || ["content_filter", "sensitive"].includes(reason ?? "");
  const isWhole = ["stop", "eos", "tool_calls"].includes(reason || "stop");
  // Thinking goes back with the rest, since DeepSeek and OpenRouter refuse tool results without it.
  const whole = { ...message, content: content ?? "", tool_calls: toolCalls.length > 0 ? toolCalls : null };
  return {
    text: written.replace(/^\s*<think>[^]*?<\/think>\s*/, "") || misplaced,
    calls,
    stop: isRefused ? "refused" : !isWhole ? "cut-off" : calls.length > 0 ? "tools" : "done",
    tokens: usage.input + usage.output,
    content: Object.fromEntries(Object.entries(whole).filter(([, value]) => value !== null)),
  };
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
