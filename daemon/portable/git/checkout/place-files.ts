import { messageOf } from "../../../core/errors.js";
import { isPlainFile } from "../../../core/merge/tree.js";
import { causeOf, codeOf } from "../../../core/system-errors.js";
import { isRuleFile } from "../../../core/vault/paths.js";
import { SETTINGS_PATH } from "../../../core/vault/settings.js";
import { Pace } from "../../../kernel/pace.js";
import type { View } from "../history/ignored.js";
import { builtInMessages } from "../history/messages.js";
import type { Withheld } from "../records.js";
import { type Arrival, removeArrival, writeArrival } from "./arrival.js";
import { idsOf, inBatches } from "./downloads.js";
import type { IncomingFiles } from "./incoming-files.js";
import type { CheckoutJournal } from "./journal.js";
import { gitSyncMessages } from "./messages.js";
import { isFitForWindows } from "./names.js";

export type Refusal = Omit<Withheld, "path" | "base">;

/** With more files than this, the new ones are trusted to be as written, so that the next commit need not read them all. */
const MANY_FILES = 200;

const mayHide = ({ path }: Arrival) => isRuleFile(path) || path === SETTINGS_PATH;

interface Placing {
  view: View;
  incoming: IncomingFiles;
  journal: CheckoutJournal;
  /** The arrivals that are withheld. It is added to. */
  refused: Map<string, Refusal>;
  onFile: (share: number) => void;
}

/** Applies the arrivals. Deletions go first, so that a name can change its letter case, or pass from a folder to a file. */
export async function placeFiles({ view, incoming, journal, refused, onFile }: Placing, arrivals: Arrival[]) {
  const { workspace } = view;
  const { workTree, repository, isUnsaved } = workspace.host;
  const [stats, pace] = [await workspace.stats(), new Pace()];
  const attempt = async (arrival: Arrival, work: () => Promise<Refusal | undefined>, isLastStep: boolean) => {
    const refusal = isUnsaved?.(workspace.composed(arrival.path))
      ? { reason: builtInMessages.unsaved(), isPassing: true }
      : await work().catch((error: unknown) => failureOf(arrival, error));
    if (refusal) refused.set(arrival.path, refusal);
    else if (isLastStep) await journal.markDone(arrival.path);
    if (pace.isDue) await pace.pause();
  };

  for (const arrival of arrivals) {
    const { path, base, after } = arrival;
    if (after ? isPlainFile(after) || incoming.forbids(path) : refused.has(path)) continue;
    const remove = async () => {
      const isOurs = base && isPlainFile(base) && !incoming.forbids(path) && !(await incoming.twinOf(arrival));
      return void (isOurs && (await removeArrival(view, arrival)));
    };
    await attempt(arrival, remove, !after);
  }

  // Rules and settings come first, so that no file is ever here without the rule that hides it.
  const written = arrivals
    .filter(({ path, after }) => after && !refused.has(path))
    .sort((a, b) => Number(mayHide(b)) - Number(mayHide(a)));
  let count = 0;
  for (const batch of inBatches(written)) {
    const missing = new Set(await repository.objects.missing(idsOf(batch)));
    const blobs = await repository.objects.readBlobs(idsOf(batch).filter((id) => !missing.has(id)));
    for (const arrival of batch) {
      const [{ path }, { id }] = [arrival, arrival.after!];
      const write = async (): Promise<Refusal | undefined> => {
        const [theirs, twin] = [blobs.get(id), await incoming.twinOf(arrival)];
        if (!theirs) return { reason: builtInMessages.notDownloaded(), isPassing: true };
        if (twin) return { reason: gitSyncMessages.nameClash({ twin }) };
        const outcome = await writeArrival(view, arrival, theirs);
        if (typeof outcome === "object") return { reason: outcome };
        // A file that is too large to commit is never read again, so this is the only chance to learn its stamp.
        if ((outcome === "new" && written.length > MANY_FILES) || theirs.length > workspace.maxFileBytes) {
          const file = await workTree.stat(path);
          if (file?.size === theirs.length) stats.note(path, file, id, true);
        }
        return undefined;
      };
      await attempt(arrival, write, true);
      onFile(++count / written.length);
    }
  }
  await journal.flush();
}

/** A full disk stops the whole check-out, which resumes later. Any other error withholds only this file. */
function failureOf({ path, base, after }: Arrival, error: unknown): Refusal {
  if (/ENOSPC|EDQUOT/.test(`${codeOf(error)} ${messageOf(error)}`)) throw error;
  // A phone's shared storage refuses the same names as Windows, with errors that do not say so.
  if (!base && !isFitForWindows(path)) return { reason: gitSyncMessages.nameNotOnDisk(), isPassing: true };
  const explain = after ? gitSyncMessages.cannotWrite : gitSyncMessages.cannotDelete;
  return { reason: explain({ cause: causeOf(error) }), isPassing: true };
}
