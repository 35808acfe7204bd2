import * as z from "zod";
import { DAY_MS } from "../../../core/notes/dates.js";
import { type FileAndReason, fileAndReason, savedText } from "../../../core/schemas.js";
import type { StateFile } from "../../../kernel/ports/state.js";
import type { Upstream } from "../../../portable/git/sync/upstream.js";
import { question } from "../api.js";

const problem = z.object({
  state: z.enum(["paused", "offline"]),
  reason: savedText,
  asks: question.optional(),
  downloadBytes: z.number().optional(),
  retry: z.enum(["soon", "seldom"]).optional(),
});

const savedFile = fileAndReason.extend({ reason: savedText });

export const syncRecord = z.object({
  /** The remote and branch that this clone has agreed to sync with. */
  target: z.string().optional(),
  /** The commit that the branch was last at. If the branch no longer contains it, its history was rewritten. */
  seen: z.string().optional(),
  /** This clone has exchanged commits with some remote, so it is no newcomer. */
  hasSynced: z.boolean().optional(),
  /** The address from which the user has agreed to download everything, large files included. */
  allowsUnfiltered: z.string().optional(),
  /** The built-in git's restored notes. A daemon keeps such notices with those of its other repairs. */
  notices: z.array(savedFile.extend({ at: z.number() })).optional(),
  syncedAt: z.string().optional(),
  trouble: problem.optional(),
  survey: z
    .object({
      commit: z.string(),
      suspects: z.array(z.string()),
      twins: z.array(savedFile),
    })
    .optional(),
  sharedAt: z.number().optional(),
});

/** This clone's sync state. If it is lost, no notes are: the next sync only asks its questions again. */
export type SyncRecord = StateFile<z.infer<typeof syncRecord>>;

export const targetOf = ({ address, branch }: Upstream) => `${address} ${branch}`;

const NOTICE_MS = 3 * DAY_MS;

export const recentNotices = (record: SyncRecord, now: Date) =>
  (record.read().notices ?? []).filter(({ at }) => Math.abs(now.getTime() - at) < NOTICE_MS);

export function addNotice(record: SyncRecord, notice: FileAndReason, now: Date): void {
  const others = recentNotices(record, now).filter(({ path }) => path !== notice.path);
  record.update((saved) => (saved.notices = [...others, { ...notice, at: now.getTime() }]));
}
