import * as z from "zod";
import { changeReply, counting, displayText, strings, words } from "../../core/schemas.js";
import { FINDING_KINDS } from "../../kernel/finding.js";

const finding = z.object({
  id: z.string(),
  kind: z.enum(FINDING_KINDS),
  paths: strings,
  title: displayText,
  why: displayText,
  /** What `tidy/apply` will do. */
  fix: displayText,
  /** A few lines of the fix, as a unified diff. */
  preview: z.string().optional(),
});

const byId = z.strictObject({ id: words });

export const TIDY_OPERATIONS = {
  tidy: {
    method: "GET",
    isSlow: true,
    input: z.strictObject({ limit: counting.optional() }),
    /** The best come first. `more` counts those that the limit left out. */
    output: z.object({ findings: z.array(finding), more: z.int() }),
  },
  "tidy/apply": { method: "POST", isSlow: true, input: byId, output: changeReply },
  "tidy/dismiss": { method: "POST", isSlow: true, input: byId, output: changeReply },
} as const;
