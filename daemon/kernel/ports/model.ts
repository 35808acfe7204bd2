import type * as z from "zod";
import { NotewellError } from "../../core/errors.js";
import type { DisplayText } from "../../core/i18n.js";

export type Tier = "cheap" | "strong";

export interface Tool {
  name: string;
  description: string;
  input: z.ZodType;
  /** Shown to the model in place of `input`, for a tool that an MCP server describes. */
  jsonSchema?: Record<string, unknown>;
}

export interface ToolResult {
  id: string;
  text: string;
  isError: boolean;
}

export interface Reply {
  text: string;
  calls: { id: string; name: string; input: unknown }[];
  /** `malformed`: the service could not hold the model to the schema. */
  stop: "done" | "tools" | "cut-off" | "refused" | "malformed";
  tokens: number;
  /** The reply in the provider's own format. It is sent back unchanged in later turns. */
  content: unknown;
}

/** The user's words, the model's own earlier reply, or what its tool calls gave. */
export type ChatMessage = string | Reply | ToolResult[];

export interface ModelRequest {
  tier: Tier;
  system: string;
  messages: ChatMessage[];
  /** The output limit for the answer. */
  maxTokens: number;
  /** Extra output tokens for a model that thinks first. They are granted as far as the daily cap allows. */
  thinkingTokens?: number;
  schema?: z.ZodType;
  tools?: Tool[];
  signal?: AbortSignal;
}

/** A language model as features use it. It redacts secrets from the messages, and keeps to the daily cap. */
export interface Model {
  /** Throws a `ModelFailure` if there is no reply. */
  ask(request: ModelRequest): Promise<Reply>;
}

/** `cap` and `outage` hold up all work for the model. A bad `reply` holds up only the work that received it. */
export class ModelFailure extends NotewellError {
  constructor(
    readonly kind: "cap" | "outage" | "reply",
    detail: DisplayText,
  ) {
    super("unavailable", detail);
  }
}

/** A number of tokens in each direction. */
export interface Usage {
  input: number;
  output: number;
}

/**
 * One vendor's protocol. `budgetedModel` turns it into a `Model`, by adding redaction, the budget and retries.
 * A provider sends only to the connected address, follows no redirect, and keeps the key out of its failures.
 */
export interface ModelProvider {
  /** Builds the call without sending it. */
  prepare(request: ModelRequest): PreparedCall;
}

export interface PreparedCall {
  /** The size of everything that will be sent. */
  bytes: number;
  /** The output limit to ask for if the cap allows, and the lowest limit that is likely to hold the reply. */
  outputTokens: { wanted: number; needed: number };
  /** Makes one request, with `reserved.output` as its limit. It never retries, because each try must be budgeted. */
  send(reserved: Usage, signal: AbortSignal): Promise<CallOutcome>;
}

export interface CallOutcome {
  result: Reply | ModelFailure;
  /** What to charge. It is zero only if the call is known to be free. In doubt it is all that was reserved. */
  usage: Usage;
  /** What the server says that it billed, in dollars. It is charged in place of `usage`. */
  cost?: number;
  /** Present if another try may succeed. `afterMs` is the wait that the server asked for. */
  retry?: { afterMs?: number };
}

/** What this device has spent on models, in dollars, over all vaults and processes. A day is written `YYYY-MM-DD`. */
export interface SpendingLedger {
  /** Resolves once the amount would survive a crash. Amounts added at the same time are all kept. A refund is negative. */
  add(day: string, amount: number, model: string): Promise<void>;
  /** Includes every amount that any process had added when this process's last `add` resolved. */
  total(day: string): number;
}
