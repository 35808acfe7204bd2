import * as z from "zod";
import { changeReply, displayText, fileAndReason, strings, words } from "../../core/schemas.js";

/** What the user is shown before agents get a skill. */
export const skillContents = z.object({
  name: z.string(),
  description: z.string(),
  source: z.string().optional(),
  version: z.string().optional(),
  files: strings,
  /** Its scripts, inline commands and tool grants. */
  runs: z.array(displayText),
  /** Lines that deserve a close look. */
  concerns: z.array(displayText),
  /** Set while agents wait for the user to see it. `skill/accept` takes it, to be sure of accepting what was shown. */
  unseen: z.string().optional(),
});

const skillUpdate = z.object({
  name: z.string(),
  source: z.string(),
  /** `unasked`: the source was not read, because it was not added on this device. `review`: a clash waits there. */
  state: z.enum(["current", "available", "updated", "review", "unasked", "failed"]),
  message: displayText,
  version: z.string().optional(),
  /** What changed in the source. */
  diff: z.string().optional(),
  /** The files in which that clashes with the user's edits. */
  clashes: strings.optional(),
  concerns: z.array(displayText).optional(),
  change: z.string().optional(),
});

export type SkillContents = z.infer<typeof skillContents>;
export type SkillUpdate = z.infer<typeof skillUpdate>;

export const LIBRARY_OPERATIONS = {
  "skill/add": {
    method: "POST",
    input: z.strictObject({
      source: words,
      name: words.optional(),
      /** Makes this the source of the skill `name`, which the vault has from another. */
      relink: z.boolean().optional(),
    }),
    output: changeReply.extend({ skills: z.array(skillContents), skipped: z.array(fileAndReason) }),
    isSlow: true,
  },
  "skill/inspect": { method: "POST", input: z.strictObject({ name: words }), output: skillContents },
  "skill/update": {
    method: "POST",
    input: z.strictObject({
      name: words.optional(),
      /** Without it, nothing in the vault changes. */
      yes: z.boolean().optional(),
      /** The version that the user was shown. The update fails if the source has moved on. */
      version: z.string().optional(),
      /** A source that the user has just agreed to have read, though it was not added on this device. */
      allow: z.string().optional(),
    }),
    output: z.object({ updates: z.array(skillUpdate) }),
    isSlow: true,
  },
  "skill/share": {
    method: "POST",
    input: z.strictObject({ name: words, to: words, withPitfalls: z.boolean().optional() }),
    output: z.object({ name: z.string(), folder: z.string(), files: strings, notices: z.array(displayText) }),
  },
} as const;
