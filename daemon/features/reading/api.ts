import * as z from "zod";
import { counting } from "../../core/schemas.js";

const forgottenNote = z.object({
  path: z.string(),
  heading: z.string(),
  startLine: z.int(),
  endLine: z.int(),
  /** The old passage, in the note's own words. */
  text: z.string(),
  date: z.string(),
  /** The recent writing that it bears on. */
  because: z.object({ path: z.string(), text: z.string() }),
});
export type ForgottenNote = z.infer<typeof forgottenNote>;

export const READING_OPERATIONS = {
  resurface: {
    method: "GET",
    isSlow: true,
    input: z.strictObject({ limit: counting.optional() }),
    /** The best come first. It is empty if nothing clearly bears on the week's writing. */
    output: z.object({ notes: z.array(forgottenNote) }),
  },
} as const;
