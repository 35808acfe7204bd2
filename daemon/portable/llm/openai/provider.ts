import OpenAI from "openai";
import * as z from "zod";
import { messageOf } from "../../../core/errors.js";
import type { Connection } from "../../../kernel/model/connection.js";
import { promptOf, windowOf } from "../../../kernel/model/window.js";
import {
  type CallOutcome,
  ModelFailure,
  type ModelProvider,
  type ModelRequest,
  type PreparedCall,
  type Usage,
} from "../../../kernel/ports/model.js";
import { sdkOptions } from "../call-fetch.js";
import { type CallProgress, failedCall } from "../failures.js";
import type { ModelNetwork } from "../host.js";
import { llmMessages } from "../messages.js";
import { outputTokensOf } from "../output-tokens.js";
import { type Dialect, dialectAt } from "../presets.js";
import { withWindows } from "../server-lists.js";
import { completion, replyOf, reportedCost, usageOf } from "./reply.js";
import { bodyOf } from "./request-body.js";
import { plainerDialect, wasCut, windowNamedIn } from "./server-limits.js";

type Body = ReturnType<typeof bodyOf>;

/** OpenRouter sends its status before the model answers, so a later error comes in the body. */
const lateError = z.object({ error: z.object({ message: z.string() }) });

/** Any server that speaks OpenAI's Chat Completions protocol. */
export class OpenAiProvider implements ModelProvider {
  private dialect: Dialect;
  private readonly reportedWindows = new Map<string, Promise<number>>();

  /** `onWindow` is told a model's window when a call shows it, so that later prompts can be made to fit. */
  constructor(
    private readonly connection: Connection,
    private readonly network: ModelNetwork,
    private readonly now: () => Date,
    private readonly onWindow: (model: string, tokens: number) => void,
  ) {
    this.dialect = dialectAt(connection.baseUrl);
  }

  prepare(request: ModelRequest): PreparedCall {
    const { dialect } = this;
    const body = bodyOf(request, this.connection[request.tier], dialect);
    return {
      bytes: Buffer.byteLength(JSON.stringify(body)),
      outputTokens: outputTokensOf(request, body.model),
      send: (reserved, signal) => this.call(body, promptOf(request), dialect, reserved, signal),
    };
  }

  private async call(body: Body, prompt: string, dialect: Dialect, reserved: Usage, signal: AbortSignal) {
    const progress: CallProgress = { wasSent: false };
    const startedAt = this.now().getTime();
    let answer: z.infer<typeof completion>;
    try {
      const limited = { ...body, [dialect.limit]: reserved.output };
      const sent = await this.sdkFor(progress).chat.completions.create(limited, { signal });
      progress.lateError = lateError.safeParse(sent).data?.error.message;
      answer = completion.parse(sent);
    } catch (error) {
      const outcome = failedCall(error, OpenAI, progress, this.connection, reserved, this.now().getTime() - startedAt);
      return [400, 422, 500].includes(progress.status ?? 0)
        ? this.learnFrom(messageOf(error), body, dialect, outcome)
        : outcome;
    }
    const { model } = body;
    const usage = usageOf(answer, reserved);
    const cost = dialect.reportsCost ? reportedCost(answer) : undefined;
    const tokens = answer.usage?.prompt_tokens ?? 0;
    if (!wasCut(prompt, tokens, await this.windowAfterCall(model))) {
      return { result: replyOf(answer, usage), usage, cost };
    }
    this.onWindow(model, tokens);
    return { result: new ModelFailure("reply", llmMessages.promptCut({ model, tokens })), usage, cost };
  }

  /** Ollama and LM Studio report a window only once a call has loaded the model. A slight cut shows in no other way. */
  private windowAfterCall(model: string): Promise<number> {
    const ask = async () => {
      const reported = (await withWindows(this.connection, this.network)).windows?.[model];
      if (reported && reported !== this.connection.windows?.[model]) this.onWindow(model, reported);
      return reported ?? windowOf(this.connection, model);
    };
    if (!this.reportedWindows.has(model)) this.reportedWindows.set(model, ask());
    return this.reportedWindows.get(model)!;
  }

  private learnFrom(complaint: string, body: Body, dialect: Dialect, outcome: CallOutcome): CallOutcome {
    const { model } = body;
    const window = windowNamedIn(complaint);
    if (window !== undefined) {
      this.onWindow(model, window);
      return { result: new ModelFailure("reply", llmMessages.promptTooLong({ model, window })), usage: outcome.usage };
    }
    const plainer = plainerDialect(dialect, complaint, body.response_format !== undefined);
    if (!plainer) return outcome;
    this.dialect = plainer;
    return { ...outcome, retry: { afterMs: 0 } };
  }

  /** A client for one call, which records how far that call gets. */
  private sdkFor(progress: CallProgress): OpenAI {
    return new OpenAI(sdkOptions(this.connection, this.network, progress));
  }
}
