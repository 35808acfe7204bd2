import { isNotePath } from "../../../core/vault/paths.js";
import { Pace } from "../../../kernel/pace.js";
import type { View } from "../history/ignored.js";
import { BlobWriter, readStored } from "../history/stored-form.js";
import type { Workspace } from "../history/workspace.js";
import type { Arrival } from "./arrival.js";

/** A blob's size is unknown until it has come, so an attachment counts as many notes. */
const BATCH_NOTES = 400;
const NOTES_PER_ATTACHMENT = 40;

/** Groups files so that each group's blobs fit in memory together. */
export function inBatches(arrivals: Arrival[]): Arrival[][] {
  const batches: Arrival[][] = [];
  let room = 0;
  for (const arrival of arrivals) {
    const weight = isNotePath(arrival.path) ? 1 : NOTES_PER_ATTACHMENT;
    if (weight > room) {
      batches.push([]);
      room = BATCH_NOTES;
    }
    batches.at(-1)!.push(arrival);
    room -= weight;
  }
  return batches;
}

export const idsOf = (arrivals: Arrival[]) => [...new Set(arrivals.map(({ after }) => after!.id))];

/** Brings the blobs to this device before any note is touched, so that the rest needs no network. */
export async function download({ host }: Workspace, arrivals: Arrival[], onBatch: (share: number) => void) {
  const { objects } = host.repository;
  const missing = new Set(await objects.missing(idsOf(arrivals)));
  const batches = inBatches(arrivals.filter(({ after }) => missing.has(after!.id)));
  for (const [at, batch] of batches.entries()) {
    // Reading fetches them, and proves that they came.
    await objects.readBlobs(idsOf(batch));
    onBatch((at + 1) / batches.length);
  }
}

/** Finds the new files that the vault holds already, as when a phone joins with a copy. They need no download. */
export async function alreadyHere({ workspace, rules }: View, arrivals: Arrival[]): Promise<Set<string>> {
  const { workTree, repository } = workspace.host;
  const [here, blobs, pace] = [new Set<string>(), new BlobWriter(workspace), new Pace()];
  const added = arrivals.filter(({ base }) => !base);
  if (added.length === 0) return here;
  const [{ files }, stats] = [await workTree.scan(), await workspace.stats()];
  const present = added.filter(({ path }) => (files.get(path)?.size ?? Infinity) <= workspace.maxFileBytes);
  const missing = new Set(await repository.objects.missing(idsOf(present)));
  for (const { path, after } of present) {
    const file = { ...files.get(path)!, path, name: path };
    if ((stats.idOf(path, file) ?? after!.id) !== after!.id) continue;
    const stored = await readStored(workspace, rules, file, undefined).catch(() => undefined);
    if (pace.isDue) await pace.pause();
    if (stored?.id !== after!.id) continue;
    // It is the base of any later merge.
    if (missing.delete(stored.id)) await blobs.add(stored.bytes);
    here.add(path);
  }
  await blobs.flush();
  return here;
}
