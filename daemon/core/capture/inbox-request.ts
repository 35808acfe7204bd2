import * as z from "zod/mini";
import type { Overlay } from "../changes/overlay.js";
import type { Planning } from "../changes/plan.js";
import { NotewellError } from "../errors.js";
import { readProperties, writeProperties } from "../notes/properties.js";
import { asIssue, firstIssue } from "../schema-issues.js";
import { shortHash } from "../text/hash.js";
import { linesOf } from "../text/lines.js";
import { isWithin } from "../vault/paths.js";
import { captureMessages } from "./messages.js";

/** A request from a device with no daemon, saved as a note in the Inbox. The note's `notewell` property is the kind. */
const inboxRequest = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("feedback"),
    skill: z.string(asIssue(captureMessages.noSkill())),
    /** The version of the skill that the feedback is about. The skill may have changed by the time it is filed. */
    version: z.optional(z.string()),
    /** When it was sent to a daemon that stopped before it answered, and so may have counted it. */
    sent: z.optional(z.string()),
    outcome: z.optional(z.enum(["worked", "failed"], asIssue(captureMessages.badOutcome()))),
    text: z.string(),
  }),
  z.object({
    kind: z.literal("remember"),
    source: z.optional(z.string()),
    text: z.string().check(z.minLength(1, asIssue(captureMessages.nothingToRemember()))),
  }),
]);
export type InboxRequest = z.infer<typeof inboxRequest>;

export const INBOX_REQUEST_KINDS: string[] = ["feedback", "remember"] satisfies InboxRequest["kind"][];

/** The request note that a change carries out. `base` is the hash of its text when it was read. */
export const inboxRequestFile = z.object({ path: z.string(), base: z.string() });
export type InboxRequestFile = z.infer<typeof inboxRequestFile>;

export function writeInboxRequest({ kind, text, ...fields }: InboxRequest, date: Date): string {
  const properties = writeProperties({ notewell: kind, date: date.toISOString(), ...fields });
  return `${properties}${text}${text && "\n"}`;
}

export function readInboxRequest(note: string): InboxRequest & { date: Date | undefined } {
  if (note.includes("\0")) throw new NotewellError("invalid", captureMessages.notPlainText());
  const lines = linesOf(note);
  const { values, lineCount } = readProperties(lines);
  const fields = Object.fromEntries([...values].map(([name, [first]]) => [name, first]));
  const given = { ...fields, kind: fields.notewell, text: lines.slice(lineCount).join("\n").trim() };
  const parsed = inboxRequest.safeParse(given);
  if (!parsed.success) {
    throw new NotewellError(
      "invalid",
      captureMessages.badRequest({ problem: firstIssue(inboxRequest, given).problem }),
    );
  }
  const date = new Date(fields.date ?? NaN);
  return { ...parsed.data, date: Number.isNaN(date.getTime()) ? undefined : date };
}

/** Deletes the request in the same commit that carries it out, so that a crash or a retry cannot run it twice. */
export async function removeInboxRequest(overlay: Overlay, { path, base }: InboxRequestFile): Promise<void> {
  const text = await overlay.readable(path);
  if (text === undefined || shortHash(text) !== base) {
    throw new NotewellError("conflict", captureMessages.requestChanged({ path }));
  }
  await overlay.write(path, undefined);
}

/** Keeps an undo from restoring a request to the Inbox, where it would be carried out again. */
export async function withoutInboxRequests({ overlay, layout }: Planning): Promise<void> {
  for (const { path, before } of overlay.edits()) {
    if (before === undefined && isWithin(path, layout.inbox)) await overlay.write(path, undefined);
  }
}
