import { setTimeout } from "node:timers/promises";
import Anthropic from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import * as z from "zod";
import { messageOf } from "../core/refusal.js";
import { redact, REDACTED } from "../core/safety/secrets.js";
import { excerpt } from "../core/text/script.js";
import { costOf } from "../learn/estimate.js";
import { type Message, type Model, ModelFailure, type ModelRequest, type Reply, tokensIn } from "../learn/model.js";
import type { Budget } from "./budget.js";
import { type Connection, pricesOf } from "./connection.js";

/** The SDK would wait as long as `Retry-After` asks, even for days, and retry outside the budget, so we retry ourselves. */
const ATTEMPTS = 3;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;
/** A local model on a slow machine needs this long. */
const TIMEOUT_MS = 280_000;
/** `ANTHROPIC_CUSTOM_HEADERS` can hold another gateway's key, which the SDK would send to any server. */
const SENT_HEADERS = /^(?:accept|authorization|content-type|user-agent|anthropic-version|x-api-key)$/;

const received = z.object({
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
      input_tokens: z.number().min(0),
      output_tokens: z.number().min(0),
      cache_creation_input_tokens: z.number().min(0).nullish(),
      cache_read_input_tokens: z.number().min(0).nullish(),
    })
    .optional()
    .catch(undefined),
});

/** Any server that speaks Anthropic's Messages protocol. */
export class AnthropicModel implements Model {
  private readonly sdk: Anthropic;

  constructor(
    private readonly connection: Connection,
    private readonly budget: Budget,
    private readonly stopping?: AbortSignal,
  ) {
    this.sdk = new Anthropic({
      apiKey: connection.key,
      authToken: null,
      baseURL: connection.baseUrl,
      maxRetries: 0,
      timeout: TIMEOUT_MS,
      logLevel: "off",
      fetch: (url, init) => {
        const headers = [...new Headers(init?.headers)].filter(([name]) => SENT_HEADERS.test(name));
        // A redirect would carry the user's words to an address that they never connected.
        return fetch(url, { ...init, headers, redirect: "manual" });
      },
    });
  }

  async ask(request: ModelRequest): Promise<Reply> {
    const stop = new AbortController();
    const abort = () => stop.abort();
    const signals = [this.stopping, request.signal];
    for (const signal of signals) signal?.addEventListener("abort", abort);
    if (signals.some((signal) => signal?.aborted)) abort();
    try {
      for (let attempt = 1; ; attempt++) {
        try {
          return await this.call(request, stop.signal);
        } catch (error) {
          const wait = attempt < ATTEMPTS && !stop.signal.aborted ? waitAfter(error, attempt) : undefined;
          if (wait === undefined) throw this.failureOf(error);
          await setTimeout(wait, undefined, { signal: stop.signal }).catch(() => undefined);
        }
      }
    } finally {
      for (const signal of signals) signal?.removeEventListener("abort", abort);
    }
  }

  private async call(request: ModelRequest, signal: AbortSignal): Promise<Reply> {
    if (signal.aborted) throw new ModelFailure("outage", "Notewell is stopping");
    const body = this.bodyOf(request);
    const price = pricesOf(this.connection)[request.tier];
    const mostInput = tokensIn(JSON.stringify(body));
    const settle = this.budget.reserve(
      costOf(price, mostInput, request.maxTokens),
      this.connection.dailyCap,
      body.model,
    );
    const answer: unknown = await this.sdk.messages.create(body, { signal }).catch((error: unknown) => {
      // A call that we gave up on may still be billed.
      const isAbandoned = signal.aborted || error instanceof Anthropic.APIConnectionTimeoutError;
      if (!isAbandoned) settle(0);
      throw error;
    });
    const parsed = received.safeParse(answer);
    if (!parsed.success) {
      settle(0);
      throw new ModelFailure(
        "outage",
        `${this.connection.baseUrl} does not answer in Anthropic's Messages format. Check the address`,
      );
    }
    const { content, stop_reason: reason, usage } = parsed.data;
    const cached = (usage?.cache_creation_input_tokens ?? 0) + (usage?.cache_read_input_tokens ?? 0);
    const [input, output] = usage ? [usage.input_tokens + cached, usage.output_tokens] : [mostInput, request.maxTokens];
    settle(costOf(price, input, output));
    const calls = content.flatMap(({ type, id = "", name = "", input: given }) =>
      type === "tool_use" ? { id, name, input: given } : [],
    );
    const isWhole = ["end_turn", "stop_sequence", "tool_use"].includes(reason ?? "end_turn");
    return {
      text: content.flatMap(({ type, text = "" }) => (type === "text" ? text : [])).join(""),
      calls,
      stop: isWhole ? (calls.length > 0 ? "tools" : "done") : reason === "refusal" ? "refused" : "cut-off",
      tokens: input + output,
      content,
    };
  }

