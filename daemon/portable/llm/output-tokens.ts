import { thinksByDefault } from "../../kernel/model/claude.js";
import type { ModelRequest, PreparedCall } from "../../kernel/ports/model.js";

/** Many servers refuse a limit above 8,192, so a model that we do not know gets thinking room only up to here. */
const PORTABLE_OUTPUT_TOKENS = 8000;

/** The service counts thinking against `max_tokens`, so a limit sized for the answer alone can end before it starts. */
export function outputTokensOf(
  { maxTokens, thinkingTokens = 0 }: ModelRequest,
  model: string,
): PreparedCall["outputTokens"] {
  const thinks = thinksByDefault(model);
  const ceiling = thinks ? Infinity : thinks === false ? maxTokens : Math.max(maxTokens, PORTABLE_OUTPUT_TOKENS);
  const wanted = Math.min(maxTokens + thinkingTokens, ceiling);
  return { wanted, needed: Math.max(maxTokens, Math.ceil(wanted / 2)) };
}
