// The full client names every part of the API, and is four times the size in the plugin.
import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import { APIConnectionTimeoutError, APIError, APIUserAbortError } from "@anthropic-ai/sdk/core/error";
import type { Connection } from "../../../kernel/model/connection.js";
import type { CallOutcome, ModelProvider, ModelRequest, PreparedCall, Usage } from "../../../kernel/ports/model.js";
import { sdkOptions } from "../call-fetch.js";
import { type CallProgress, failedCall } from "../failures.js";
import type { ModelNetwork } from "../host.js";
import { outputTokensOf } from "../output-tokens.js";
import { messageReply, replyOf, usageOf } from "./reply.js";
import { bodyOf } from "./request-body.js";

const ERRORS = { APIError, APIUserAbortError, APIConnectionTimeoutError };

/** Any server that speaks Anthropic's Messages protocol. */
export class AnthropicProvider implements ModelProvider {
  constructor(
    private readonly connection: Connection,
    private readonly network: ModelNetwork,
    private readonly now: () => Date,
  ) {}

  prepare(request: ModelRequest): PreparedCall {
    const body = bodyOf(request, this.connection);
    return {
      bytes: Buffer.byteLength(JSON.stringify(body)),
      outputTokens: outputTokensOf(request, body.model),
      send: (reserved, signal) => this.call(body, reserved, signal),
    };
  }

  private async call(body: ReturnType<typeof bodyOf>, reserved: Usage, signal: AbortSignal): Promise<CallOutcome> {
    const progress: CallProgress = { wasSent: false };
    const startedAt = this.now().getTime();
    try {
      const limited = { ...body, max_tokens: reserved.output };
      const answer = await this.sdkFor(progress).post("/v1/messages", { body: limited, signal });
      const message = messageReply.parse(answer);
      const usage = usageOf(message, reserved);
      return { result: replyOf(message, usage), usage };
    } catch (error) {
      return failedCall(error, ERRORS, progress, this.connection, reserved, this.now().getTime() - startedAt);
    }
  }

  /** A client for one call, which records how far that call gets. */
  private sdkFor(progress: CallProgress): BaseAnthropic {
    return new BaseAnthropic({ ...sdkOptions(this.connection, this.network, progress), authToken: null });
  }
}
