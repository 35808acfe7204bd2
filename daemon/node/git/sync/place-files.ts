import type { Message } from "../../../core/i18n.js";
import { isPlainFile } from "../../../core/merge/tree.js";
import { messageOf } from "../../../core/errors.js";
import { causeOf, codeOf } from "../../../core/system-errors.js";
import { Pace } from "../../../kernel/pace.js";
import { type Arrival, type CheckoutTarget, removeArrival, writeArrival } from "./arrival.js";
import type { CheckoutJournal } from "./checkout-journal.js";
import { gitSyncMessages } from "../../../portable/git/checkout/messages.js";
import { isFitForWindows } from "../../../portable/git/checkout/names.js";
import type { IncomingFileFilter } from "./incoming-files.js";
import type { Withheld } from "../../../portable/git/records.js";

interface PlaceOptions {
  target: CheckoutTarget;
  filter: IncomingFileFilter;
  journal: CheckoutJournal;
  /** The scratch file that holds each incoming file's content. */
  sources: Map<string, string>;
}

/**
 * Applies the arrivals, and returns those that were withheld. Deletions go first, so that a name can change its letter
 * case, or pass from a folder to a file.
 */
export async function placeFiles(options: PlaceOptions, all: Arrival[]): Promise<Withheld[]> {
  const { target, filter, journal } = options;
  const done = journal.done();
  const arrivals = all.filter(({ path }) => !done.has(path));
  const withheld = new Map<string, Withheld>();
  const pace = new Pace();
  const attempt = async (arrival: Arrival, work: () => Promise<Message | void>, isLastStep: boolean) => {
    const { path, base } = arrival;
    const outcome = await work().then(
      (reason) => reason && { reason },
      (error: unknown) => failureOf(arrival, error),
    );
    if (outcome) withheld.set(path, { path, base, ...outcome });
    else if (isLastStep) journal.markDone(path);
    if (pace.isDue) await pace.pause();
  };
  for (const arrival of arrivals) {
    const { path, base, after } = arrival;
    const goes = base && (!after || !isPlainFile(after) || !isPlainFile(base));
    if (goes && !filter.forbids(path) && !filter.twinOf(path)) {
      await attempt(arrival, () => removeArrival(target, arrival), !after);
    }
  }
  for (const arrival of arrivals.filter(({ path, after }) => after && !withheld.has(path))) {
    await attempt(arrival, () => writeIfAllowed(options, arrival), true);
  }
  return [...withheld.values()];
}

async function writeIfAllowed(
  { target, filter, sources }: PlaceOptions,
  arrival: Arrival,
): Promise<Message | undefined> {
  const { path } = arrival;
  const refusal = filter.forbids(path) ?? filter.refuses(arrival);
  if (refusal) return refusal;
  const twin = filter.twinOf(path);
  if (twin) return gitSyncMessages.nameClash({ twin });
  return writeArrival(target, arrival, sources.get(path)!);
}

/** A full disk stops the whole check-out, which resumes later. Any other error withholds only this file. */
function failureOf({ path, base, after }: Arrival, error: unknown): Pick<Withheld, "reason" | "isPassing"> {
  if (/ENOSPC|EDQUOT/.test(messageOf(error))) throw error;
  // FAT and similar file systems refuse the same names as Windows, with errors that do not say so.
  if (!base && !isFitForWindows(path) && /^(?:ENOENT|EINVAL)$/.test(codeOf(error) ?? "")) {
    return { reason: gitSyncMessages.nameNotOnDisk() };
  }
  const explain = after ? gitSyncMessages.cannotWrite : gitSyncMessages.cannotDelete;
  return { reason: explain({ cause: causeOf(error) }), isPassing: true };
}
