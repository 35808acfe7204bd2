/** The reflog messages for a move to commits from elsewhere, and for a commit that Notewell made here. */
export const REFLOG_SYNC = "notewell sync";
export const REFLOG_COMMIT = "notewell";

/** Whether a reflog entry is a commit that was made in this clone, by Notewell or the user, and writes something new. */
export const isOwnWriting = (reason: string, action: string) =>
  (reason === REFLOG_COMMIT || /^commit(?: \(initial\))?: /.test(reason)) && !/^(?:undo|resolve|accept)/.test(action);

export const isFromElsewhere = (reason: string) =>
  reason.startsWith(REFLOG_SYNC) || /^(?:clone|pull|merge)/.test(reason);
