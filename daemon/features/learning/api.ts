import * as z from "zod";
import { changeReply, displayText, fileAndReason, nothing, strings, verdict, words } from "../../core/schemas.js";

export const learningStatus = z.object({
  model: z.object({ baseUrl: z.string(), cheap: z.string(), strong: z.string() }).nullable(),
  /** In US dollars. */
  spentToday: z.number(),
  dailyCap: z.number(),
  /** Connected models that are counted at a high price, since theirs is not known. */
  unpriced: strings.optional(),
  /** Conversations that no model has read yet, and about what reading them would cost. */
  queued: z.int(),
  estimate: z.number(),
  /** Why they are waiting, if the reason is not just that no model is connected. */
  paused: displayText.optional(),
  reviews: z.int(),
  watched: strings,
  excluded: strings,
  /** The last few proposals that the gate refused, newest first. */
  refused: z.array(z.object({ date: z.string(), summary: z.string(), reason: displayText })),
});

const proposal = z.object({
  id: z.string(),
  path: z.string(),
  date: z.string(),
  summary: z.string(),
  reason: displayText,
  evidence: z.array(z.object({ path: z.string(), block: z.string().optional(), quote: z.string() })),
  diff: z.string(),
  /** `tidying` changes memories that exist, as forgetting one does. */
  kind: z.enum(["memory", "tidying", "skill", "note"]),
  project: z.string().optional(),
  /** Proposals of one kind and project have the same group, and are listed together. */
  group: z.string(),
  /** A proposed memory's sentence, and that of the memory which it would replace. */
  memory: z.object({ text: z.string(), replaces: z.string().optional() }).optional(),
  /** The day on which it lapses if it has had no answer. */
  lapses: z.string().optional(),
  /** Why it could not be accepted now. */
  problem: displayText.optional(),
});

const journey = z.object({
  timeline: z.array(
    z.object({
      date: z.string(),
      change: z.string(),
      action: z.string(),
      summary: z.string(),
      node: z.string().optional(),
    }),
  ),
  nodes: z.array(
    z.object({
      id: z.string(),
      kind: z.enum(["memory", "skill", "conversation", "note"]),
      label: z.string(),
      path: z.string(),
      date: z.string().optional(),
      state: z.enum(["active", "stale", "archived", "superseded"]).optional(),
      uses: z.int().optional(),
      /** In how many conversations the user had to say this memory again though the agent had it, and when last. */
      repeats: z.int().optional(),
      repeatedAt: z.string().optional(),
    }),
  ),
  edges: z.array(z.object({ from: z.string(), to: z.string(), kind: z.enum(["evidence", "supersedes", "related"]) })),
});

export const LEARNING_OPERATIONS = {
  learn: {
    method: "POST",
    isSlow: true,
    input: z.strictObject({
      /** Absolute, or from the vault's root. */
      files: z.array(words).optional(),
      again: z.boolean().optional(),
      backlog: z.boolean().optional(),
      remoteIsPrivate: z.boolean().optional(),
    }),
    output: z.object({
      /** The notes that were made or grew. */
      conversations: strings,
      turns: z.int(),
      knownTurns: z.int(),
      brokenLines: z.int(),
      skipped: z.array(fileAndReason),
      learned: z.array(verdict),
      learning: learningStatus,
      notices: z.array(displayText),
    }),
  },
  "model/price": {
    method: "POST",
    /** In US dollars for a million tokens. */
    input: z.strictObject({ model: words, input: z.number().min(0), output: z.number().min(0) }),
    output: learningStatus,
  },
  curate: {
    method: "POST",
    isSlow: true,
    input: nothing,
    output: z.object({ learned: z.array(verdict), notices: z.array(displayText) }),
  },
  review: { method: "GET", input: nothing, output: z.object({ proposals: z.array(proposal) }) },
  "review/accept": { method: "POST", input: z.strictObject({ id: words }), output: changeReply },
  "review/reject": { method: "POST", input: z.strictObject({ id: words }), output: changeReply },
  journey: { method: "GET", input: nothing, output: journey },
} as const;
