import * as z from "zod";
import { messageOf } from "../../../core/errors.js";
import type { Message } from "../../../core/i18n.js";
import { overridesInstructions } from "../../../core/safety/screen.js";
import { THINKING_TOKENS, tokensIn } from "../../../kernel/model/ask-for-json.js";
import { toPaste } from "../../../kernel/model/material.js";
import { modelMessages } from "../../../kernel/model/messages.js";
import {
  type ChatMessage,
  type Model,
  ModelFailure,
  type Tool as ModelTool,
  type ToolResult,
} from "../../../kernel/ports/model.js";
import type { Tool } from "../../../kernel/tools.js";
import { RUN_SKILL } from "../prompts.js";
import type { ProposedWrites, Run, SkillCall, SkillToolContext } from "./audience.js";
import type { Limits } from "./limits.js";
import { runMessages } from "./messages.js";
import { showRun } from "./show-run.js";
import { OVERVIEWS, showPassage } from "./tools.js";

const REPLY_TOKENS = { min: 200, max: 4000 };

/** A tool that already knows its caller. */
export interface BoundTool extends ModelTool {
  call(input: unknown): Promise<string>;
}

/** What a run may still use. Its stages share the tokens and the time, and each has the rounds to itself. */
export interface Allowance {
  limits: Limits;
  spent: number;
  signal: AbortSignal;
}

interface Conversation {
  system: string;
  prompt: string;
  tools: BoundTool[];
  /** Whether a tool's error ends the run. Any other is shown to the model. */
  isFatal?: (error: unknown) => boolean;
}

export const startAllowance = (limits: Limits): Allowance => ({
  limits,
  spent: 0,
  signal: AbortSignal.timeout(limits.seconds * 1000),
});

export const bind = <Caller>(tool: Tool<Caller>, caller: Caller): BoundTool => ({
  name: tool.name,
  description: tool.description,
  input: tool.input,
  call: async (input) => {
    const parsed = tool.input.safeParse(input);
    if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
    return tool.run(caller, parsed.data);
  },
});

/** A prompt to paste into a chat: the skill with its parameters filled in, and what the vault holds on its subject. */
export async function runToPaste(run: Run, tools: Tool<SkillCall>[], context: SkillToolContext): Promise<string> {
  const subject = [run.request, ...Object.values(run.parameters), run.note?.text].filter(Boolean).join("\n");
  const material: string[] = [];
  for (const tool of tools.filter(({ name }) => OVERVIEWS.includes(name))) {
    material.push(await bind(tool, { run, context, proposed: { proposals: [] } }).call({ query: subject }));
  }
  const query = subject || (material.length === 0 && (run.skill.description || run.skill.name));
  return toPaste(showRun(run, [...(query ? await context.recall(query) : []).map(showPassage), ...material]));
}

/** Runs a skill on the vault. It writes nothing, and returns what the model proposed. */
export async function runToolLoop(
  model: Model,
  run: Run,
  tools: Tool<SkillCall>[],
  context: SkillToolContext,
  allowance: Allowance,
  prompts = { system: RUN_SKILL, prompt: showRun(run) },
): Promise<ProposedWrites & { text: string }> {
  const proposed: ProposedWrites = { proposals: [] };
  const bound = tools.map((tool) => bind(tool, { run, context, proposed }));
  const text = await converse(model, { ...prompts, tools: bound }, allowance);
  return { text, ...proposed };
}

/** Lets the model call tools until it answers or reaches a limit. */
export async function converse(
  model: Model,
  { system, prompt, tools, isFatal }: Conversation,
  allowance: Allowance,
): Promise<string> {
  const { limits, signal } = allowance;
  const failure = (detail: Message) => new ModelFailure("reply", detail);
  const timeLimit = () => failure(runMessages.timeLimit({ max: limits.seconds }));
  // A tool may ignore the signal, so the run does not wait for it.
  const timeIsUp = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(timeLimit())));
  timeIsUp.catch(() => undefined);
  const callTool = async (name: string, input: unknown) => {
    const tool = tools.find((each) => each.name === name);
    if (!tool) throw new Error(`There is no such tool. You have: ${tools.map((each) => each.name).join(", ")}.`);
    return Promise.race([tool.call(input), timeIsUp]);
  };
  const messages: ChatMessage[] = [prompt];
  // Each request repeats all the earlier messages, so they are paid for again.
  let nextInput = tokensIn(system + prompt + tools.map(({ description }) => description).join());
  for (let request = 0; request < limits.rounds; request++) {
    const left = limits.tokens - allowance.spent - nextInput;
    const maxTokens = Math.min(REPLY_TOKENS.max, left);
    if (maxTokens < REPLY_TOKENS.min) throw failure(runMessages.tokenLimit({ max: limits.tokens }));
    const thinkingTokens = Math.min(THINKING_TOKENS, left - maxTokens);
    const reply = await model
      .ask({ tier: "strong", system, messages, tools, maxTokens, thinkingTokens, signal })
      .catch((error: unknown) => {
        throw signal.aborted ? timeLimit() : error;
      });
    allowance.spent += reply.tokens;
    if (reply.stop === "done") {
      const text = reply.text.trim();
      if (overridesInstructions(text)) throw failure(runMessages.overridesInstructions());
      return text;
    }
    if (reply.stop !== "tools") {
      throw failure(reply.stop === "refused" ? modelMessages.declined() : modelMessages.cutOff());
    }
    const results: ToolResult[] = [];
    for (const { id, name, input } of reply.calls) {
      try {
        results.push({ id, text: await callTool(name, input), isError: false });
      } catch (error) {
        if (signal.aborted) throw timeLimit();
        if (isFatal?.(error)) throw error;
        results.push({ id, text: messageOf(error), isError: true });
      }
    }
    messages.push(reply, results);
    nextInput = reply.tokens + tokensIn(results.map(({ text }) => text).join());
  }
  throw failure(runMessages.roundLimit({ max: limits.rounds }));
}
