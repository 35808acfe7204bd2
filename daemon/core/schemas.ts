import * as z from "zod";
import { type DisplayText, isMessage, type Message } from "./i18n.js";
import { asIssue, fieldMessages } from "./schema-issues.js";

export const words = z.string().refine((text) => text.trim() !== "", asIssue(fieldMessages.empty()));
/** Text that will be written into a note. A NUL or half a character could not be saved unaltered. */
export const keptWords = words.refine((text) => !/[\0\p{Cs}]/u.test(text), asIssue(fieldMessages.notPlainText()));
export const oneOf = <Name extends string>(names: readonly Name[]) =>
  z.enum(names, asIssue(fieldMessages.notOneOf({ names })));
export const nothing = z.strictObject({});
/** A reply's field that a person reads. Clients receive a string in the language that they asked for. */
export const displayText: z.ZodType<DisplayText> = z.string();
/** A message in a saved file. Earlier releases saved the English wording alone. */
export const savedText = z.union([z.string(), z.custom<Message>(isMessage)]);
export const fileAndReason = z.object({ path: z.string(), reason: displayText });
export const strings = z.array(z.string());
/** A number that may arrive as text, as it does in a query string. */
export const numeric = z.coerce.number<number>(asIssue(fieldMessages.notNumber()));
export const counting = numeric
  .int(asIssue(fieldMessages.notWholeNumber()))
  .min(1, asIssue(fieldMessages.lessThanOne()));

export const changeReply = z.object({
  change: z.string(),
  /** `waiting`: queued until git is free. `unchanged`: an earlier change had the same effect, and `change` names it. */
  state: z.enum(["committed", "waiting", "unchanged"]),
  message: displayText,
  paths: strings,
});

/** The outcome of a proposal. A refused proposal has no `change`. */
export const verdict = z.object({
  state: z.enum(["committed", "waiting", "review", "refused"]),
  change: z.string().optional(),
  summary: displayText,
  reason: displayText.optional(),
});

export const progress = z.object({
  task: z.enum(["indexing", "pdfs", "dating", "downloading", "fetching", "embedding", "reading", "learning"]),
  done: z.int(),
  total: z.int(),
  /** An estimate, once there is one. */
  secondsLeft: z.int().optional(),
});

export type FileAndReason = z.infer<typeof fileAndReason>;
export type ChangeReply = z.infer<typeof changeReply>;
export type Verdict = z.infer<typeof verdict>;
export type Progress = z.infer<typeof progress>;
