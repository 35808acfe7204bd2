import * as z from "zod";
import { changeReply, displayText, words } from "../../core/schemas.js";

export const JOBS = ["triage", "style", "report", "history"] as const;
export type Job = (typeof JOBS)[number];

export const KINDS = ["bug", "feature", "question", "invalid"] as const;
export const SEVERITIES = ["high", "medium", "low"] as const;

export const installInput = z.strictObject({
  repository: words,
  /** The name of GitHub's MCP server in `notewell tool list`. */
  server: z
    .string()
    .regex(/^[\w-]+$/)
    .optional(),
  /** The repository's own name for a kind or a severity. */
  labels: z.partialRecord(z.enum([...KINDS, ...SEVERITIES]), z.string().trim().min(1).max(50)).optional(),
});
export type InstallInput = z.infer<typeof installInput>;

export const GUARDIAN_OPERATIONS = {
  "guardian/install": {
    method: "POST",
    isSlow: true,
    /** With `verify`, nothing is installed unless the server can read the repository. */
    input: installInput.extend({ verify: z.boolean().optional() }),
    output: changeReply.extend({
      skills: z.record(z.enum(JOBS), z.object({ name: z.string(), schedule: z.string().optional() })),
      /** Whom the token belongs to, if that was verified. */
      account: z.string().optional(),
      conventions: z.string().optional(),
      /** Every label that the triage may add. */
      labels: z.array(z.string()),
      /** What came from another device, and must be trusted on this one before it can run. */
      holds: z.array(displayText),
    }),
  },
} as const;
