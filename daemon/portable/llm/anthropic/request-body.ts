import type Anthropic from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import * as z from "zod";
import { takesEffort, takesJsonSchema } from "../../../kernel/model/claude.js";
import type { Connection } from "../../../kernel/model/connection.js";
import type { ChatMessage, ModelRequest } from "../../../kernel/ports/model.js";

const EFFORT = { cheap: "low", strong: "medium" } as const;

/** Builds the request without `max_tokens`, which the budget decides. */
export function bodyOf(
  { tier, system, messages, schema, tools }: ModelRequest,
  connection: Connection,
): Omit<Anthropic.MessageCreateParamsNonStreaming, "max_tokens"> {
  const model = connection[tier];
  const config = {
    ...(schema &&
      takesJsonSchema(model) && { format: { type: "json_schema" as const, schema: zodOutputFormat(schema).schema } }),
    ...(takesEffort(model) && { effort: EFFORT[tier] }),
  };
  const described = tools?.map(({ name, description, input, jsonSchema }) => ({
    name,
    description,
    input_schema: (jsonSchema ?? z.toJSONSchema(input)) as Anthropic.Tool.InputSchema,
  }));
  return {
    model,
    system,
    messages: messages.map(paramOf),
    ...(described && { tools: described }),
    // Other servers drop or reject these, so the prompts describe the JSON too.
    ...(model.startsWith("claude-") && Object.keys(config).length > 0 && { output_config: config }),
  };
}

function paramOf(message: ChatMessage): Anthropic.MessageParam {
  if (typeof message === "string") return { role: "user", content: message };
  if (!Array.isArray(message)) {
    // A reply that was saved before the user changed provider has no blocks.
    const { content, text } = message;
    return { role: "assistant", content: Array.isArray(content) ? (content as Anthropic.ContentBlockParam[]) : text };
  }
  const results = message.map(({ id, text, isError }) => ({
    type: "tool_result" as const,
    tool_use_id: id,
    content: text,
    is_error: isError,
  }));
  return { role: "user", content: results };
}
