import { messageOf } from "../../core/errors.js";
import { excerpt } from "../../core/text/script.js";
import { type CallOutcome, type Model, ModelFailure, type ModelProvider, type ModelRequest } from "../ports/model.js";
import type { Budget } from "./budget.js";
import type { Connection } from "./connection.js";
import { modelMessages } from "./messages.js";
import { costOf, pricingOf } from "./prices.js";
import { editMessages, withoutSecrets } from "./redaction.js";
import { fittedOutput } from "./window.js";

const MAX_ATTEMPTS = 3;
const FIRST_WAIT_MS = 500;
/** If a server asks for a longer wait than this, the call fails, because a command should not hang that long. */
const MAX_WAIT_MS = 30_000;
/** This is on the low side, so that the reservation covers the prompt. Counting bytes makes it hold for Chinese too. */
const BYTES_PER_TOKEN = 2.5;

/** Adds what every provider needs: secrets are redacted, each try is reserved in the budget, and failures are retried. */
export function budgetedModel(
  provider: ModelProvider,
  connection: Connection,
  budget: Budget,
  stopping?: AbortSignal,
): Model {
  const redacted = (text: string) => withoutSecrets(text, connection.key);

  async function tryOnce(request: ModelRequest, signal: AbortSignal): Promise<Omit<CallOutcome, "usage">> {
    if (signal.aborted) return { result: new ModelFailure("outage", modelMessages.stopping()) };
    try {
      const call = provider.prepare({ ...request, messages: editMessages(request.messages, redacted) });
      const model = connection[request.tier];
      const { price } = pricingOf(connection, model);
      const inputTokens = Math.ceil(call.bytes / BYTES_PER_TOKEN);
      const planned = { model, price, inputTokens, outputTokens: fittedOutput(request, call.outputTokens, connection) };
      const reservation = await budget.reserve(planned, connection.dailyCap);
      const outcome = await call.send({ input: inputTokens, output: reservation.maxTokens }, signal);
      await reservation.settle(outcome.cost ?? costOf(price, outcome.usage.input, outcome.usage.output));
      return outcome;
    } catch (error) {
      if (error instanceof ModelFailure) return { result: error };
      // Any other fault, such as a ledger that cannot be written, is an outage too, so that the work stays queued.
      const cause = excerpt(redacted(messageOf(error)), 200).replace(/\.$/, "");
      return { result: new ModelFailure("outage", modelMessages.unreachable({ baseUrl: connection.baseUrl, cause })) };
    }
  }

  async function withRetries(request: ModelRequest, signal: AbortSignal) {
    let earlier: ModelFailure | undefined;
    for (let attempt = 1; ; attempt++) {
      const { result, retry } = await tryOnce(request, signal);
      if (!(result instanceof ModelFailure)) return result;
      // If a lost reply used up the cap, the lost reply is what the user needs to hear of.
      if (earlier && result.kind === "cap") throw earlier;
      const waitMs = retry?.afterMs ?? FIRST_WAIT_MS * 2 ** (attempt - 1);
      if (!retry || attempt === MAX_ATTEMPTS || signal.aborted || waitMs > MAX_WAIT_MS) throw result;
      earlier = result;
      await pause(waitMs, signal);
    }
  }

  return {
    async ask(request) {
      // `AbortSignal.any` would do this, but iOS 16 lacks it.
      const stop = new AbortController();
      const abort = () => stop.abort();
      const signals = [stopping, request.signal];
      for (const signal of signals) signal?.addEventListener("abort", abort);
      if (signals.some((signal) => signal?.aborted)) abort();
      try {
        return await withRetries(request, stop.signal);
      } finally {
        for (const signal of signals) signal?.removeEventListener("abort", abort);
      }
    },
  };
}

/** Ends early if the signal aborts. */
function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      resolve();
    });
  });
}
