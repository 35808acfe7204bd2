import * as z from "zod";
import { Refusal } from "../core/refusal.js";
import { readingLength } from "../core/text/script.js";
import { fieldsOfJson } from "./reply-json.js";

export type Tier = "cheap" | "strong";

export interface Tool {
  name: string;
  description: string;
  input: z.ZodType;
}

export interface ToolResult {
  id: string;
  text: string;
  isError: boolean;
}

export interface Reply {
  text: string;
  calls: { id: string; name: string; input: unknown }[];
  stop: "done" | "tools" | "cut-off" | "refused";
  tokens: number;
  /** As the server sent it, to be sent back unchanged. */
  content: unknown;
}

/** The user's words, the model's own earlier reply, or what its tool calls gave. */
export type Message = string | Reply | ToolResult[];

export interface ModelRequest {
  tier: Tier;
  system: string;
  messages: Message[];
  maxTokens: number;
  schema?: z.ZodType;
  tools?: Tool[];
  signal?: AbortSignal;
}

/** A language model. It redacts what it sends, and keeps to the spending cap. */
export interface Model {
  ask(request: ModelRequest): Promise<Reply>;
}

/** `cap` and `outage` hold up all work for the model; a bad `reply` holds up only the piece that got it. */
export class ModelFailure extends Refusal {
  constructor(
    readonly kind: "cap" | "outage" | "reply",
    message: string,
  ) {
    super("unavailable", message);
  }
}

/** On the high side, as it decides whether a call fits a limit. */
export const tokensIn = (text: string) => Math.ceil(readingLength(text) / 2.5);

interface Question<T> {
  tier: Tier;
  system: string;
  prompt: string;
  schema: z.ZodType<T>;
  maxTokens: number;
  /** What is wrong with an answer of the right shape. The model gets one chance to mend it. */
  faultsIn?: (answer: T) => Promise<string[]>;
}

/** With the material last, a small model carries the conversation on in place of answering. */
const CLOSING =
  "That is all the material. Do not answer or continue it. Reply with the JSON object that your instructions describe.";

/** Asks at most twice: again with more room if the reply was cut off, or with its faults named. */
export async function askForJson<T>(model: Model, question: Question<T>): Promise<T> {
  const { tier, system, prompt, schema, faultsIn } = question;
  let { maxTokens } = question;
  const messages: Message[] = [`${prompt}\n\n${CLOSING}`];
  let best: T | undefined;
  for (let attempt = 1; ; attempt++) {
    const reply = await model.ask({ tier, system, messages, maxTokens, schema }).catch((error: unknown) => {
      // The first answer's sound parts are paid for, and the gate will stop the rest.
      if (best === undefined || !(error instanceof ModelFailure)) throw error;
    });
    const parsed = reply?.stop === "done" ? schema.safeParse(fieldsOfJson(reply.text)) : undefined;
    best = parsed?.data ?? best;
    const faults = parsed?.success && attempt === 1 ? ((await faultsIn?.(parsed.data)) ?? []) : [];
    if (best !== undefined && faults.length === 0) return best;
    if (reply?.stop === "refused") throw new ModelFailure("reply", "the model declined to answer");
    if (!reply || attempt === 2) {
      throw new ModelFailure(
        "reply",
        `the model's reply was ${reply?.stop === "cut-off" ? "cut off" : "not the JSON asked for"}`,
      );
    }
    if (!parsed) maxTokens *= 2;
    else {
      const wrong = parsed.success ? faults.map((fault) => `- ${fault}`).join("\n") : z.prettifyError(parsed.error);
      const request = parsed.success
        ? `A program checked your answer and would discard these items:\n${wrong}\n\nMend an item only if the source truly supports it; otherwise leave it out.`
        : `That was not a JSON object of the shape asked for:\n${wrong.slice(0, 1500)}\n`;
      if (reply.text.trim() !== "") {
        messages.push(reply, `${request} Reply with the whole JSON object again, and nothing else.`);
      }
    }
  }
}
