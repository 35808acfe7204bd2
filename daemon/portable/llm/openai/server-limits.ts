import { fewestTokensIn } from "../../../kernel/model/window.js";
import type { Dialect } from "../presets.js";

/** No server cuts a prompt shorter than this, so a lower count comes from a gateway that makes its counts up. */
const SHORTEST_CUT = 1024;

/** Ollama and LM Studio drop part of a long prompt without an error. The only sign is how many tokens they read. */
export function wasCut(prompt: string, tokensRead: number, window: number): boolean {
  return tokensRead >= SHORTEST_CUT && (tokensRead < fewestTokensIn(prompt) || Math.abs(tokensRead - window) <= 2);
}

/** The window that a server names when it turns down a prompt as too long. */
export function windowNamedIn(complaint: string): number | undefined {
  const named = /(?:context (?:size|length)|token limit)(?: is| of only| of|:)? \(?(\d{3,8})\b/i.exec(complaint)?.[1];
  return named === undefined ? undefined : Number(named);
}

/** What to try next, if the server's complaint is about a field that it does not take. */
export function plainerDialect(dialect: Dialect, complaint: string, askedForJson: boolean): Dialect | undefined {
  if (dialect.limit === "max_tokens" && /use \W?max_completion_tokens/i.test(complaint)) {
    return { ...dialect, limit: "max_completion_tokens" };
  }
  if (askedForJson && /response.format|json.(?:schema|object|mode)|structured output|grammar/i.test(complaint)) {
    return { ...dialect, json: dialect.json === "json_schema" ? "json_object" : "prompt" };
  }
  return undefined;
}
