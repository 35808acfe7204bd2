import * as z from "zod";
import { skillDraft } from "../../core/skills/write-skill.js";
import { KINDS } from "../../core/vault/layout.js";
import {
  changeReply,
  displayText,
  fileAndReason,
  keptWords,
  nothing,
  oneOf,
  strings,
  words,
} from "../../core/schemas.js";

const quote = words
  .optional()
  .describe("The user's own words that this rests on, copied exactly from this conversation.");
const name = words.describe("The skill's name.");
const project = words
  .optional()
  .describe("The full path of the project's folder, or its name. By default, the project that you were started in.");
const everywhere = z
  .boolean()
  .optional()
  .describe("True if it is about the user themselves, or holds in all projects. By default it is the project's.");
const OPTIONAL_IN_SKILL = { title: true, pitfalls: true, tools: true, platforms: true, scripts: true } as const;

/** What an agent can do. Each description is written for the model that reads it. */
export const AGENT_TOOLS = {
  recall: {
    about:
      "Search the user's notes, memories, skills and past conversations with any agent, in English or Chinese. Use it before asking the user something that they may have said or written before. Gives passages with their sources.",
    input: z.object({
      query: words.describe("A question, a topic or a paragraph. It may name a time, such as 'last week'."),
      limit: z.int().min(1).max(20).optional(),
      kinds: z
        .array(oneOf(KINDS))
        .optional()
        .describe("Name `conversation` to search other projects' conversations too."),
      project,
    }),
  },
  ask: {
    about:
      "Get a short answer to a question from the user's notes, with a checked source for each sentence. It spends a little of the user's model budget, so prefer recall if you will read the passages anyway. With no model connected, it gives the passages.",
    input: z.object({ question: words, kinds: z.array(oneOf(KINDS)).optional(), project }),
  },
  read_note: {
    about: "Read a note of the user's, by a path that recall gave or by its name.",
    input: z.object({ path: words, startLine: z.int().min(1).optional(), endLine: z.int().min(1).optional(), project }),
  },
  read_memory: {
    about: "The short memory that every conversation should start from, with each entry's id.",
    input: z.object({ project }),
  },
  remember: {
    about:
      "Keep one lasting fact or preference for every agent on every device. Write one self-contained sentence, close to the user's words. Not for secrets, or the state of the task in hand.",
    input: z.object({
      text: keptWords,
      quote,
      topic: words.optional().describe("A subject to file it under, if it belongs to no project."),
      replaces: words.optional().describe("The id of a memory that this one corrects."),
      project,
      everywhere,
    }),
  },
  forget: {
    about: "Remove a memory that the user says is wrong or unwanted.",
    input: z.object({ id: words.describe("Its id, such as m-4k2j9x7q."), quote, project }),
  },
  capture: {
    about: "Save an idea of the user's as a note, word for word, filed by topic and linked to related notes.",
    input: z.object({ text: keptWords, topic: words.optional() }),
  },
  list_skills: {
    about: "List the user's skills: saved procedures for tasks that recur.",
    input: z.object({ project }),
  },
  view_skill: {
    about: "Load a skill in order to follow it, or one of its files.",
    input: z.object({ name, file: words.optional().describe("A path within the skill's folder."), project }),
  },
  create_skill: {
    about:
      "Save a procedure that was just carried through and will come up again. The name is lower-case words joined by hyphens, and the description one sentence of at most 60 characters. Give two or more steps, each with its reason, and use only commands that were really run.",
    // Some models skip an optional property that stands before a required one.
    input: skillDraft
      .omit(OPTIONAL_IN_SKILL)
      .extend({ ...skillDraft.pick(OPTIONAL_IN_SKILL).partial().shape, quote, project, everywhere }),
  },
  patch_skill: {
    about: "Make a small correction to a skill. Each `find` must stand exactly once in its text.",
    input: z.object({
      name,
      reason: keptWords.describe("What was wrong, in one sentence."),
      edits: z.array(z.object({ find: z.string(), replace: z.string() })).optional(),
      pitfalls: z.array(keptWords).optional().describe("Warnings that belong to no one step."),
      quote,
      project,
    }),
  },
  skill_feedback: {
    about: "Say whether a skill that you followed worked. A comment on a failure is proposed as a pitfall.",
    input: z.object({ name, outcome: oneOf(["worked", "failed"]), comment: keptWords.optional(), quote, project }),
  },
  next_conversation: {
    about:
      "Only when the user or Notewell's hook asks you to learn from past conversations: get the next that is waiting in this project, with instructions. Answer with submit_lessons.",
    input: z.object({ project }),
  },
  submit_lessons: {
    about:
      "Hand back the lessons of a conversation from next_conversation, even if there are none. Every quote is checked.",
    input: z.object({
      ticket: words,
      lessons: z.record(z.string(), z.unknown()).describe("The JSON object that the instructions describe."),
      final: z
        .boolean()
        .optional()
        .describe("Keep what is sound and drop the rest, in place of being told the faults."),
    }),
  },
} as const;

export type ToolName = keyof typeof AGENT_TOOLS;
export const TOOL_NAMES = Object.keys(AGENT_TOOLS) as ToolName[];
export type ToolInput<Name extends ToolName> = z.infer<(typeof AGENT_TOOLS)[Name]["input"]>;

const text = z.object({ text: z.string() });

export const agentsStatus = z.object({
  connected: strings,
  /** Skills that agents do not get or would misread, and agents' edits that were not taken. */
  warnings: z.array(fileAndReason),
});

export type AgentsStatus = z.infer<typeof agentsStatus>;

export const AGENT_OPERATIONS = {
  "agent/tool": {
    method: "POST",
    input: z.strictObject({
      agent: words,
      tool: oneOf(TOOL_NAMES),
      input: z.record(z.string(), z.unknown()).optional(),
      folder: z.string().optional(),
    }),
    output: text,
    isSlow: true,
  },
  "agent/context": {
    method: "POST",
    /** With no prompt and no failure, it is for the start of a conversation. */
    input: z.strictObject({
      prompt: z.string().optional(),
      failure: z.object({ command: z.string(), error: z.string() }).optional(),
      folder: z.string().optional(),
      /** The agent's id for the conversation, which is not given the same thing twice. */
      session: z.string().optional(),
      /** Why a conversation starts: `startup`, `resume`, `clear`, `compact` or `fork`. */
      source: z.string().optional(),
      /** Set if the agent's limit on a hook's text is in bytes, and not in characters. */
      countsBytes: z.boolean().optional(),
    }),
    output: text,
  },
  "skill/export": { method: "POST", input: nothing, output: agentsStatus.extend({ skills: strings }) },
  "skill/accept": {
    method: "POST",
    /** `shown` is the `unseen` of `skill/inspect`. With it, a version that has arrived since is not accepted. */
    input: z.strictObject({ name: words, shown: z.string().optional() }),
    output: z.object({ name: z.string(), accepted: z.array(displayText) }),
  },
  import: {
    method: "POST",
    input: z.strictObject({ path: words }),
    output: changeReply.extend({
      memories: z.int(),
      skills: strings,
      highlights: z.int(),
      notes: z.int(),
      skipped: z.array(fileAndReason),
    }),
    isSlow: true,
  },
} as const;
