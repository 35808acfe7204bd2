// What is kept in the git folder. The git program's side and the built-in git both read it, since either may go on
// where the other stopped.
import * as z from "zod";
import { savedText } from "../../core/schemas.js";
import { gitMessages } from "./messages.js";

export const withheld = z.object({
  path: z.string(),
  reason: savedText,
  /** The version that the file on this disk is based on, if there is one. */
  base: z.object({ mode: z.string(), id: z.string() }).optional(),
  /** The cause is temporary, such as a lock or a full disk. */
  isPassing: z.boolean().optional(),
  /** The file comes only when the user asks for it. */
  isLarge: z.boolean().optional(),
});

/**
 * A file that is in git, and that could not or must not be written on this device. Git's skip-worktree flag keeps its
 * absence from being committed as a deletion, so the rest of the vault syncs on.
 */
export type Withheld = z.infer<typeof withheld>;

/** `movedTo` is set for a file that is missing because it has moved to where it cannot be committed. */
export const leftOutEntry = z.object({ path: z.string(), reason: savedText, movedTo: z.string().optional() });
export type LeftOut = z.infer<typeof leftOutEntry>;

/**
 * We write this record into git's `index.lock`. While the lock exists nobody can stage, and after a crash the record
 * says what to finish.
 */
export const lockRecord = z.object({ notewell: z.string(), branch: z.string(), commit: z.string() });
export type LockRecord = z.infer<typeof lockRecord>;

export const localPlaces = z.object({
  /** The visible folders and notes that were ignored or encrypted at the last commit. */
  ruled: z.array(z.string()).default([]),
  /** The new names of those that moved, each with its former name. They are held back from commits. */
  held: z.record(z.string(), z.string()).default({}),
});

export const checkoutEntry = z.object({
  branch: z.string(),
  from: z.string(),
  to: z.string(),
  allowHidden: z.boolean(),
});

export const doneMark = (path: string) => `\0+${path}\0.`;

/** A path counts only if both its markers are there, because a crash may have cut the last entry short. */
export const donePathsIn = (marks: string | undefined) => new Set(marks?.match(/(?<=\0\+)[^\0]+(?=\0\.)/g));

/** The files by which git records an operation that is under way. */
export const OPERATION_FILES = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  BISECT_LOG: "bisect",
  sequencer: gitMessages.cherryPickOrRevert(),
};

/** Holds history that was rewritten before its first push, so that no version of a note is lost. */
export const UNSENT_REFS = "refs/notewell/unsent/";