  private bodyOf({
    tier,
    system,
    messages,
    maxTokens,
    schema,
    tools,
  }: ModelRequest): Anthropic.MessageCreateParamsNonStreaming {
    const model = this.connection[tier];
    const config = {
      ...(schema && { format: { type: "json_schema" as const, schema: zodOutputFormat(schema).schema } }),
      ...(tier === "strong" && { effort: "medium" as const }),
    };
    const described = tools?.map(({ name, description, input }) => ({
      name,
      description,
      input_schema: z.toJSONSchema(input) as Anthropic.Tool.InputSchema,
    }));
    return {
      model,
      max_tokens: maxTokens,
      system,
      messages: messages.map((message) => this.paramOf(message)),
      ...(described && { tools: described }),
      // Other servers drop or reject these, so the prompts describe the JSON too.
      ...(model.startsWith("claude-") && Object.keys(config).length > 0 && { output_config: config }),
    };
  }

  private paramOf(message: Message): Anthropic.MessageParam {
    if (typeof message === "string") return { role: "user", content: this.withoutSecrets(message) };
    if (!Array.isArray(message)) {
      return { role: "assistant", content: message.content as Anthropic.ContentBlockParam[] };
    }
    const results = message.map(({ id, text, isError }) => ({
      type: "tool_result" as const,
      tool_use_id: id,
      content: this.withoutSecrets(text),
      is_error: isError,
    }));
    return { role: "user", content: results };
  }

  private withoutSecrets(text: string): string {
    const { key } = this.connection;
    return redact(key.length >= 12 ? text.replaceAll(key, REDACTED) : text).replace(/\p{Cs}/gu, "\uFFFD");
  }

  private failureOf(error: unknown): ModelFailure {
    if (error instanceof ModelFailure) return error;
    const { baseUrl } = this.connection;
    if (error instanceof Anthropic.APIUserAbortError) return new ModelFailure("outage", "Notewell is stopping");
    if (error instanceof Anthropic.APIConnectionTimeoutError) {
      // One conversation can set a small model rambling, and must not hold up those behind it.
      return new ModelFailure("reply", `${baseUrl} did not answer within ${TIMEOUT_MS / 1000} seconds`);
    }
    const status = statusOf(error);
    const said = excerpt(this.withoutSecrets(messageOf(error)), 200).replace(/\.$/, "");
    if (status === undefined) return new ModelFailure("outage", `${baseUrl} cannot be reached (${said})`);
    if (status === 401 || status === 403) {
      return new ModelFailure("outage", `${baseUrl} refused the key (${status}). Run \`notewell connect model\` again`);
    }
    if (status === 429) return new ModelFailure("outage", `${baseUrl} is limiting the rate of calls (429)`);
    const isAboutRequest = status === 413 || (status === 400 && /too long|context|too large/i.test(said));
    return new ModelFailure(isAboutRequest ? "reply" : "outage", `${baseUrl} answered ${said}`);
  }
}

const statusOf = (error: unknown) =>
  error instanceof Anthropic.APIError ? (error.status as number | undefined) : undefined;

/** Gives nothing where another try is pointless, or the server asks for a longer wait than a command should take. */
function waitAfter(error: unknown, attempt: number): number | undefined {
  if (!(error instanceof Anthropic.APIError) || error instanceof Anthropic.APIConnectionTimeoutError) return undefined;
  const status = statusOf(error);
  if (status !== undefined && status < 500 && ![408, 409, 429].includes(status)) return undefined;
  const asked = Number((error.headers as Headers | undefined)?.get("retry-after") ?? Number.NaN) * 1000;
  const wait = Number.isNaN(asked) ? FIRST_WAIT_MS * 2 ** (attempt - 1) : asked;
  return wait <= LONGEST_WAIT_MS ? Math.max(0, wait) : undefined;
}
