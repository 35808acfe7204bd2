import * as z from "zod";
import { asIssue, fieldMessages } from "../../core/schema-issues.js";
import {
  changeReply,
  counting,
  displayText,
  keptWords,
  nothing,
  oneOf,
  strings,
  verdict,
  words,
} from "../../core/schemas.js";
import { outwardWrite } from "../tools/api.js";

/** The most requests that one comparison replays. Each is paid for twice. */
export const MAX_COMPARED = 10;

const named = z.strictObject({ name: words });
const tally = { uses: z.int(), worked: z.int(), failed: z.int() };
const findings = z.array(z.object({ rule: z.string(), level: z.enum(["error", "advice"]), message: displayText }));

const skill = z.object({
  name: z.string(),
  path: z.string(),
  description: z.string(),
  state: z.enum(["active", "stale", "archived"]),
  author: z.enum(["agent", "human", "starter"]),
  /** True if `skill add` brought it from a source. */
  isAdded: z.boolean().optional(),
  pinned: z.boolean(),
  schedule: z.string().optional(),
  ...tally,
  lastUsed: z.string().optional(),
});

/** One agent's uses of a version, on one device. */
const usedBy = z.object({
  /** `notewell` for runs, and `user` for feedback with no run. Absent if it was not recorded. */
  agent: z.string().optional(),
  device: z.string(),
  isThisDevice: z.boolean(),
  ...tally,
  /** The archived conversations of those uses that this device holds, newest first. `turn` is a block id. */
  conversations: z.array(
    z.object({ path: z.string(), turn: z.string(), outcome: z.enum(["worked", "failed"]).optional() }),
  ),
});

const version = z.object({
  version: z.int(),
  /** Absent from edits that are not committed yet. */
  change: z.string().optional(),
  date: z.string(),
  actor: z.string(),
  summary: z.string(),
  reason: z.string().optional(),
  evidence: z.string().optional(),
  quote: z.string().optional(),
  ...tally,
  comments: strings,
  usedBy: z.array(usedBy),
});

/** `text` is the answer, or why there is none. `proposed` is what a real run would have saved. */
const answer = z.object({
  version: z.int(),
  state: z.enum(["done", "failed"]),
  text: displayText,
  proposed: z.array(z.object({ title: z.string(), text: z.string() })),
});

const comparison = z.object({
  request: z.string(),
  source: z.enum(["run", "conversation", "given"]),
  date: z.string().optional(),
  /** The conversation that the request came from, or the note that the skill was run on. */
  path: z.string().optional(),
  answers: z.array(answer),
});

/** With no model, `text` is ready to paste into any chat. */
const modelReply = z.object({
  state: z.enum(["done", "no-model"]),
  text: displayText,
  learned: z.array(verdict),
  notices: z.array(displayText),
});

export const SKILL_OPERATIONS = {
  "skill/list": { method: "GET", input: nothing, output: z.object({ skills: z.array(skill) }) },
  "skill/show": {
    method: "GET",
    input: named,
    output: skill.extend({ text: z.string(), parameters: strings, findings }),
  },
  "skill/lint": {
    method: "GET",
    input: named.partial(),
    output: z.object({ ok: z.boolean(), skills: z.array(z.object({ name: z.string(), findings })) }),
  },
  "skill/history": { method: "GET", input: named, output: z.object({ name: z.string(), versions: z.array(version) }) },
  "skill/diff": {
    method: "GET",
    input: named.extend({ from: counting.optional(), to: counting.optional() }),
    output: z.object({ name: z.string(), from: z.int(), to: z.int(), diff: z.string() }),
  },
  "skill/learn": {
    method: "POST",
    isSlow: true,
    /** A note or conversation in the vault, words that describe the skill, or both. */
    input: z.strictObject({ path: words.optional(), text: keptWords.optional() }),
    output: modelReply,
  },
  "skill/run": {
    method: "POST",
    isSlow: true,
    input: named.extend({
      text: keptWords.optional(),
      path: words.optional(),
      parameters: z.record(z.string(), z.string()).optional(),
      maxTokens: counting.optional(),
      maxSeconds: counting.max(3600, asIssue(fieldMessages.overAnHour())).optional(),
      /** Runs this version instead of the current one. */
      at: counting.optional(),
      /** Saves the result as a note and posts it, as a scheduled run does. */
      save: z.boolean().optional(),
      /** The notes and topic summaries that the run proposes wait in review. */
      review: z.boolean().optional(),
    }),
    /** `writes` is there if the run asked for outward writes. */
    output: modelReply.extend({ writes: z.array(outwardWrite).optional() }),
  },
  "skill/compare": {
    method: "POST",
    isSlow: true,
    input: named.extend({
      from: counting.optional(),
      to: counting.optional(),
      /** Requests to try instead of the recent ones. */
      requests: z.array(keptWords).max(MAX_COMPARED).optional(),
      limit: counting.max(MAX_COMPARED, asIssue(fieldMessages.notWholeNumberUpTo({ max: MAX_COMPARED }))).optional(),
    }),
    output: z.object({
      name: z.string(),
      from: z.int(),
      to: z.int(),
      state: z.enum(["done", "no-model"]),
      comparisons: z.array(comparison),
      notices: z.array(displayText),
    }),
  },
  "skill/feedback": {
    method: "POST",
    isSlow: true,
    input: named.extend({ outcome: oneOf(["worked", "failed"]).optional(), comment: keptWords.optional() }),
    output: changeReply.extend({ learned: z.array(verdict), notices: z.array(displayText) }),
  },
  "skill/revert": { method: "POST", input: named.extend({ version: counting.optional() }), output: changeReply },
  "skill/pin": { method: "POST", input: named.extend({ off: z.boolean().optional() }), output: changeReply },
  "skill/schedule": {
    method: "POST",
    /** With neither `cron` nor `off`, the skill's suggested schedule is used. */
    input: named.extend({ cron: words.optional(), off: z.boolean().optional() }),
    output: changeReply.extend({ next: z.string().optional(), notices: z.array(displayText) }),
  },
  "skill/archive": { method: "POST", input: named, output: changeReply },
  "skill/restore": { method: "POST", input: named, output: changeReply },
} as const;
