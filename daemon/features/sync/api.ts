import * as z from "zod";
import { changeReply, displayText, fileAndReason, nothing, oneOf, strings, words } from "../../core/schemas.js";

/** What a pause asks the user to decide. */
export const question = z.enum([
  "first-sync",
  "deletions",
  "histories",
  "hooks",
  "unsent",
  "large-download",
  "sign-in",
]);

/** `device` is empty on a phone that knows only that the runner is another device. */
const runner = z.object({ device: z.string(), isThisDevice: z.boolean() });

const overview = {
  reason: displayText.optional(),
  asks: question.optional(),
  /** With `large-download`: about how many bytes would be fetched. It is absent if the server does not tell. */
  downloadBytes: z.number().optional(),
  remote: z.string().optional(),
  /** Large files that are in git, and that a phone fetches only when `sync/fetch` asks for one. */
  largeFiles: strings.optional(),
  /** Conflict copies, and notes with another client's conflict markers. */
  conflicts: strings,
  /** Files that are in git but not written here, and names that some devices cannot tell apart. */
  warnings: z.array(fileAndReason),
  /** Nothing is learned from conversations until the user says that the remote is private. */
  asksIfPrivate: z.boolean().optional(),
};

export const syncStatus = z.object({
  /** `pending`: there are commits that the remote has yet to get. */
  state: z.enum(["off", "synced", "pending", "paused", "offline"]),
  ...overview,
  syncedAt: z.string().optional(),
  runner,
});

const outcome = z.object({
  state: z.enum(["synced", "paused", "offline"]),
  ...overview,
  /** The files that changed here, and how many commits went out. */
  received: strings,
  sent: z.int(),
  notices: z.array(displayText),
  /** Notes and other visible files on this device that the sync did not send. */
  heldBack: z.array(fileAndReason),
});

const side = z.object({ device: z.string(), isThisDevice: z.boolean(), date: z.string() });

const conflict = z.object({
  path: z.string(),
  kind: z.enum(["copy", "markers"]),
  /** The note itself. With markers it is `path`. */
  note: z.string(),
  /** From the first text to the second. Empty unless both are text. */
  diff: z.string(),
  canKeepBoth: z.boolean(),
  /** A hash of both texts. `sync/resolve` refuses it if either text has changed since. */
  version: z.string(),
  /** Who wrote each text, and when. */
  first: side.optional(),
  second: side.optional(),
  /** Two devices settled it differently, and these are their two results. */
  isReopened: z.boolean().optional(),
});

export type SyncStatus = z.infer<typeof syncStatus>;
export type Conflict = z.infer<typeof conflict>;
/** The user's answers to the questions that a pause can ask. */
export type SyncAnswers = z.infer<typeof SYNC_OPERATIONS.sync.input>;

export const KEEPS = ["first", "second", "both"] as const;

export const SYNC_OPERATIONS = {
  sync: {
    method: "POST",
    input: z.strictObject({
      deletions: oneOf(["allow", "restore"]).optional(),
      mergeHistories: z.boolean().optional(),
      allowHidden: z.boolean().optional(),
      allowHooks: z.boolean().optional(),
      allowLargeDownload: z.boolean().optional(),
      unsent: oneOf(["squash", "send"]).optional(),
      remoteIsPrivate: z.boolean().optional(),
    }),
    output: outcome,
    isSlow: true,
  },
  "sync/remote": {
    method: "POST",
    input: z.strictObject({ address: words, remoteIsPrivate: z.boolean().optional() }),
    output: outcome,
    isSlow: true,
  },
  "sync/fetch": { method: "POST", input: z.strictObject({ path: words }), output: outcome, isSlow: true },
  "sync/conflicts": { method: "GET", input: nothing, output: z.object({ conflicts: z.array(conflict) }) },
  "sync/resolve": {
    method: "POST",
    input: z.strictObject({ path: words, keep: oneOf(KEEPS), version: z.string().optional() }),
    output: changeReply,
  },
  "sync/runner": { method: "POST", input: z.strictObject({ device: words.optional() }), output: changeReply },
} as const;
