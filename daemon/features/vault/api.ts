import * as z from "zod";
import { recallReply, recallRequest, recallResult } from "../../core/recall/schemas.js";
import { changeReply, displayText, keptWords, nothing, numeric, strings, words } from "../../core/schemas.js";

const change = z.object({
  id: z.string(),
  actor: z.string(),
  date: z.string(),
  summary: z.string(),
  paths: strings,
  /** A commit that was made with git has no action. */
  action: z.string().optional(),
  undoes: z.string().optional(),
  /** The agent that asked for the change. If it is set, it is also the actor. */
  agent: z.string().optional(),
});

const captureReply = changeReply.extend({
  /** Set if the text held the address of a page that could not be kept. `message` says why. */
  pageNotKept: z.boolean().optional(),
});

const askRequest = z.strictObject({
  question: words,
  ...recallRequest.omit({ query: true, draft: true, deep: true }).shape,
});

const askReply = z.object({
  /** `nothing`: the vault does not say. `no-model`: no model is connected, so there are only sources. */
  state: z.enum(["answered", "nothing", "no-model"]),
  /**
   * Plain text. In an answer, each sentence ends with markers such as [1], which count into `sources` from 1. In the
   * other states it says why there is no answer.
   */
  answer: displayText,
  /** The passages that the answer cites. If there is no answer, they are the nearest passages. */
  sources: z.array(recallResult),
  notices: z.array(displayText),
});

/** The full path of a folder on this device, or a project's name as `memory/list` gives it. */
const projectRef = words;

const listedMemory = z.object({
  /** `forget`, `memory/edit` and `memory/move` take it, also for an entry that was written by hand. */
  id: z.string(),
  text: z.string(),
  path: z.string(),
  line: z.int(),
  /** Empty for an entry that was written by hand. */
  date: z.string(),
  /** The name of its project, which differs between namesakes. Without one it holds everywhere. */
  project: z.string().optional(),
  /** The headings above it. */
  under: z.string().optional(),
  /** Its source as the note gives it: links, "told directly", or who wrote or imported it. */
  origin: z.string().optional(),
  /** The turns that it cites. The quote is empty if the turn is no longer in the archive. */
  evidence: z.array(z.object({ path: z.string(), block: z.string(), quote: z.string() })),
});

export const VAULT_OPERATIONS = {
  recall: { method: "POST", input: recallRequest, output: recallReply, isSlow: true },
  ask: { method: "POST", input: askRequest, output: askReply, isSlow: true },
  links: {
    method: "GET",
    input: z.strictObject({ path: words }),
    output: z.object({ path: z.string(), links: strings, backlinks: strings, unresolved: strings, tags: strings }),
  },
  capture: {
    method: "POST",
    input: z.strictObject({ text: keptWords, topic: words.optional() }),
    output: captureReply,
  },
  remember: {
    method: "POST",
    input: z.strictObject({
      text: keptWords,
      user: z.boolean().optional(),
      topic: words.optional(),
      /** The note that contains these words. The memory links to it. */
      source: words.optional(),
      project: projectRef.optional(),
    }),
    output: changeReply.extend({ memory: z.string() }),
  },
  "memory/list": {
    method: "GET",
    /** With a project, it lists what holds there: the project's own memories, and those that hold everywhere. */
    input: z.strictObject({ project: projectRef.optional() }),
    output: z.object({ memories: z.array(listedMemory) }),
  },
  "memory/edit": { method: "POST", input: z.strictObject({ id: words, text: keptWords }), output: changeReply },
  "memory/move": {
    method: "POST",
    /** With no project, the memory then holds everywhere. */
    input: z.strictObject({ id: words, project: projectRef.optional() }),
    output: changeReply,
  },
  forget: { method: "POST", input: z.strictObject({ id: words }), output: changeReply },
  log: {
    method: "GET",
    input: z.strictObject({
      path: words.optional(),
      limit: numeric.int().min(1).max(10_000).optional(),
    }),
    output: z.object({ changes: z.array(change) }),
  },
  undo: { method: "POST", input: z.strictObject({ id: words }), output: changeReply },
  "settings/show": {
    method: "GET",
    input: nothing,
    output: z.object({ privateFolders: strings, digestAt: z.string() }),
  },
  "settings/private": {
    method: "POST",
    input: z.strictObject({ folder: words, off: z.boolean().optional() }),
    output: changeReply,
  },
  /** `at` is a time such as 06:00, or `off`. */
  "settings/digest": { method: "POST", input: z.strictObject({ at: words }), output: changeReply },
  unsaved: {
    method: "POST",
    input: z.strictObject({ editor: words, paths: strings }),
    output: z.object({ paths: strings }),
  },
} as const;

export type AskReply = z.infer<typeof askReply>;
export type AskRequest = z.infer<typeof askRequest>;
export type CaptureReply = z.infer<typeof captureReply>;
export type ListedMemory = z.infer<typeof listedMemory>;
export type Change = z.infer<typeof change>;
