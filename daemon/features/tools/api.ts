import * as z from "zod";
import { displayText, nothing, words } from "../../core/schemas.js";

export const outwardWrite = z.object({
  id: z.string(),
  date: z.string(),
  skill: z.string(),
  /** The run's note, which records it. */
  note: z.string(),
  tool: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  about: displayText.optional(),
  key: z.string().optional(),
  /** A hash of the tool and its arguments. A yes counts only for what was shown. */
  digest: z.string(),
  /** `unknown`: it was sent and no answer came, so it is never sent again. `skipped`: it was no longer needed. */
  state: z.enum(["queued", "waiting", "done", "failed", "unknown", "skipped", "declined", "expired"]),
  /** What became of it, in a sentence. */
  message: displayText,
  expires: z.string(),
});
export type OutwardWrite = z.infer<typeof outwardWrite>;

export const TOOL_OPERATIONS = {
  "tool/waiting": { method: "GET", input: nothing, output: z.object({ writes: z.array(outwardWrite) }) },
  "tool/approve": {
    method: "POST",
    isSlow: true,
    input: z.strictObject({ id: words, digest: words }),
    output: outwardWrite,
  },
  "tool/decline": { method: "POST", input: z.strictObject({ id: words }), output: outwardWrite },
} as const;
