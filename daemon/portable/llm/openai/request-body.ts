import type OpenAI from "openai";
import * as z from "zod";
import type { ChatMessage, ModelRequest } from "../../../kernel/ports/model.js";
import type { Dialect } from "../presets.js";

/**
 * Builds the request without its output limit, which the budget decides. It sets neither `temperature` nor
 * `tool_choice`, since some servers refuse each.
 */
export function bodyOf(
  { system, messages, schema, tools = [] }: ModelRequest,
  model: string,
  { json }: Dialect,
): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const functions = tools.map(({ name, description, input, jsonSchema }) => ({
    type: "function" as const,
    function: { name, description, parameters: jsonSchema ?? jsonSchemaOf(input) },
  }));
  return {
    model,
    messages: [{ role: "system", content: system }, ...messages.flatMap(paramsOf)],
    ...(functions.length > 0 && { tools: functions }),
    ...(schema && json === "json_object" && { response_format: { type: json } }),
    ...(schema &&
      json === "json_schema" && {
        response_format: { type: json, json_schema: { name: "answer", schema: jsonSchemaOf(schema) } },
      }),
  };
}

/** Servers that turn a schema into a grammar fail on many patterns and long limits. Replies are checked here anyway. */
function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const converted = z.toJSONSchema(schema, {
    unrepresentable: "any",
    override: ({ jsonSchema }) => {
      delete jsonSchema.pattern;
      delete jsonSchema.maxLength;
    },
  });
  return { ...converted, $schema: undefined };
}

function paramsOf(message: ChatMessage): OpenAI.ChatCompletionMessageParam[] {
  if (typeof message === "string") return [{ role: "user", content: message }];
  if (!Array.isArray(message)) {
    // A reply that was saved before the user changed provider is a list of Anthropic's blocks.
    const own = Array.isArray(message.content) ? { content: message.text } : (message.content as object);
    return [{ ...own, role: "assistant" }];
  }
  return message.map(({ id, text, isError }) => ({
    role: "tool",
    tool_call_id: id,
    content: isError ? `Error: ${text}` : text,
  }));
}
