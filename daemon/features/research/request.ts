import * as z from "zod";
import { topicName } from "../../core/memory/remember.js";
import { excerpt } from "../../core/text/script.js";

export const MAX_SOURCES = 20;
const MAX = { subject: 200, topic: 60 };

/**
 * What is to be researched, and under which topic. Only the user's own words decide, so that no search result can pick
 * the topic whose summary is renewed, and so that running again finds the same one.
 */
export function subjectOf({
  request,
  parameters,
}: {
  request?: string | undefined;
  parameters: Record<string, string>;
}) {
  const subject = excerpt(request ?? parameters.topic ?? "", MAX.subject);
  return { subject, topic: topicName(excerpt(parameters.topic ?? subject, MAX.topic).replace(/…$/, "")) };
}

const finding = z.object({
  claim: z.string(),
  cites: z.array(z.string()).min(1).max(3).describe("Labels of the sources' sentences that say it, such as S3.2"),
  key: z.boolean().describe("True for the few findings that make up the topic's current understanding"),
  agrees: z.string().optional().describe("The label of a sentence in the vault that says the same, such as V1.2"),
  conflicts: z.string().optional().describe("The label of a sentence in the vault that says otherwise"),
});
export type GivenFinding = z.infer<typeof finding>;

export const reportInput = z.object({
  findings: z.array(finding).min(1),
  keep: z
    .array(z.string())
    .optional()
    .describe("Labels of the current understanding's sentences that still hold, such as U1"),
});
