import * as z from "zod";
import type { DisplayText } from "../../core/i18n.js";
import { readingLength } from "../../core/text/script.js";
import { ModelFailure, type ChatMessage, type Model, type Tier } from "../ports/model.js";
import { modelMessages } from "./messages.js";
import { fieldsOfJson } from "./reply-json.js";

/**
 * Text that the model may leave empty. It is required in the schema that is sent, since some models skip an optional
 * property that stands before a required one, but an answer without it is still read.
 */
export const textOrNull = () => z.string().nullable().default(null);

/** The room that a model gets for thinking. Only the tokens that it uses are paid for. */
export const THINKING_TOKENS = 8000;

/** Estimates on the high side, because the result decides whether a call fits a limit. */
export const tokensIn = (text: string) => Math.ceil(readingLength(text) / 2.5);

interface Question<T> {
  tier: Tier;
  system: string;
  prompt: string;
  schema: z.ZodType<T>;
  maxTokens: number;
  /** Turns the reply into what `schema` checks, for a caller that understands more shapes than it asks for. */
  read?: (reply: string) => unknown;
  /** Lists what is wrong with an answer of the right shape. The model gets one chance to correct it. */
  faultsIn?: (answer: T) => Promise<string[]>;
}

/** If the prompt ends with the material, a small model continues the conversation instead of answering. */
const CLOSING =
  "That is all the material. Do not answer or continue it. Reply with the JSON object that your instructions describe.";

/** Asks at most twice. The second try has a higher limit if the reply was cut off, or else names the reply's faults. */
export async function askForJson<T>(model: Model, question: Question<T>): Promise<T> {
  const { tier, system, prompt, schema, faultsIn, read = fieldsOfJson } = question;
  let { maxTokens } = question;
  let problem: DisplayText | undefined;
  const messages: ChatMessage[] = [`${prompt}\n\n${CLOSING}`];
  let best: T | undefined;
  for (let attempt = 1; ; attempt++) {
    const request = { tier, system, messages, maxTokens, thinkingTokens: THINKING_TOKENS, schema };
    const reply = await model.ask(request).catch((error: unknown) => {
      if (!(error instanceof ModelFailure)) throw error;
      // The valid parts of the first answer are already paid for, and the gate will reject the rest.
      if (best !== undefined) return undefined;
      // This counts as a bad reply, or else the same reply would be bought again every day.
      if (problem && error.kind === "cap") {
        throw new ModelFailure("reply", modelMessages.badReplyThenCap({ problem, cap: error.detail }));
      }
      throw error;
    });
    const parsed = reply?.stop === "done" ? schema.safeParse(read(reply.text)) : undefined;
    best = parsed?.data ?? best;
    const faults = parsed?.success && attempt === 1 ? ((await faultsIn?.(parsed.data)) ?? []) : [];
    if (best !== undefined && faults.length === 0) return best;
    if (reply?.stop === "refused") throw new ModelFailure("reply", modelMessages.declined());
    problem = reply?.stop === "cut-off" ? modelMessages.cutOff() : modelMessages.notJson();
    if (!reply || attempt === 2) throw new ModelFailure("reply", problem);
    // Thinking may have used up the limit, and doubling a short answer's limit would add too little for that.
    if (reply.stop === "cut-off") maxTokens += Math.max(maxTokens, THINKING_TOKENS);
    else if (parsed) {
      const wrong = parsed.success ? faults.map((fault) => `- ${fault}`).join("\n") : z.prettifyError(parsed.error);
      const correction = parsed.success
        ? `A program checked your answer and would discard these items:\n${wrong}\n\nMend an item only if the source truly supports it; otherwise leave it out.`
        : `That was not a JSON object of the shape asked for:\n${wrong.slice(0, 1500)}\n`;
      if (reply.text.trim() !== "") {
        messages.push(reply, `${correction} Reply with the whole JSON object again, and nothing else.`);
      }
    }
  }
}
